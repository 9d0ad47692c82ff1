package bundle

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/blame/dump"
	"github.com/igcfuzz/igcfuzz/internal/blame/machine"
	"github.com/igcfuzz/igcfuzz/internal/bundle/manifest"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// addPassTest adds a test for igc_opt where it is clear what a mended pass must write and the faulty one does not.
// That depends on what the pass is for, and on its running alone as it does in the pipeline.
func (d *assembly) addPassTest(ctx context.Context) error {
	blame := d.f.Blame
	if blame.Stage != finding.StagePass || len(definition.FindAllString(blame.After, 2)) != 1 {
		return nil
	}
	var t *litTest
	var err error
	switch blame.Pass {
	case "TypesLegalizationPass":
		t = splitStoresTest(d.f)
	case "MemOpt":
		t, err = d.keptLoadTest(ctx)
	}
	if t != nil {
		d.files[manifest.PassTestFile] = t.bytes()
	}
	return err
}

var (
	definition     = regexp.MustCompile(`(?m)^define `)
	typedPointer   = regexp.MustCompile(`[\w)\]}>]\*[ ,)*]`)
	anyStore       = regexp.MustCompile(`(?m)^ +store `)
	aggregateStore = regexp.MustCompile(`(?m)^ +store (?:volatile )?(?:<?\{|\[|%\S*[^*\s] [^a])`)
	notCountable   = regexp.MustCompile(`(?m)^ +(?:br|switch) | call |<\d+ x `)
)

// platformFlags holds igc_opt's flag for each of ocloc's devices that has one.
var platformFlags = map[string]string{
	"tgllp": "tgllp", "dg1": "dg1", "adls": "adls", "adl-s": "adls", "adlp": "adlp", "adl-p": "adlp", "adln": "adln", "adl-n": "adln",
	"dg2": "dg2", "pvc": "pvc", "mtl": "mtl", "arl": "arl", "lnl": "lnl", "bmg": "bmg", "ptl": "Ptl",
}

// passTest returns a test which asks that count lines of the output match a pattern.
func passTest(f *finding.Finding, flags, input string, count int, pattern string, notes ...string) *litTest {
	t := &litTest{
		requires: "llvm-16-plus",
		notes: slices.Concat([]string{
			f.Title,
			"For IGC/Compiler/tests. NOT RUN, since no package ships igc_opt: see that it fails before the fix.",
		}, notes),
		checks: []check{{"-LABEL", "define spir_kernel void"}, {fmt.Sprintf("-COUNT-%d", count), pattern}, {"", "ret void"}},
		input:  input,
	}
	pointers := "--opaque-pointers"
	if typedPointer.MatchString(f.Blame.Before) {
		pointers, t.requires = "--typed-pointers", "!llvm-17-plus"
	}
	t.commands = []string{fmt.Sprintf("igc_opt %s %s -S %%s | FileCheck %%s", pointers, flags)}
	return t
}

// splitStoresTest counts stores where that is sure to tell right from wrong: the pass splits every aggregate
// store of one straight-line work-item, and all that is wrong is that some scalars are never written.
func splitStoresTest(f *finding.Finding) *litTest {
	side, before, after := f.FailingSide(), f.Blame.Before, f.Blame.After
	if !aggregateStore.MatchString(before) || aggregateStore.MatchString(after) || notCountable.MatchString(before) ||
		slices.Max(f.Case.Global[:]) > 1 || len(side.Diffs) == 0 || side.WrongFields != len(side.Diffs) ||
		slices.ContainsFunc(side.Diffs, func(d finding.Diff) bool { return !d.NeverWritten }) {
		return nil
	}
	kept, lost := len(anyStore.FindAllString(after, -1)), len(side.Diffs)
	return passTest(f, "-types-legalization-pass", before, kept+lost, "{{^ +}}store ",
		"The input is IGC's dump before the pass, which reads no metadata.",
		fmt.Sprintf("The pass must split the aggregate into %d stores, and makes %d. Their addresses and values are not checked.", kept+lost, kept))
}

