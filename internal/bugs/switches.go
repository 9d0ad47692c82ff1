package bugs

import (
	"context"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// A Switch is a debug variable of IGC that release builds honour, set so that it turns something off.
type Switch struct {
	Setting  string // as -igc_opts takes it
	TurnsOff string // a pass, by its name in IGC's source, or a feature
	// Broad is set if it changes most code, or decides which passes see it. Such a switch may hide any
	// fault, so it is a workaround and says little about the cause.
	Broad bool
}

const narrow, broad = false, true

// switches is in the order of IGC's pipeline. Each variable is marked as available in release builds in
// igc_flags.h of IGC 2.40.13, and each vISA option is in its VISAOptionsDefs.h. A version that lacks a
// variable ignores it. An unknown vISA option is an error, so these are all as old as IGC 1.0.12504.
var switches = []Switch{
	{"FunctionControl=1", "function calls, by inlining them all", broad},
	{"EnableByValStructArgPromotion=0", "the passing of byval and sret structs in registers", narrow},
	{"DisableOCLScalarizer=1", "ScalarizeFunction", broad},
	{"EnableBitcastExtractInsertPattern=0", "CustomSafeOptPass's folding of bitcast, extract and insert", narrow},
	{"DisableShrinkArrayAllocaPass=1", "ShrinkArrayAllocaPass", narrow},
	{"EnableGEPLSR=0", "GEPLoopStrengthReduction", narrow},
	{"EnableIndVarSimplification=0", "IndVarSimplify", narrow},
	{"DisableLoopUnroll=1", "loop unrolling", broad},
	{"EnableJumpThreading=0", "JumpThreading", narrow},
	{"EnableConstIntDivReduction=0", "IntDivConstantReduction", narrow},
	{"EnableVectorizer=0", "IGCVectorizer", narrow},
	{"DisableMergeAllocasPrivateMemory=1", "MergeAllocas", narrow},
	{"EnablePrivMemNewSOATranspose=0", "the newer transposition of private arrays", narrow},
	{"DisableSOAPromotion=1", "all transposition of private arrays", broad},
	{"EnableOCLScratchPrivateMemory=0", "private memory in scratch space", broad},
	{"DisableMemOpt=1", "MemOpt and LdStCombine", narrow},
	{"EnableLdStCombine=0", "LdStCombine", narrow},
	{"EnableGEPSimplification=0", "GEPLowering's simplification of addresses", narrow},
	{"EnableScalarPhisMerger=0", "MergeScalarPhisPass", narrow},
	{"EnablePromoteI8=0", "PromoteInt8Type", narrow},
	{"VectorAlias=0", "the aliasing of vectors in VariableReuseAnalysis", narrow},
	{"EnableBfn=0", "the matching of bfn", narrow},
	{"EnableAdd3=0", "the matching of add3", narrow},

	{"VISAOptions=-noregrenaming", "renameRegister", narrow},
	{"VISAOptions=-nodefhoist", "localDefHoisting", narrow},
	{"VISAOptions=-nocopyprop", "localCopyPropagation", narrow},
	{"VISAOptions=-noinstcombine", "localInstCombine", narrow},
	{"VISAOptions=-nomergescalar", "mergeScalarInst", narrow},
	{"VISAOptions=-disablecsel", "cselPeepHoleOpt", narrow},
	{"VISAOptions=-noreassoc", "reassociateConst", narrow},
	{"VISAOptions=-noflagopt", "optimizeLogicOperation", narrow},
	{"VISAOptions=-nolvn", "LVN", narrow},
	{"VISAOptions=-nopresched", "preRA_Schedule", broad},
	{"VISAOptions=-nolocalra", "local register allocation", broad},
	{"VISAOptions=-noremat", "rematerialization", narrow},
	{"VISAOptions=-nospillcleanup", "the coalescing of spills and fills", narrow},
	{"VISAOptions=-noifcvt", "ifCvt", narrow},
	{"VISAOptions=-noschedule", "localSchedule", broad},
	{"VISAOptions=-noAccSub", "accSubPostSchedule", narrow},
}

// FindSwitch returns the row for a setting that SweepSwitches gave.
func FindSwitch(setting string) (Switch, bool) {
	if i := slices.IndexFunc(switches, func(s Switch) bool { return s.Setting == setting }); i >= 0 {
		return switches[i], true
	}
	return Switch{}, false
}

// VISA reports whether the switch belongs to the vISA finalizer, which runs after every dump that blame reads.
func (s Switch) VISA() bool { return strings.HasPrefix(s.Setting, "VISAOptions=") }

// Options returns a case's build options with the switch: what a user gives to --igc-options, or to the driver.
func (s Switch) Options(options string) string { return igc.WithSetting(options, s.Setting) }

// VISAPasses returns the finalizer's passes without any one of which a case passes, in the order they run.
// It returns none if blame shows the fault before the finalizer, whose passes then only expose it.
func VISAPasses(fault finding.Blame, settings []string) (passes []string) {
	if !inFinalizer(fault) {
		return nil
	}
	for _, setting := range settings {
		if s, ok := FindSwitch(setting); ok && s.VISA() && !s.Broad {
			passes = append(passes, s.TurnsOff)
		}
	}
	return passes
}

// inFinalizer reports whether a fault may lie in vISA's passes.
func inFinalizer(fault finding.Blame) bool {
	late := fault.Stage == finding.StageEmission || fault.Pass == "EmitPass" // which calls the finalizer
	return late && fault.Invalid == "" && (!fault.Confirmed || fault.After == "")
}

// SweepSwitches returns each switch that alone makes c pass, in the table's order. c fails as it is with
// side. The result is nil only if there is no IGC to ask.
//
// Switches are tried in groups, and a group that leaves the failure as it was is dismissed whole. So a
// crash in an LLVM pass costs one build for the narrow switches of vISA, and a hang a few timeouts.
func SweepSwitches(ctx context.Context, tester *difftest.Tester, c *kernel.Case, side finding.Side) ([]string, error) {
	if tester.Device.Info().IGC == nil || side.Outcome.InTranslation() {
		return nil, nil
	}
	s := switchSweep{tester: tester, c: c, buildOnly: !side.Built && !difftest.Judgeable(c)}
	// If the failure does not repeat, every switch would seem to cure it.
	var err error
	if s.failure, err = s.run(ctx, nil); err != nil {
		return nil, err
	}
	found := []string{}
	if !s.failure.Outcome.Fails() {
		return found, nil
	}
	for _, group := range switchGroups(side.Outcome == finding.Timeout) {
		if err := s.search(ctx, group); err != nil {
			return nil, err
		}
	}
	for _, row := range switches {
		if slices.Contains(s.cures, row) {
			found = append(found, row.Setting)
		}
	}
	return found, nil
}

// switchGroups divides the table. A broad switch before vISA can undo another's cure, so it
// stands alone unless each try may cost a timeout.
func switchGroups(hangs bool) [][]Switch {
	const narrowIR, broadIR, narrowVISA, broadVISA = 0, 1, 2, 3
	groups := make([][]Switch, 4)
	for _, s := range switches {
		switch {
		case s.VISA() && s.Broad:
			groups[broadVISA] = append(groups[broadVISA], s)
		case s.VISA():
			groups[narrowVISA] = append(groups[narrowVISA], s)
		case !s.Broad:
			groups[narrowIR] = append(groups[narrowIR], s)
		case hangs:
			groups[broadIR] = append(groups[broadIR], s)
		default:
			groups = append(groups, []Switch{s})
		}
	}
	return slices.DeleteFunc(groups, func(group []Switch) bool { return len(group) == 0 })
}

type switchSweep struct {
	tester    *difftest.Tester
	c         *kernel.Case
	buildOnly bool // the oracle cannot judge the case, so it passes if it builds
	failure   finding.Side
	cures     []Switch
}

// search halves a group for as long as it makes a difference.
func (s *switchSweep) search(ctx context.Context, group []Switch) error {
	side, err := s.run(ctx, group)
	switch {
	case err != nil || endAlike(side, s.failure):
		return err
	case len(group) == 1:
		if side.Outcome == finding.OK {
			s.cures = append(s.cures, group[0])
		}
		return nil
	}
	if err := s.search(ctx, group[:len(group)/2]); err != nil {
		return err
	}
	return s.search(ctx, group[len(group)/2:])
}

func (s *switchSweep) run(ctx context.Context, group []Switch) (finding.Side, error) {
	c, run := s.c.WithModule(s.c.Module), s.tester.RunAlone
	for _, row := range group {
		c.Build.Options = row.Options(c.Build.Options)
	}
	if s.buildOnly {
		run = s.tester.BuildAlone
	}
	sides, err := run(ctx, c)
	if err != nil {
		return finding.Side{}, err
	}
	if s.buildOnly && sides[0].Built {
		sides[0].Outcome = finding.OK
	}
	return sides[0], nil
}

// endAlike ignores wrong values and messages, in which registers and addresses change with any switch.
func endAlike(a, b finding.Side) bool {
	return a.Outcome == b.Outcome && a.Built == b.Built && a.Signal == b.Signal &&
		slices.EqualFunc(a.Diffs, b.Diffs, func(x, y finding.Diff) bool { return x.Buffer == y.Buffer && x.Offset == y.Offset })
}
