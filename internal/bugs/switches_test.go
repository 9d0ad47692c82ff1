package bugs

import (
	"context"
	"flag"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/corpus"
	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testcases"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner"
)

var sweptBugs = flag.String("swept-bugs", "", "a pattern for the known bugs on which to hold the sweep to trying each switch alone")

const plainStore = `target triple = "spir64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %out) {
  store i32 7, ptr addrspace(1) %out, align 4
  ret void
}`

func TestSweepNamesAFinalizerPass(t *testing.T) {
	c, tester := testers.Bug(t, "fptosi-then-fptoui").Case, testers.Open(t, difftest.Options{})
	if !testcases.OnRecord(tester.Device.Info().IGC.Version) {
		t.Skip("this version of IGC may not have the bug")
	}
	got := must.Get(SweepSwitches(t.Context(), tester, c, must.Get(tester.Confirm(t.Context(), c))(t)))(t)
	if passes := VISAPasses(finding.Blame{Stage: finding.StageEmission}, got); !slices.Equal(passes, []string{"LVN"}) {
		t.Errorf("the switches %q name %q", got, passes)
	}
	if passes := VISAPasses(finding.Blame{Stage: finding.StageEmission, Confirmed: true, After: ".version"}, got); passes != nil {
		t.Errorf("%q are named, though the vISA that they were given is wrong", passes)
	}
}

// One that an IGC refused would spoil its whole group.
func TestEveryIGCTakesEverySwitch(t *testing.T) {
	for _, toolchain := range []string{"current", "bookworm"} {
		s := switchSweep{tester: testers.Open(t, difftest.Options{Device: "emu:tgllp", Toolchain: toolchain}), c: testers.Parse(t, plainStore)}
		if side := must.Get(s.run(t.Context(), switches))(t); side.Outcome != finding.OK {
			t.Errorf("%s: %+v", toolchain, side)
		}
	}
}

// A hangingDevice times out unless its options have the cure.
type hangingDevice struct {
	runner.Device
	cure  string
	hangs int
}

func (d *hangingDevice) Run(ctx context.Context, program runner.Program, launches []kernel.Launch) ([]runner.Result, error) {
	if !strings.Contains(program.Options, d.cure) {
		d.hangs++
		return nil, &runner.Failure{Kind: runner.Timeout}
	}
	program.Options = ""
	return d.Device.Run(ctx, program, launches)
}

func TestSweepOfAHang(t *testing.T) {
	tester, c := testers.Open(t, difftest.Options{}), testers.Parse(t, plainStore)
	for _, test := range []struct {
		cure  string
		want  []string
		hangs int
	}{
		{"no switch", []string{}, 5},
		{"-nolvn", []string{"VISAOptions=-nolvn"}, 8},
		{"", []string{}, 0}, // it does not hang again
	} {
		device := &hangingDevice{Device: tester.Device, cure: test.cure}
		got := must.Get(SweepSwitches(t.Context(), tester.WithDevice(device), c, finding.Side{Outcome: finding.Timeout}))(t)
		if got == nil || !slices.Equal(got, test.want) || device.hangs > test.hangs {
			t.Errorf("cured by %q: got %#v after %d timeouts", test.cure, got, device.hangs)
		}
	}
	if got := must.Get(SweepSwitches(t.Context(), tester, c, finding.Side{Outcome: finding.InvalidSPIRV}))(t); got != nil {
		t.Errorf("got %#v for the translator's fault", got)
	}
}

// TestGroupsHideNoSwitch measures what trying switches in groups loses.
func TestGroupsHideNoSwitch(t *testing.T) {
	if *sweptBugs == "" {
		t.Skip("needs -swept-bugs")
	}
	for _, bug := range must.Get(corpus.Bugs())(t) {
		if !regexp.MustCompile(*sweptBugs).MatchString(bug.ID) || bug.Component != finding.IGC {
			continue
		}
		t.Run(bug.ID, func(t *testing.T) {
			device := bug.Environment.Device
			tester := testers.Open(t, difftest.Options{Device: device.Spec, Toolchain: device.IGC.Toolchain, Translator: bug.Environment.Translator})
			side := must.Get(tester.Confirm(t.Context(), bug.Case))(t)
			got := must.Get(SweepSwitches(t.Context(), tester, bug.Case, side))(t)
			builds, _ := tester.Compiles()
			t.Logf("%s, %d builds: %q", side.Outcome, builds-1, got)
			alone := switchSweep{tester: tester, c: bug.Case}
			for _, row := range switches {
				if passes := must.Get(alone.run(t.Context(), []Switch{row}))(t).Outcome == finding.OK; passes != slices.Contains(got, row.Setting) {
					t.Errorf("%s alone: passes is %v", row.Setting, passes)
				}
			}
		})
	}
}