// keptLoadTest asks that the load whose value the pass gets wrong is not merged away.
func (d *assembly) keptLoadTest(ctx context.Context) (*litTest, error) {
	platform, ok := platformFlags[d.f.Environment.Device.Target]
	if !ok {
		return nil, nil
	}
	whole, before, err := d.dumpBeforePass(ctx)
	if err != nil {
		return nil, err
	}
	load := wrongLoad(before, d.f.Blame.After, &d.failing.Launch)
	if load == nil {
		return nil, nil
	}
	// FileCheck and regexp agree on all that is in this pattern.
	start, end := fmt.Sprintf("load %s, ", load.Type), fmt.Sprintf(".*, align %d(,|$)", load.Align)
	lines := regexp.MustCompile("(?m)" + regexp.QuoteMeta(start) + end)
	kept := len(lines.FindAllString(d.f.Blame.After, -1))
	if kept >= len(lines.FindAllString(before.Text, -1)) {
		return nil, nil
	}
	flags := "-platform" + platform + " -igc-address-space-alias-analysis -igc-aa-wrapper -igc-memopt"
	return passTest(d.f, flags, whole, kept+1, start+"{{"+end+"}}",
		"The input is IGC's dump before the pass, with its metadata: MemOpt skips a function that !igc.functions does not list.",
		"The pass merges this load with others, and its users then get the wrong bytes: "+load.String(),
		"The test asks that the load stays. A fix that merges it correctly needs another check."), nil
}

// dumpBeforePass builds again, for the whole text of the dump that the blame holds without its metadata.
func (d *assembly) dumpBeforePass(ctx context.Context) (whole string, part *dump.Module, err error) {
	dir, err := process.TempDir("bundle")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(dir)
	program := difftest.ProgramFor(d.module(), d.failing.Build)
	program.BuildTimeout = buildTime
	if err := d.Tester.Device.Dump(ctx, program, dir, true); err != nil {
		return "", nil, err
	}
	set, err := dump.Open(dir)
	if err != nil {
		return "", nil, err
	}
	for i, step := range set.After {
		if i == 0 || step.Pass != d.f.Blame.Pass {
			continue
		}
		text, err := os.ReadFile(set.After[i-1].Path)
		if err != nil {
			return "", nil, err
		}
		if part, err := dump.Read(string(text), d.failing.Kernel); err == nil && part.Text == d.f.Blame.Before {
			return string(text), part, nil
		}
	}
	return "", nil, errors.New("IGC did not dump the same IR again")
}

// wrongLoad returns the one load that every byte which a pass has changed depends on, or nil.
// It finds what depends on a load by running the dump with noise in its place.
func wrongLoad(before *dump.Module, after string, launch *kernel.Launch) (culprit *ir.Value) {
	defer func() {
		if recover() != nil { // the interpreter may not follow the dump of a compiler that misbehaves
			culprit = nil
		}
	}()
	right, err := ir.Parse("before", []byte(before.Text))
	wrong, other := ir.Parse("after", []byte(after))
	if err != nil || other != nil || ir.Verify(right) != nil || ir.Verify(wrong) != nil {
		return nil
	}
	output := func(m *ir.Module, invert bool) []byte {
		result, _ := machine.Run(m, &before.Kernel, launch, machine.Options{Invert: invert, MaxSteps: 2_000_000}) // one that fails has none
		return slices.Concat(result.Buffers...)
	}
	want := output(right, false)
	changed := func(m *ir.Module) (offsets []int) {
		plain, inverted := output(m, false), output(m, true)
		for i := 0; i < len(want) && len(plain) == len(want) && len(inverted) == len(want); i++ {
			if plain[i] != want[i] || inverted[i] != want[i] {
				offsets = append(offsets, i)
			}
		}
		return offsets
	}
	noisy := changed(right) // such as padding
	spoiled := slices.DeleteFunc(changed(wrong), func(at int) bool { return slices.Contains(noisy, at) })
	for i, load := range slices.Collect(right.Instructions()) {
		if len(spoiled) == 0 || load.Op != ir.OpLoad || load.Type.IsAggregate() || strings.Contains(load.Type.String(), "ptr") {
			continue
		}
		without := right.Clone()
		twin := slices.Collect(without.Instructions())[i]
		twin.Block.Func.ReplaceUses(twin, ir.Undef(twin.Type))
		reached := changed(without)
		if slices.ContainsFunc(spoiled, func(at int) bool { return !slices.Contains(reached, at) }) {
			continue
		}
		if culprit != nil {
			return nil
		}
		culprit = load
	}
	return culprit
}
