package bugs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/blame"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/difftest/batch"
	"github.com/igcfuzz/igcfuzz/internal/quote"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner"
)

// ErrNotReproduced means that a case does not fail when it is built again, outside any batch.
var ErrNotReproduced = errors.New("the case does not fail when it is compiled alone")

// Identify tests a case alone and returns the finding that it is the reproducer of. The signature
// is only as good as the case is minimal.
func Identify(ctx context.Context, tester *difftest.Tester, c *kernel.Case) (*finding.Finding, error) {
	return identify(ctx, tester, c, allEvidence)
}

// A depth says how much evidence to gather.
type depth int

const (
	blameOnly    depth = iota // which does not run the case
	identityOnly              // no switches, unless the signature depends on them
	allEvidence
)

func identify(ctx context.Context, tester *difftest.Tester, c *kernel.Case, gather depth) (*finding.Finding, error) {
	result, err := tester.Check(ctx, c)
	if err != nil {
		return nil, err
	}
	if !result.Verdict.Fails() {
		return nil, ErrNotReproduced
	}
	return describe(ctx, tester, c, result, gather)
}

// IdentifyWithoutRunning is Identify for a case that must not run again, since it hangs or faults
// a real GPU. The case is not minimal and no cure is tried, so the guilty pass alone tells bugs apart.
func IdentifyWithoutRunning(ctx context.Context, tester *difftest.Tester, c *kernel.Case, result finding.Result) (*finding.Finding, error) {
	return describe(ctx, tester, c, result, blameOnly)
}

func describe(ctx context.Context, tester *difftest.Tester, c *kernel.Case, result finding.Result, gather depth) (*finding.Finding, error) {
	side := result.FailingSide()
	failing, err := tester.FailingCase(ctx, c, result)
	if err != nil {
		return nil, err
	}
	f := &finding.Finding{Format: finding.Format, Result: result, Case: c, Cures: []string{}, Environment: tester.Environment(ctx)}
	if f.Blame, err = blame.Find(ctx, tester, failing, side); err != nil {
		return nil, err
	}
	f.Component, f.Trigger = f.Blame.Component, Shape(failing)
	f.Signature = finding.Signature{Symptom: string(side.Outcome), Component: f.Component, Pass: f.Blame.Pass, Origin: f.Blame.Origin, Shape: []string{}}
	if gather != blameOnly {
		if f.Signature.Neighbours, err = needsNeighbours(ctx, tester, failing, side); err != nil {
			return nil, err
		}
		if f.Cures, f.Trigger, err = tryRewrites(ctx, tester, failing, side); err != nil {
			return nil, err
		}
		if gather == identityOnly && !inFinalizer(f.Blame) {
			f.Switches = []string{} // nil is the sign of an early release
		} else if f.Switches, err = SweepSwitches(ctx, tester, failing, side); err != nil {
			return nil, err
		}
		// With neither a cure nor a pass to go by, the constructs are all that tells this bug from others.
		if len(f.Cures) == 0 && f.Blame.Stage == finding.StageEmission {
			f.Trigger = Shape(failing)
		}
		f.Signature.Symptom, f.Signature.Message = symptomOf(side)
		f.Signature.Shape, f.Signature.Detail = withArithmetic(f.Trigger, f), detail(f)
	} else {
		f.Signature.Neighbours = batch.HasNeighbours(c)
		f.Remark = "Not reduced: each attempt could hang the GPU. " + howToReduce(f.Environment.Device)
	}
	if len(f.Cures) > 0 {
		f.Signature.Cure = keyCure(f.Cures)
	}
	f.ID, f.Title = f.Signature.ID(), Title(f)
	f.Observations = f.Observations.With(f.Environment.Setup(), result)
	return f, nil
}

// detail places wrong code within a stage that has no dumps between its passes.
func detail(f *finding.Finding) string {
	if f.Blame.Stage == finding.StageTranslator && f.Signature.Symptom == finding.WrongCode {
		return strings.Join(intrinsics(f.Case), " ") // a translator lowers each by code of its own
	}
	if f.Blame.Stage != finding.StageEmission {
		return ""
	}
	if passes := VISAPasses(f.Blame, f.Switches); len(passes) > 0 { // the earlier ones only prepare the ground
		return "vISA's " + passes[len(passes)-1]
	}
	return f.Blame.Invalid
}

// intrinsics lists the LLVM intrinsics that a case calls, by their first word.
func intrinsics(c *kernel.Case) (names []string) {
	for v := range c.Module.Instructions() {
		if v.Callee != nil && strings.HasPrefix(v.Callee.Name, "llvm.") {
			names = append(names, "llvm."+strings.Split(v.Callee.Name, ".")[1])
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func howToReduce(gpu runner.Info) string {
	words := []string{"igcfuzz", "minimize", "--device", "emu:" + cmp.Or(gpu.Target, "tgllp")}
	if gpu.IGC != nil {
		words = append(words, "--toolchain", gpu.IGC.Toolchain, "--driver", cmp.Or(gpu.API, "ocloc"))
	}
	if gpu.Target == "" {
		return "The emulator has no target for this device, but another may show the bug too: try `" + quote.Shell(words...) + "`."
	}
	return "Reduce it on the emulator, with `" + quote.Shell(words...) + "`."
}

var symptomWords = map[string]string{
	finding.WrongCode:               "Wrong code",
	string(finding.CompilerCrash):   "Crash",
	string(finding.CompilerError):   "Valid SPIR-V rejected",
	string(finding.Timeout):         "Hang",
	string(finding.DeviceFault):     "GPU fault",
	string(finding.TranslatorCrash): "Crash",
	string(finding.TranslatorError): "Valid IR rejected",
	string(finding.InvalidSPIRV):    "Invalid SPIR-V",
}

// implied maps a construct to those that go without saying beside it.
var implied = map[string][]string{
	"multi-index insertvalue": {"insertvalue", "nested aggregate"},
	"sub-aggregate insert":    {"insertvalue", "nested aggregate"},
	"sub-aggregate extract":   {"nested aggregate"},
	"noinline":                {"call"},
	"alloca in a callee":      {"alloca", "call"},
	"alloca of an odd size":   {"alloca"},
	"long array":              {"array"},
	"aggregate phi of a phi":  {"aggregate store or phi"},
	"3-element vector":        {"vector"},
	"i8 vector":               {"vector"},
	"vector phi":              {"vector"},
	"run-time lane":           {"vector"},
}

// Title describes a witness by its evidence.
func Title(f *finding.Finding) string {
	text := symptomWords[f.Signature.Symptom]
	switch f.Blame.Stage {
	case finding.StageEmission:
		text += " " + f.Blame.Pass
		if f.Signature.Detail != "" {
			text += " (" + f.Signature.Detail + ")"
		}
	case finding.StageUnknown:
	default:
		text += " in " + f.Blame.Pass
	}
	if f.Blame.Origin != "" {
		text += " on invalid IR from " + f.Blame.Origin
	}
	if f.Signature.Neighbours {
		text += ", only beside other kernels"
	}
	constructs := slices.Clone(f.Signature.Shape)
	for _, construct := range f.Signature.Shape {
		constructs = slices.DeleteFunc(constructs, func(other string) bool { return slices.Contains(implied[construct], other) })
	}
	if len(constructs) == 0 {
		return text
	}
	return fmt.Sprintf("%s: %s", text, strings.Join(constructs, ", "))
}
