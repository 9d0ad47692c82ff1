// Package check gives the verdict on a user's file: on each of its kernels, over many inputs.
package check

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/input/casefile"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// A Verdict is what became of one kernel.
type Verdict struct {
	Kernel string // empty if the module could not be read
	finding.Result
	Evidence *Evidence    // for a pass
	Case     *kernel.Case // the input that the verdict is on; nil if the module could not be read
	Err      error        // in place of the rest, why the kernel cannot be launched as asked

	want *oracle.Result
}

// Evidence says how much a pass looked at.
type Evidence struct {
	Inputs        int `json:"inputs"`
	BytesCompared int `json:"bytes_compared"` // that the kernel wrote, over all inputs
	Blocks        int `json:"blocks"`
	BlocksReached int `json:"blocks_reached"`
}

// File tests the kernel that the options name, or else every kernel of a plain module, on one build of each side.
func File(ctx context.Context, tester *difftest.Tester, file *casefile.File, options casefile.Options) ([]Verdict, error) {
	if file.Opaque != nil {
		result, err := tester.CheckBuild(ctx, file.Opaque)
		return []Verdict{{Result: withAdvice(result, nil)}}, err
	}
	var verdicts []Verdict
	var inputs []difftest.Input
	var owners []int // each input's verdict
	for i, name := range file.Kernels(options) {
		own, err := file.Inputs(name, options)
		if verdicts = append(verdicts, Verdict{Kernel: name, Err: err}); err == nil {
			inputs, owners = append(inputs, own...), append(owners, slices.Repeat([]int{i}, len(own))...)
		}
	}
	if len(inputs) == 0 {
		return verdicts, nil
	}
	checked, err := tester.CheckInputs(ctx, inputs, file.SPIRV)
	for from, to := 0, 0; err == nil && from < len(inputs); from = to {
		for to < len(inputs) && owners[to] == owners[from] {
			to++
		}
		v := &verdicts[owners[from]]
		v.sumUp(inputs[from:to], checked[from:to])
		err = v.confirmLostStores(ctx, tester, file.SPIRV)
	}
	return verdicts, err
}

// severity orders verdicts. One input that flatten does not mend outweighs those that it does.
var severity = []finding.Verdict{finding.Inconclusive, finding.Pass, finding.FixedByFlatten, finding.CausedByFlatten, finding.SurvivesFlatten}

// sumUp takes the worst verdict, and for a failure the smallest input that has it.
func (v *Verdict) sumUp(inputs []difftest.Input, checked []difftest.Checked) {
	worst := 0
	for i, c := range checked {
		order := slices.Index(severity, c.Verdict) - slices.Index(severity, checked[worst].Verdict)
		if order > 0 || order == 0 && c.Verdict.Fails() && inputs[i].Case.WorkItems() < inputs[worst].Case.WorkItems() {
			worst = i
		}
	}
	v.Case, v.want, v.Result = inputs[worst].Case, checked[worst].Want, withAdvice(checked[worst].Result, checked[worst].Why)
	if v.Kernel = v.Case.Kernel; v.Verdict != finding.Pass {
		return
	}
	v.Evidence = new(Evidence)
	blocks := map[*ir.Block]bool{}
	for _, c := range checked {
		if c.Verdict == finding.Pass {
			v.Evidence.Inputs++
			v.Evidence.BytesCompared += c.Want.JudgedBytes()
			for block, reached := range c.Want.Reached {
				blocks[block] = blocks[block] || reached
			}
		}
	}
	for _, reached := range blocks {
		if v.Evidence.Blocks++; reached {
			v.Evidence.BlocksReached++
		}
	}
}

// IsOutput reports whether the kernel reads nothing of one of the case's buffers.
func (v Verdict) IsOutput(buffer int) bool { return v.want != nil && !v.want.Buffers[buffer].Read }

// confirmLostStores keeps the label "never written" only on a field that also keeps another starting
// value. The kernel may have written the very value that the field began with.
func (v *Verdict) confirmLostStores(ctx context.Context, tester *difftest.Tester, module []byte) error {
	other := v.Case.Clone()
	labelled := slices.DeleteFunc(slices.Concat(v.Off.Diffs, v.On.Diffs), func(d finding.Diff) bool { return !d.NeverWritten })
	for _, diff := range labelled {
		for i, buffer := range v.Case.Buffers {
			if buffer.Name == diff.Buffer {
				other.Buffers[i].Data[diff.Offset] = buffer.Data[diff.Offset] ^ 1
			}
		}
	}
	if len(labelled) == 0 || bytes.Equal(other.Marshal(), v.Case.Marshal()) {
		return nil
	}
	again, err := tester.CheckSPIRV(ctx, other, module)
	for _, sides := range [][2]finding.Side{{v.Off, again.Off}, {v.On, again.On}} {
		for i, diff := range sides[0].Diffs {
			written := func(d finding.Diff) bool {
				return d.Buffer == diff.Buffer && d.Offset == diff.Offset && !d.NeverWritten
			}
			sides[0].Diffs[i].NeverWritten = diff.NeverWritten && !slices.ContainsFunc(sides[1].Diffs, written)
		}
	}
	return err
}

// withAdvice adds to an inconclusive verdict the flag that would help, if one would.
func withAdvice(result finding.Result, why error) finding.Result {
	if flag := advice(result.Reason, why); result.Verdict == finding.Inconclusive && flag != "" && !strings.Contains(result.Reason, " --") {
		result.Reason += "; " + flag
	}
	return result
}

func advice(reason string, why error) string {
	if undefined, ok := errors.AsType[*oracle.UndefinedError](why); ok {
		switch undefined.Kind {
		case oracle.DataRace, oracle.DivergentBarrier:
			return "--global and --local set another launch size"
		case oracle.MemoryLimit:
			return "--global sets a smaller launch, and --arg gives the kernel its real arguments"
		case oracle.Recursion:
			return ""
		}
		return "--arg gives the kernel its real arguments"
	}
	// These come from the compilers, as text.
	switch lower := strings.ToLower(reason); {
	case errors.Is(why, difftest.ErrNoOutput):
		return "if it needs other arguments to write anything, --arg gives them"
	case why != nil, strings.HasPrefix(reason, difftest.ErrPoisonedCall.Error()):
		return ""
	case strings.Contains(lower, "double"):
		return "--fp64-emulation has IGC emulate double"
	case strings.Contains(lower, "invalid bit width"):
		return "--spirv-ext +SPV_INTEL_arbitrary_precision_integers allows it"
	case strings.Contains(reason, "SPV_"):
		return "--spirv-ext allows an extension"
	}
	return ""
}
