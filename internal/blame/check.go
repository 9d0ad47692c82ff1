package blame

import (
	"context"
	"maps"
	"regexp"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// A Side is the blame for one side of a test.
type Side struct {
	Flatten string `json:"flatten"` // off or on
	finding.Blame

	// Case is what the side compiled, and Failure how that ended. Case is nil for an opaque module.
	Case    *kernel.Case `json:"-"`
	Failure finding.Side `json:"-"`
}

// Sides blames each side of a result that fails, flatten off first. A second side with the same guilty
// pass is left out. If module is not nil, it is the SPIR-V of the side with flatten off.
func Sides(ctx context.Context, tester *difftest.Tester, c *kernel.Case, module []byte, result finding.Result) ([]Side, error) {
	var sides []Side
	if result.Off.Outcome.Fails() {
		blame, err := find(ctx, tester, c, module, result.Off)
		if err != nil {
			return nil, err
		}
		sides = append(sides, Side{"off", blame, c, result.Off})
	}
	if !result.On.Outcome.Fails() {
		return sides, nil
	}
	flattened, err := tester.Flattened(ctx, c)
	if err != nil || flattened[0].Case == c || flattened[0].Err != nil {
		return sides, err
	}
	blame, err := Find(ctx, tester, flattened[0].Case, result.On)
	if err == nil && (sides == nil || blame.Pass != sides[0].Pass) {
		sides = append(sides, Side{"on", blame, flattened[0].Case, result.On})
	}
	return sides, err
}

// Opaque blames the failed build of a module that package ir cannot hold.
func Opaque(ctx context.Context, tester *difftest.Tester, o *difftest.Opaque, side finding.Side) ([]Side, error) {
	if !side.Outcome.Fails() {
		return nil, nil
	}
	// Blame needs no more of a case that does not build than its kernels' names and its settings.
	c := &kernel.Case{Module: ir.NewModule(), Build: o.Build}
	for _, match := range kernelName.FindAllSubmatch(o.Text, -1) {
		c.Kernel = string(match[1])
		ir.AtEnd(c.Module.NewFunc(c.Kernel, ir.SPIRKernel, ir.Void).NewBlock("")).Ret(nil)
	}
	module := o.SPIRV
	if program, err := o.Program(ctx, tester); err == nil {
		module = program.SPIRV
	}
	blame, err := find(ctx, tester, c, module, side)
	if blame.Stage == finding.StageTranslator || blame.Stage == finding.StageReader {
		blame.Before, blame.After = string(o.Text), ""
	}
	return []Side{{"off", blame, nil, side}}, err
}

var kernelName = regexp.MustCompile(`(?m)^define [^@]*\bspir_kernel [^@]*@"?([^"(]+)`)

// Files returns the code before and after the fault, under names that say what language it is in.
func (s Side) Files() map[string]string {
	files := map[string]string{finding.BeforeFile: s.Before, s.AfterName(): s.After}
	maps.DeleteFunc(files, func(_, text string) bool { return text == "" })
	return files
}
