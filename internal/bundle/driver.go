package bundle

import (
	"context"
	"fmt"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/runner"
)

var apiNames = map[string]string{toolchain.OpenCL: "OpenCL", toolchain.LevelZero: "Level Zero"}

// driverName names the driver that built for an environment, or is empty for ocloc.
func driverName(env finding.Environment) string {
	api := env.Setup().Driver
	if api == "" {
		return ""
	}
	if name, ok := apiNames[api]; ok {
		api = name
	}
	return api + " driver"
}

// driverFlag returns what --driver must say to open an environment's device again. A real device's name says it all.
func driverFlag(env finding.Environment) string {
	if env.Device.Emulated {
		return env.Device.API
	}
	return ""
}

// deviceWords returns a device as the command line names it.
func deviceWords(info runner.Info) string {
	if info.Emulated && info.API != "" {
		return info.Spec + " --driver " + info.API
	}
	return info.Spec
}

// addOclocTrial builds with the finding's own IGC and no driver, which is how IGC's developers will try it.
func (d *draft) addOclocTrial(ctx context.Context) error {
	if d.failing == nil || !inIGC(d.f) || driverName(d.f.Environment) == "" {
		return nil
	}
	others, err := d.openedRivals(ctx)
	if err != nil || others.ocloc == nil {
		return err
	}
	side, err := d.Tester.WithDevice(others.ocloc).Confirm(ctx, d.failing)
	if err == nil {
		d.Ocloc = &Trial{Compiler: compilerName(others.ocloc.Info().IGC), Device: others.ocloc.Info().Spec, Outcome: side.Outcome, Detail: side.Signal}
	}
	return err
}

// oclocShows reports whether the report's ocloc command is known to show the finding.
func oclocShows(f *finding.Finding, m *Manifest) bool {
	return driverName(f.Environment) == "" || m != nil && m.Ocloc != nil && m.Ocloc.Outcome == f.FailingSide().Outcome
}

// WithoutDriver says whether ocloc alone shows a finding that was seen through a driver, and is
// otherwise empty. The manifest is nil for an unfinished bundle.
func WithoutDriver(f *finding.Finding, m *Manifest) string {
	switch {
	case !inIGC(f) || driverName(f.Environment) == "":
		return ""
	case f.Environment.Device.Target == "":
		return "It was not tried with ocloc alone: igcfuzz's emulator has no target for this GPU."
	case m == nil:
		return "It has not been tried with ocloc alone yet."
	case m.Ocloc == nil:
		return "It was not tried with ocloc alone: this IGC has none here that builds for " + f.Environment.Device.Target + "."
	}
	how := ""
	if f.FailingSide().Built {
		how = ", with its code run in the emulator"
	}
	if oclocShows(f, m) {
		return "ocloc alone shows it too" + how + "."
	}
	outcome := strings.TrimSpace(string(m.Ocloc.Outcome) + " " + m.Ocloc.Detail)
	return fmt.Sprintf("ocloc alone does not show it%s: the outcome is %s. Reproduce it through the %s.", how, outcome, driverName(f.Environment))
}
