package campaign

import (
	"context"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/describe"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
	"github.com/igcfuzz/igcfuzz/runner"
)

// A touchyDevice has a planted bug: it fails on a module in which one function has a udiv and another an sdiv.
type touchyDevice struct {
	runner.Device
	crashes     bool // or else the module's first kernel writes outside its buffer
	onlyIfStale bool // a fresh compiler process does not have the bug
	faults      bool // it is a GPU, and that kernel faults it
}

func (d touchyDevice) Info() runner.Info {
	info := d.Device.Info()
	info.Emulated = !d.faults
	return info
}

func dividesBothWays(module []byte) bool {
	const header, opFunction, opUDiv, opSDiv = 20, 54, 134, 135
	function, in := 0, map[uint32][]int{}
	for rest := module[header:]; len(rest) > 0; {
		word := binary.LittleEndian.Uint32(rest)
		if word&0xffff == opFunction {
			function++
		}
		in[word&0xffff], rest = append(in[word&0xffff], function), rest[word>>16*4:]
	}
	return slices.ContainsFunc(in[opUDiv], func(a int) bool {
		return slices.ContainsFunc(in[opSDiv], func(b int) bool { return a != b })
	})
}

func (d touchyDevice) Run(ctx context.Context, p runner.Program, launches []kernel.Launch) ([]runner.Result, error) {
	strikes := dividesBothWays(p.SPIRV) && (!d.onlyIfStale || !p.Fresh)
	switch {
	case strikes && d.crashes:
		return nil, &runner.Failure{Kind: runner.CompilerCrash, Signal: "SIGSEGV"}
	case len(launches) == 0:
		return nil, nil
	}
	results, err := d.Device.Run(ctx, p, launches)
	if strikes && err == nil {
		results[0].GuardWrites = []runner.GuardWrite{{Offset: -1}}
		if d.faults {
			results[0] = runner.Result{Failure: &runner.Failure{Kind: runner.DeviceFault}}
		}
	}
	return results, err
}

func touchy(t *testing.T, device touchyDevice, count int) Config {
	t.Helper()
	tester := testers.Open(t, difftest.Options{Device: "emu:tgllp"}) // on bmg, IGC has a bug of its own in division
	device.Device = tester.Device
	config := Config{Tester: tester.WithDevice(device), Out: t.TempDir(), Seed: new(uint64(5)), Count: count, Features: "none,division", Jobs: 1}
	config.Tester.BatchSize = 8
	return config
}

func TestBatchThatOnlyCrashesWholeIsOneFindingAndKnownTheNextNight(t *testing.T) {
	config := touchy(t, touchyDevice{crashes: true}, 16)
	result := mustRun(t, config)
	if len(result.Findings) != 1 || result.Verdicts[finding.Pass] != 16 {
		t.Fatalf("got %d findings and %+v", len(result.Findings), result.Counts)
	}
	f := result.Findings[0]
	if size := minimize.Measure(f.Case); !f.Signature.Neighbours || len(f.Case.Module.Kernels()) != 2 || size.Instructions > 4 || f.Hits < 2 {
		t.Errorf("%d hits of %+v:\n%s", f.Hits, f.Signature, f.Case.Marshal())
	}
	if text := describe.Symptom(f); !strings.Contains(text, "needs its neighbours") {
		t.Errorf("the report says: %s", text)
	}

	config.Known = must.Get(KnownBugs([]string{config.Out}, false, "", t.Errorf))(t)
	config.Out, config.Seed, config.Count = t.TempDir(), new(uint64(6)), 8
	next := mustRun(t, config)
	if len(next.Findings) != 1 || next.Findings[0].KnownAs != f.ID {
		t.Errorf("the next night found %+v", next.Findings)
	}

	pending := opened(t, touchy(t, touchyDevice{crashes: true}, 1))
	if err := (retest{*f.Origin}).run(t.Context(), pending); err != nil || len(pending.failures) != 1 {
		t.Fatalf("from its origin %+v came %d failures and %v", f.Origin, len(pending.failures), err)
	}
	before, _ := pending.tester.Compiles()
	repeat, err := bugs.Recognize(t.Context(), pending.tester, []bugs.Failure{pending.failures[0].Failure}, config.Known)
	if after, _ := pending.tester.Compiles(); err != nil || repeat[0].Rest != nil || after-before > 1 {
		t.Errorf("after %d compiles the repeat is explained as %+v, %v", after-before, repeat, err)
	}
}

func TestModuleThatFaultsAGPUIsReportedWholeAndNotRunAgain(t *testing.T) {
	config := touchy(t, touchyDevice{faults: true}, 8)
	config.MaxHangs = 3 // in the batch, and twice to confirm
	result := mustRun(t, config)
	if len(result.Findings) != 1 {
		t.Fatalf("got %d findings and %+v", len(result.Findings), result.Counts)
	}
	if f := result.Findings[0]; !f.Signature.Neighbours || len(f.Case.Module.Kernels()) != 8 || !strings.HasPrefix(f.Remark, "Not reduced") {
		t.Errorf("got %+v", f)
	}
}

func TestWrongCodeInABatchNeedsAFreshProcessToCount(t *testing.T) {
	for _, test := range []struct {
		device            touchyDevice
		open, unconfirmed int
	}{
		{touchyDevice{}, 1, 0},
		{touchyDevice{onlyIfStale: true}, 0, 1},
		{touchyDevice{onlyIfStale: true, crashes: true}, 0, 1},
	} {
		c := opened(t, touchy(t, test.device, 8))
		must.Do(t, (&chunk{Range: finding.Range{To: 8}}).run(t.Context(), c))
		if len(c.failures) != test.open || c.run.Unconfirmed != test.unconfirmed || c.run.Verdicts[finding.Pass] != 8 {
			t.Fatalf("%+v: %d failures, %+v", test, len(c.failures), c.run.Counts)
		}
		for _, open := range c.failures {
			if kernels := len(open.Case.Module.Kernels()); kernels > 3 || kernels < 2 || open.Side.Outcome != finding.Mismatch {
				t.Errorf("%d kernels are left, which end in %+v", kernels, open.Side)
			}
		}
	}
}
