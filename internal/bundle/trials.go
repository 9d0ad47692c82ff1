package bundle

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bundle/manifest"
	"github.com/igcfuzz/igcfuzz/internal/describe"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/runner"
)

// commonTarget is the one target that all lines of IGC releases have.
const commonTarget = "tgllp"

// rivals are the other installed builds of IGC. They run in the emulator, so a reproducer that
// hangs a GPU is never run on one again.
type rivals struct {
	devices  []runner.Device
	notTried []string
	ocloc    runner.Device // the finding's own IGC without its driver, or nil
}

func openRivals(ctx context.Context, own runner.Info) *rivals {
	r := new(rivals)
	if own.API != "" && own.Target != "" {
		r.ocloc = openOcloc(ctx, own)
	}
	installed, err := toolchain.List()
	if err != nil {
		r.notTried = append(r.notTried, err.Error())
	}
	seen, elsewhere := []string{own.IGC.LibraryHash}, false
	for _, other := range installed {
		if slices.Contains(seen, other.LibraryHash) {
			continue
		}
		seen = append(seen, other.LibraryHash)
		if (own.Target == "" || !r.open(ctx, other.Name, other.Version, own.Target, own.API)) && own.Target != commonTarget {
			elsewhere = r.open(ctx, other.Name, other.Version, commonTarget, own.API) || elsewhere
		}
	}
	if elsewhere || own.Target == "" { // without this, a pass on the other target could be the target's doing
		r.open(ctx, own.IGC.Toolchain, own.IGC.Version, commonTarget, own.API)
	}
	return r
}

// openOcloc returns nil if the toolchain's ocloc does not build for the target with the driver's very IGC.
func openOcloc(ctx context.Context, own runner.Info) runner.Device {
	device, err := runner.Open(ctx, runner.Options{Device: "emu:" + own.Target, Toolchain: own.IGC.Toolchain})
	if err != nil {
		return nil
	}
	if device.Info().IGC.LibraryHash != own.IGC.LibraryHash {
		_ = device.Close() // an emulator has nothing to lose
		return nil
	}
	return device
}

// open prefers the finding's driver, then ocloc.
func (r *rivals) open(ctx context.Context, name, version, target, api string) bool {
	for _, driver := range slices.Compact([]string{api, ""}) {
		if device, err := runner.Open(ctx, runner.Options{Device: "emu:" + target, Toolchain: name, Driver: driver}); err == nil {
			r.devices = append(r.devices, device)
			return true
		}
	}
	r.notTried = append(r.notTried, fmt.Sprintf("IGC %s on emu:%s, which could not be opened with it", version, target))
	return false
}

func (r *rivals) close() {
	if r == nil {
		return
	}
	for _, device := range append(r.devices, r.ocloc) {
		if device != nil {
			_ = device.Close() // an emulator has nothing to lose
		}
	}
}

func (p *Publisher) openedRivals(ctx context.Context) (*rivals, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.rivals == nil {
		opened := openRivals(ctx, p.Tester.Device.Info())
		if ctx.Err() != nil {
			opened.close()
			return nil, ctx.Err()
		}
		p.rivals = opened
	}
	return p.rivals, nil
}

func (d *assembly) addTrials(ctx context.Context) error {
	switch {
	case d.failing == nil:
		return nil
	case d.f.FailingSide().Outcome.InTranslation():
		return d.tryOtherTranslator(ctx)
	case !describe.InIGC(d.f):
		return nil
	}
	others, err := d.openedRivals(ctx)
	if err != nil {
		return err
	}
	d.NotTried = others.notTried
	for _, device := range others.devices {
		rival := d.Tester.WithDevice(device)
		if onRecord(d.f, rival.Environment(ctx)) {
			continue // Trials lists it
		}
		sides, err := rival.RunAlone(ctx, d.failing)
		if err != nil {
			return err
		}
		info, side, setup := device.Info(), sides[0], rival.Environment(ctx).Setup()
		trial := manifest.Trial{Compiler: describe.CompilerName(info.IGC), Device: manifest.DeviceWords(info), Outcome: side.Outcome, Detail: side.Signal, Setup: &setup}
		if side.Outcome == finding.Unsupported {
			trial.Detail = side.Message
		} else if side.Outcome == finding.Timeout && !side.Built {
			trial.Detail = "with a short limit"
		}
		d.Trials = append(d.Trials, trial)
	}
	return nil
}

// onRecord reports whether a finding holds its result with a rival. Records go by version number,
// which a user's own build shares with the release that it patches, so only Debian's builds qualify.
func onRecord(f *finding.Finding, rival finding.Environment) bool {
	seen, recorded := f.Observations.In(rival.Setup())
	return recorded && seen.Setup == rival.Setup() && rival.Setup() != f.Environment.Setup() && toolchain.IsDebian(rival.Device.IGC.Toolchain)
}

func (d *assembly) tryOtherTranslator(ctx context.Context) error {
	kind := spirv.Khronos
	if d.Tester.Translator.Name() == kind {
		kind = spirv.LLVM
	}
	other, err := spirv.NewTranslator(kind, "")
	if err != nil {
		return err
	}
	_, err = other.Translate(ctx, []byte(d.failing.Module.String()), d.failing.Build)
	trial := manifest.Trial{Compiler: describe.TranslatorNames[kind] + " " + other.Version(ctx), Outcome: finding.OK, Detail: "valid SPIR-V, not run"}
	if invalid, ok := errors.AsType[*spirv.InvalidError](err); ok {
		trial.Outcome, trial.Detail = finding.InvalidSPIRV, invalid.Message
	} else if failure, ok := errors.AsType[*process.Failure](err); ok {
		trial.Outcome, trial.Detail = translatorOutcomes[failure.Kind], failure.Message
	} else if err != nil {
		return err
	}
	d.Trials = append(d.Trials, trial)
	return nil
}

var translatorOutcomes = map[process.FailureKind]finding.Outcome{
	process.Crashed: finding.TranslatorCrash, process.Rejected: finding.TranslatorError,
	process.TimedOut: finding.Timeout, process.Unsupported: finding.Unsupported,
}

// addOclocTrial builds with the finding's own IGC and no driver, which is how IGC's developers will try it.
func (d *assembly) addOclocTrial(ctx context.Context) error {
	if d.failing == nil || !describe.InIGC(d.f) || describe.DriverName(d.f.Environment) == "" {
		return nil
	}
	others, err := d.openedRivals(ctx)
	if err != nil || others.ocloc == nil {
		return err
	}
	side, err := d.Tester.WithDevice(others.ocloc).Confirm(ctx, d.failing)
	if err == nil {
		d.Ocloc = &manifest.Trial{Compiler: describe.CompilerName(others.ocloc.Info().IGC), Device: others.ocloc.Info().Spec, Outcome: side.Outcome, Detail: side.Signal}
	}
	return err
}
