package blame

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/blame/dump"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner"
)

// What Blame.Pass says where no pass is to blame.
const (
	Translation = "SPIR-V translation"
	Reader      = "SPIR-V reader"
	Emission    = "after the last IR dump"
	Unknown     = "unknown"
)

// Find places the fault in c, which is the case as it was compiled, given how it failed.
// A fault that cannot be placed is no error: its stage is StageUnknown, and its evidence says why.
func Find(ctx context.Context, tester *difftest.Tester, c *kernel.Case, side finding.Side) (finding.Blame, error) {
	return find(ctx, tester, c, nil, side)
}

// find is Find for a case that may have come as SPIR-V, which is then what is built.
func find(ctx context.Context, tester *difftest.Tester, c *kernel.Case, module []byte, side finding.Side) (finding.Blame, error) {
	if !side.Outcome.Fails() {
		return finding.Blame{}, fmt.Errorf("nothing to blame: the outcome is %q", side.Outcome)
	}
	if side.Outcome.InTranslation() {
		blame := blameTranslation(ctx, tester.Translator, c, side)
		if module != nil {
			blame.Component, blame.After = finding.Translator, "" // whichever one made the module
		}
		return blame, ctx.Err()
	}
	in, err := newInquiry(ctx, tester, c, module, side)
	if err != nil {
		return finding.Blame{}, err
	}
	defer in.close()
	search := in.blameBuild
	if side.WrongCode() {
		search = in.blameWrongCode
	}
	blame, err := search(ctx)
	switch {
	case err != nil:
	case side.Outcome == finding.CompilerCrash:
		blame.Stack = in.crashStack(ctx)
	case side.WrongCode() && (blame.Stage == finding.StageEmission || !blame.Confirmed):
		err = in.noteGuess(ctx, &blame)
	}
	if ctx.Err() != nil {
		return finding.Blame{}, ctx.Err()
	}
	blame.Signal = side.Signal
	return blame, err
}

// An inquiry is the search for one fault.
type inquiry struct {
	tester  *difftest.Tester
	c       *kernel.Case
	side    finding.Side
	program runner.Program
	asLLVM  []byte  // the program, once it has been read back
	dir     string  // holds a directory of dumps for each build
	judge   *judge  // for wrong code
	culprit verdict // on the dump after the pass that blameSteps has blamed
}

// patience stretches the time for a build, since printing the IR 300 times takes far longer than compiling it.
const patience = 5

func newInquiry(ctx context.Context, tester *difftest.Tester, c *kernel.Case, module []byte, side finding.Side) (*inquiry, error) {
	program := difftest.ProgramFor(module, c.Build)
	if module == nil {
		var err error
		if program, err = tester.Program(ctx, c); err != nil {
			return nil, fmt.Errorf("translating the case again: %w", err)
		}
	}
	program.BuildTimeout = patience * cmp.Or(program.BuildTimeout, 5*time.Second)
	dir, err := process.TempDir("blame")
	if err != nil {
		return nil, err
	}
	return &inquiry{tester: tester, c: c, side: side, program: program, dir: dir}, nil
}

func (in *inquiry) close() { _ = os.RemoveAll(in.dir) } // what is left is swept later

// build compiles the case with dumps. A setting is one of IGC's debug variables, as NAME=VALUE.
func (in *inquiry) build(ctx context.Context, everyPass bool, setting string) (*dump.Set, *runner.Failure, error) {
	if in.tester.Device.Info().IGC == nil {
		return &dump.Set{}, nil, nil
	}
	dir, err := os.MkdirTemp(in.dir, "build")
	if err != nil {
		return nil, nil, err
	}
	program := in.program
	program.Options = igc.WithSetting(program.Options, setting)
	err = in.tester.Device.Dump(ctx, program, dir, everyPass)
	failure, failed := errors.AsType[*runner.Failure](err)
	if err != nil && !failed {
		return nil, nil, err
	}
	set, err := dump.Open(dir)
	return set, failure, err
}

func unknown(evidence string) finding.Blame {
	return finding.Blame{Component: finding.IGC, Stage: finding.StageUnknown, Pass: Unknown, Evidence: evidence}
}

const noDumps = "the device's compiler wrote no IGC dumps"

// read returns the part of a dump that the case's kernels use.
func (in *inquiry) read(path string) (*dump.Module, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var kernels []string
	for _, f := range in.c.Module.Kernels() {
		kernels = append(kernels, f.Name)
	}
	return dump.Read(string(text), in.c.Kernel, kernels...)
}

// text returns that part of a dump for people, or nothing if there is none.
func (in *inquiry) text(path string) string {
	if m, err := in.read(path); err == nil {
		return m.Text
	}
	return ""
}
