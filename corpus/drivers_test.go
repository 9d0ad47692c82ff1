package corpus_test

import (
	"errors"
	"flag"
	"slices"
	"testing"

	"github.com/igcfuzz/igcfuzz/corpus"
	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bugs"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
)

var identify = flag.Bool("identify", false, "work out every IGC bug's signature under each driver and under ocloc, and compare them")

var drivers = []difftest.Options{
	{Device: "emu:tgllp", Toolchain: "bookworm", Driver: "opencl"},
	{Device: "emu:dg2", Toolchain: "current", Driver: "opencl"},
	{Device: "emu:bmg", Toolchain: "current", Driver: "level-zero"},
}

// eachDriver calls test for every bug of IGC's, with a driver and with ocloc on the same IGC and target.
func eachDriver(t *testing.T, test func(t *testing.T, bug *finding.Finding, driver, ocloc *difftest.Tester)) {
	for _, options := range drivers {
		t.Run(options.Toolchain+"-"+options.Driver, func(t *testing.T) {
			b, without := bench{}, options
			without.Driver = ""
			for _, bug := range must.Get(corpus.Bugs())(t) {
				if bug.Component == finding.IGC {
					test(t, bug, b.tester(t, options), b.tester(t, without))
				}
			}
		})
	}
}

func TestBuildThatFailsUnderOclocFailsAlikeUnderADriver(t *testing.T) {
	eachDriver(t, func(t *testing.T, bug *finding.Finding, driver, ocloc *difftest.Tester) {
		if bug.Off.Built || bug.Off.Outcome == finding.Timeout || bugs.Unsteady(bug) ||
			bug.Environment.Device.IGC.Toolchain != driver.Device.Info().IGC.Toolchain {
			return
		}
		got := must.Get(driver.BuildAlone(t.Context(), bug.Case))(t)[0]
		if bugs.Shows(got, bug) {
			return
		}
		if want := must.Get(ocloc.BuildAlone(t.Context(), bug.Case))(t)[0]; !bugs.SameFailure(got, want) {
			t.Errorf("%s: %+v under the driver, %+v under ocloc", bug.ID, got, want)
		}
	})
}

// Failures that only one of the two has are logged: a driver may ask for other code.
func TestSignatureIsTheSameUnderADriver(t *testing.T) {
	eachDriver(t, func(t *testing.T, bug *finding.Finding, driver, ocloc *difftest.Tester) {
		if !*identify && bug.ID != map[string]string{"current": "large-result-crash", "bookworm": "old-array-call-crash"}[driver.Device.Info().IGC.Toolchain] {
			return
		}
		got, err := bugs.Identify(t.Context(), driver, bug.Case)
		if err == nil && got.Signature.Same(bug.Signature) {
			t.Logf("%s: its own signature", bug.ID)
			return
		}
		want, oclocErr := bugs.Identify(t.Context(), ocloc, bug.Case)
		switch {
		case err != nil && !errors.Is(err, bugs.ErrNotReproduced), oclocErr != nil && !errors.Is(oclocErr, bugs.ErrNotReproduced):
			t.Fatalf("%s: %v", bug.ID, errors.Join(err, oclocErr))
		case err != nil || oclocErr != nil:
			t.Logf("%s: fails under the driver: %t; under ocloc: %t", bug.ID, err == nil, oclocErr == nil)
		case bugs.Unsteady(bug):
			t.Logf("%s: unsteady: %+v under the driver, %+v under ocloc", bug.ID, got.Signature, want.Signature)
		case bugs.Owner([]*finding.Finding{want}, got) == nil:
			t.Errorf("%s: %+v under the driver, %+v under ocloc", bug.ID, got.Signature, want.Signature)
		default:
			t.Logf("%s: the signature that ocloc gives it here", bug.ID)
		}
	})
}

var recordDrivers = flag.Bool("record-drivers", false, "record anew what the bugs that -update names do under the real drivers")

// doctor holds a rehearsal to these records. Running them all takes minutes, so TestCases runs the cases alone.
func TestDriversAreOnRecord(t *testing.T) {
	b := bench{}
	for _, bug := range must.Get(corpus.Bugs())(t) {
		for _, options := range drivers {
			if *recordDrivers && updating(bug.ID) {
				tester := b.tester(t, options)
				bug.Observations = bug.Observations.With(tester.Environment(t.Context()).Setup(), must.Get(tester.Check(t.Context(), bug.Case))(t))
				store(t, bug)
			}
			if !slices.ContainsFunc(bug.Observations, func(o finding.Observation) bool {
				return o.Driver == options.Driver && "emu:"+o.Target == options.Device
			}) {
				t.Errorf("%s has no result on record for %+v", bug.ID, options)
			}
		}
	}
}
