package difftest_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testcases"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/quote"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
	"github.com/igcfuzz/igcfuzz/runner"
)

func TestKnownResults(t *testing.T) {
	checked := 0
	for _, toolchain := range []string{"current", "bookworm"} {
		for _, translator := range []string{"khronos", "llvm"} {
			tester := testers.Open(t, difftest.Options{Device: "emu:tgllp", Toolchain: toolchain, Translator: translator})
			version := tester.Device.Info().IGC.Version
			for _, row := range testcases.Expected() {
				if row.Translator != translator || row.IGCVersion != version && row.IGCVersion != testcases.Any {
					continue
				}
				checked++
				result := check(t, tester, testers.Case(t, row.Name))
				if string(result.Off.Outcome) != row.Off || string(result.On.Outcome) != row.On {
					t.Errorf("%s with %s and IGC %s: got %+v, want %s off and %s on", row.Name, translator, version, result, row.Off, row.On)
				}
			}
			if !testcases.OnRecord(version) {
				t.Logf("no results are on record for IGC %s", version)
			}
		}
	}
	if checked == 0 {
		t.Error("no row applies to the installed compilers")
	}
}

func check(t *testing.T, tester *difftest.Tester, c *kernel.Case) finding.Result {
	t.Helper()
	result := must.Get(tester.Check(t.Context(), c))(t)
	return result
}

func TestDroppedStoreIsShownByField(t *testing.T) {
	result := check(t, testers.Frozen(t), testers.Case(t, "nested_insert_store"))
	if result.Verdict != finding.FixedByFlatten || len(result.Off.Diffs) != 1 {
		t.Fatalf("got %+v, want fixed-by-flatten with one wrong field", result)
	}
	if d := result.Off.Diffs[0]; d.Buffer != "out" || d.Offset != 0 || d.Type != "i32" || !d.NeverWritten || d.Expected == d.Got {
		t.Errorf("got %+v, want the i32 at out+0, never written", d)
	}
}

func TestBatchGivesTheVerdictsOfLoneCases(t *testing.T) {
	tester := testers.Frozen(t)
	var cases []*kernel.Case
	var want []finding.Result
	for _, name := range testcases.Names() {
		c := testers.Case(t, name)
		cases, want = append(cases, c), append(want, check(t, tester, c))
	}
	got := must.Get(tester.CheckAll(t.Context(), cases))(t)
	for i, name := range testcases.Names() {
		if got[i].Off.Outcome != want[i].Off.Outcome || got[i].On.Outcome != want[i].On.Outcome {
			t.Errorf("%s: in a batch %+v, alone %+v", name, got[i], want[i])
		}
	}
}

func TestStreamReportsEachCaseOnceAndAsSoonAsItsBatchIsFull(t *testing.T) {
	tester := testers.Frozen(t)
	tester.BatchSize = 3
	var cases []*kernel.Case
	for _, name := range testcases.Names() {
		cases = append(cases, testers.Case(t, name))
	}
	want := must.Get(tester.CheckAll(t.Context(), cases))(t)
	reported := map[*kernel.Case]int{}
	stream := tester.NewStream(func(c *kernel.Case, got finding.Result) error {
		reported[c]++
		if i := slices.Index(cases, c); got.Off.Outcome != want[i].Off.Outcome || got.On.Outcome != want[i].On.Outcome {
			t.Errorf("%s: streamed %+v, all at once %+v", testcases.Names()[i], got, want[i])
		}
		return nil
	})
	for some := range slices.Chunk(cases, 2) {
		must.Do(t, stream.Add(t.Context(), some))
	}
	if n := len(reported); n < len(cases)/2 || n == len(cases) {
		t.Errorf("%d of %d cases were reported before the flush, want most but not all", n, len(cases))
	}
	must.Do(t, stream.Flush(t.Context()))
	for i, c := range cases {
		if reported[c] != 1 {
			t.Errorf("%s was reported %d times", testcases.Names()[i], reported[c])
		}
	}
}

func TestValidatorNamesTheCulpritOfABatch(t *testing.T) {
	log := filepath.Join(t.TempDir(), "translations")
	tester := testers.Open(t, difftest.Options{TranslatorCommand: "echo >> " + quote.Shell(log) + "; " + tooltest.ShellWords(&tooltest.Tool(t, "llvm-spirv").Program) + " - -o -"})
	const culprit = 5
	cases := slices.Repeat([]*kernel.Case{testers.Case(t, "control_deep_first")}, 8)
	cases[culprit] = testers.Case(t, "switch_dup_phi")
	sides := must.Get(tester.RunSide(t.Context(), cases))(t)
	for i, side := range sides {
		if (side.Outcome == finding.InvalidSPIRV) != (i == culprit) {
			t.Errorf("case %d: %+v", i, side)
		}
	}
	if lines, err := os.ReadFile(log); len(lines) != 3 {
		t.Errorf("%d translations (%v), want the batch, the rest and the culprit", len(lines), err)
	}
}

func TestNoSecondCompileWhenFlattenChangesNothing(t *testing.T) {
	tester := testers.Frozen(t)
	result := check(t, tester, testers.Case(t, "ret_struct_decoy"))
	if all, again := tester.Compiles(); result.Verdict != finding.Pass || all != 1 || again != 0 {
		t.Errorf("got %s after %d compiles and %d repeats, want pass after 1 and 0", result, all, again)
	}
}

