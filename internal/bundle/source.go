package bundle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/blame"
	"github.com/igcfuzz/igcfuzz/internal/bundle/clsource"
	"github.com/igcfuzz/igcfuzz/internal/bundle/manifest"
	"github.com/igcfuzz/igcfuzz/internal/describe"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
	"github.com/igcfuzz/igcfuzz/passes"
	"github.com/igcfuzz/igcfuzz/runner"
)

// A miss is a reason why a variant of the reproducer cannot stand for it.
type miss struct{ error }

func missed(format string, args ...any) error { return miss{fmt.Errorf(format, args...)} }

// addSource adds the reproducer as OpenCL C, if that is seen to fail the same way, and otherwise records why not.
func (d *assembly) addSource(ctx context.Context) error {
	if d.shown == nil || !describe.InIGC(d.f) {
		return nil
	}
	// A campaign publishes a finding again for each new witness.
	if old := manifest.Load(d.Out, d.f); old != nil && old.NoSource != "" && d.Visible == nil {
		d.NoSource = old.NoSource
		return nil
	}
	var tried []string
	for _, c := range phrasings(d.shown) {
		source, err := clsource.Print(c)
		switch {
		case err != nil:
			err = miss{err}
		case slices.Contains(tried, source.Text):
			continue
		default:
			tried, err = append(tried, source.Text), d.failsAlike(ctx, source)
		}
		why, ok := errors.AsType[miss](err)
		if !ok {
			if err == nil {
				d.files[manifest.SourceFile], d.SourceOptions, d.NoSource = []byte(source.Text), source.Options, ""
			}
			return err
		}
		d.NoSource = cmp.Or(d.NoSource, why.Error())
	}
	return nil
}

// phrasings returns a case without its dead code, as it is, and field by field. The front end copies a
// struct with memcpy, so only in the last does IGC see the loads and stores that it would have split one into.
func phrasings(c *kernel.Case) []*kernel.Case {
	tidy := func(c *kernel.Case) *kernel.Case {
		c = c.Clone()
		for _, f := range c.Module.Funcs {
			if !f.IsDeclaration() {
				f.RemoveDeadCode()
			}
		}
		return c
	}
	split := c
	for _, name := range []string{"split-loads", "split-stores", "split-phis", "split-selects", "fold-extracts"} {
		pass, _ := passes.Find(name)
		split = difftest.Apply(split, pass)
	}
	return []*kernel.Case{tidy(c), c, tidy(split)}
}

// failsAlike returns nil if a source, built with the device's own front end, shows the finding's fault.
func (d *assembly) failsAlike(ctx context.Context, source clsource.Source) error {
	info := d.Tester.Device.Info()
	if !info.Emulated && d.shownSide.Built && d.shownSide.Outcome != finding.Mismatch {
		return missed("a kernel that faults or hangs is not run on a GPU again")
	}
	igc, err := d.openIGC(ctx)
	if err != nil {
		return err
	}
	module, err := igc.CompileSource(ctx, manifest.SourceFile, []byte(source.Text), info.Target, source.Options, nil, nil)
	if err != nil {
		return miss{err}
	}
	c := d.shown.WithModule(d.shown.Module)
	c.Build.Options = source.Options
	side, err := d.run(ctx, c, module)
	if err == nil {
		err = sameSymptom(d.shownSide, side)
	}
	if err != nil {
		return err
	}
	if err := clsource.KeepsMeaning(ctx, c, module); err != nil {
		return missed("the oracle cannot vouch for it: %w", err)
	}
	return d.sameBlame(ctx, c, module, side)
}

// run builds SPIR-V in place of a case's own, and holds it to the case's expected output.
func (d *assembly) run(ctx context.Context, c *kernel.Case, module []byte) (finding.Side, error) {
	program := difftest.ProgramFor(module, c.Build)
	program.Fresh, program.BuildTimeout = true, sourceBuildTime
	var launches []kernel.Launch
	if d.shownSide.Built {
		launches = []kernel.Launch{c.Launch}
	} else if d.shownSide.Outcome == finding.Timeout {
		program.BuildTimeout = hangTime // blame then waits longer, and must find it stuck in the same pass
	}
	results, err := d.Tester.Device.Run(ctx, program, launches)
	if side, failed := difftest.BuildFailure(err); failed {
		return side, nil
	} else if err != nil || launches == nil {
		return finding.Side{Outcome: finding.OK, Built: true}, err
	}
	return judge(c, results[0])
}

func judge(c *kernel.Case, got runner.Result) (finding.Side, error) {
	want, err := oracle.Run(c, oracle.Options{SubGroupSize: got.SubGroupSize})
	if err != nil {
		return finding.Side{}, miss{err}
	}
	return difftest.Compare(&c.Launch, want, got), nil
}

func sameSymptom(want, got finding.Side) error {
	wrongInBoth := func(a finding.Diff) bool {
		return slices.ContainsFunc(want.Diffs, func(b finding.Diff) bool { return a.Buffer == b.Buffer && a.Offset == b.Offset })
	}
	switch {
	case got.Outcome == finding.OK:
		return missed("in OpenCL C the kernel does not fail")
	case got.Outcome != want.Outcome || got.Built != want.Built || got.Signal != want.Signal:
		return missed("in OpenCL C the kernel fails in another way (%s)", got.Outcome)
	case got.Outcome == finding.Mismatch && !slices.ContainsFunc(got.Diffs, wrongInBoth):
		return missed("in OpenCL C other fields are wrong")
	}
	return nil
}

// sameBlame checks that a variant, built from module if that is not nil, goes wrong where the finding does.
func (d *assembly) sameBlame(ctx context.Context, c *kernel.Case, module []byte, side finding.Side) error {
	sides, err := blame.Sides(ctx, d.Tester, c, module, finding.Result{Off: side})
	if err != nil {
		return err
	}
	got, want := sides[0].Blame, d.f.Blame
	if got.Component != want.Component || got.Pass != want.Pass || got.Origin != want.Origin || want.Confirmed && !got.Confirmed {
		return missed("written so, the kernel fails too, but that is not shown to be the same fault (it is blamed on: %s)", got.Pass)
	}
	return nil
}

// openIGC returns the toolchain of the tester's device, which stays open until Close.
func (p *Publisher) openIGC(ctx context.Context) (*toolchain.IGC, error) {
	p.igcMu.Lock()
	defer p.igcMu.Unlock()
	var err error
	if info := p.Tester.Device.Info(); p.igc == nil && info.Emulated {
		p.igc, err = toolchain.OpenIGCForXe(ctx, info.IGC.Toolchain)
	} else if p.igc == nil {
		p.igc, err = toolchain.OpenIGC(ctx, info.IGC.Toolchain)
	}
	return p.igc, err
}