func TestWrongOracleResultIsAMismatch(t *testing.T) {
	tester, c := testers.Frozen(t), testers.Case(t, "control_deep_first")
	program := must.Get(tester.Program(t.Context(), c))(t)
	got := must.Get(tester.Device.Run(t.Context(), program, []kernel.Launch{c.Launch}))(t)
	want := must.Get(oracle.Run(c, oracle.Options{}))(t)
	if side := difftest.Compare(&c.Launch, want, got[0]); side.Outcome != finding.OK {
		t.Fatalf("with the right result: %+v", side)
	}
	for i, buffer := range want.Buffers {
		for at, state := range buffer.State {
			buffer.Data[at] ^= 1
			side := difftest.Compare(&c.Launch, want, got[0])
			buffer.Data[at] ^= 1
			if side.Outcome != finding.Mismatch || side.WrongFields != 1 || side.Diffs[0].Stray != (state == oracle.Untouched) {
				t.Errorf("with byte %d of buffer %d wrong: %+v", at, i, side)
			}
		}
	}
	got[0].GuardWrites = []runner.GuardWrite{{Offset: -1, Got: 7}}
	if side := difftest.Compare(&c.Launch, want, got[0]); side.Outcome != finding.Mismatch || !side.Diffs[0].Stray {
		t.Errorf("with a guard byte written: %+v", side)
	}
}

func TestUnjudgeableCasesAreInconclusive(t *testing.T) {
	tester := testers.Frozen(t)
	outOfBounds := testers.Case(t, "nested_insert_store")
	outOfBounds.Buffers[0].Data = outOfBounds.Buffers[0].Data[:4]
	noOutput := testers.Case(t, "control_deep_first")
	entry := noOutput.Func().Blocks[0]
	entry.Remove(entry.Values[len(entry.Values)-2])
	for reason, c := range map[string]*kernel.Case{"bounds": outOfBounds, "no defined output": noOutput} {
		if result := check(t, tester, c); result.Verdict != finding.Inconclusive || !strings.Contains(result.Reason, reason) {
			t.Errorf("got %s, want inconclusive for %s", result, reason)
		}
	}
}

func TestCaseThatOnlyLLVMRefusesSparesItsBatch(t *testing.T) {
	refused := testers.Case(t, "control_deep_first")
	refused.Func().Attrs = ir.Attrs{{Name: "frame-pointer", Value: "sideways", Quoted: true}}
	results, err := testers.Frozen(t).CheckAll(t.Context(), []*kernel.Case{refused, testers.Case(t, "control_deep_first")})
	if err != nil || !strings.Contains(results[0].Reason, "llvm-as rejected") || results[1].Verdict != finding.Pass {
		t.Errorf("got %v and %v", results, err)
	}
}

func TestTrustedIRIsStillVerifiedForAVerdict(t *testing.T) {
	tester, refused := testers.Frozen(t), testers.Case(t, "nested_insert_store")
	tester.TrustIR = true
	refused.Func().Attrs = ir.Attrs{{Name: "frame-pointer", Value: "sideways", Quoted: true}}
	side, err := tester.Confirm(t.Context(), refused)
	if result := check(t, tester, refused); err != nil || side.Outcome != finding.Unsupported || !strings.Contains(result.Reason, "llvm-as rejected") {
		t.Errorf("got %+v, %v and %s", side, err, result)
	}
}

func TestPassThatChangesTheMeaningIsNotIGCsFault(t *testing.T) {
	tester := testers.Frozen(t)
	tester.Pass = func(_ context.Context, cases []*kernel.Case) ([]difftest.Rewritten, error) {
		broken := cases[0].Clone()
		for v := range broken.Module.Instructions() {
			if v.Op == ir.OpInsertValue {
				v.Args[1] = ir.Zero(ir.I32)
			}
		}
		return []difftest.Rewritten{{Case: broken}}, nil
	}
	if result := check(t, tester, testers.Case(t, "control_deep_first")); !strings.Contains(result.Reason, "does not keep the meaning") {
		t.Errorf("got %s", result)
	}
}

// An unsteadyDevice stands in for hardware whose runs go wrong as a script says.
type unsteadyDevice struct {
	runner.Device
	spoil []int // for each run in turn, a byte of the output to spoil, or -1
}

func (d *unsteadyDevice) Info() runner.Info { return runner.Info{} }

func (d *unsteadyDevice) Run(ctx context.Context, p runner.Program, launches []kernel.Launch) ([]runner.Result, error) {
	results, err := d.Device.Run(ctx, p, launches)
	if err == nil && d.spoil[0] >= 0 {
		results[0].Buffers[0][d.spoil[0]] ^= 0xff
	}
	d.spoil = d.spoil[1:]
	return results, err
}

func TestHardwareMismatchMustRepeat(t *testing.T) {
	tester := testers.Frozen(t)
	var got []finding.Outcome
	for _, script := range [][]int{{0, 0}, {0, -1}, {0, 4}} {
		result := check(t, tester.WithDevice(&unsteadyDevice{tester.Device, script}), testers.Case(t, "ret_struct_decoy"))
		got = append(got, result.Off.Outcome)
	}
	if diff := cmp.Diff([]finding.Outcome{finding.Mismatch, finding.Flaky, finding.Flaky}, got); diff != "" {
		t.Error(diff)
	}
}

func TestInterruptionIsNoOutcome(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := testers.Frozen(t).Check(ctx, testers.Case(t, "control_deep_first")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the cancellation", err)
	}
}
