package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner/internal/driver"
	"github.com/igcfuzz/igcfuzz/runner/internal/emu"
)

// A product is one GPU of a target, as the variables of Intel's driver describe it.
type product struct {
	name, deviceID string
	revision       string // of a stepping that was sold: old drivers default to the first, which gets other code
	shape          string // slices, sub-slices in each, and execution units in each
}

var products = map[string]product{
	"tgllp": {"tgllp", "9a49", "1", "1x6x16"},
	"dg2":   {"dg2-g10", "56a0", "8", "8x4x16"},
	"mtl":   {"mtl-h", "7d55", "4", "2x4x16"},
	"pvc":   {"pvc", "0bd5", "47", "8x8x8"},
	"bmg":   {"bmg-g21", "e20b", "0", "5x4x8"},
	"lnl":   {"lnl-m", "64a0", "4", "2x4x8"},
	"ptl":   {"ptl-h", "b080", "4", "2x6x8"},
}

// aubMode returns the variables with which Intel's driver makes up a GPU, and writes what it would
// submit to a file, here the null device. The driver's other simulation modes open a socket.
func (p product) aubMode() []string {
	return []string{
		"NEOReadDebugKeys=1", "SetCommandStreamReceiver=1", "UseAubStream=0", "AUBDumpCaptureFileName=" + os.DevNull,
		"ProductFamilyOverride=" + p.name, "ForceDeviceId=" + p.deviceID, "OverrideRevision=" + p.revision,
		"HardwareInfoOverride=" + p.shape, "UseExternalAllocatorForSshAndDsh=0",
		"EnableTimestampWaitForQueues=0", // or OpenCL waits, on bmg and pvc, for a time stamp that only a GPU writes
	}
}

// wantZebin has IGC 1.x write the format that the emulator reads. Drivers before 2023 ask for another.
const wantZebin = "IGC_EnableZEBinary=1"

// A driverBuilder gives the emulator the binaries that one of Intel's drivers builds.
type driverBuilder struct{ *supervisor }

// openRehearsal starts a toolchain's driver with no GPU.
func openRehearsal(ctx context.Context, api *driver.API, target *emu.Target, toolchainSpec string) (builder, error) {
	installed, err := toolchain.FindDriver(ctx, toolchainSpec, api.Name)
	if err != nil {
		return nil, err
	}
	d, err := newSupervisor(driver.Setup{API: api, Installed: installed, Env: append(products[target.Name].aubMode(), wantZebin)})
	if err != nil {
		return nil, err
	}
	d.dry = true
	// A driver that does not know the product makes up its default one, or aborts over the shape.
	devices, err := d.setup.List(ctx)
	if errors.As(err, new(*process.Failure)) || err == nil && (len(devices) == 0 || devices[0].Target() != target.Name) {
		err = errors.New("it does not support that GPU; choose another --device or --toolchain")
	}
	if err == nil {
		d.device = &devices[0]
		d.info = describeDevice(api, d.device, "")
		err = d.start(ctx, installed.Toolchain)
	}
	if err != nil {
		what := fmt.Sprintf("the %s driver of toolchain %s cannot build for %s", api.Title, installed.Toolchain, target.Name)
		return nil, errors.Join(driverError(what, err), d.Close())
	}
	return driverBuilder{d}, nil
}

// Emulator returns a device that emulates what this GPU's own driver builds, and submits nothing to
// the GPU. Drivers and ocloc differ in the code that they ask IGC for, so only this is a fair reference.
func (d *supervisor) Emulator(ctx context.Context) (Device, error) {
	target, ok := emu.FindTarget(d.info.Target)
	if !ok || d.info.IGC == nil {
		return nil, fmt.Errorf("the emulator does not model this GPU (%s)", d.device.Architecture())
	}
	setup := d.setup
	setup.Env = append(slices.Clip(setup.Env), wantZebin)
	builds, err := newSupervisor(setup)
	if err != nil {
		return nil, err
	}
	builds.info, builds.device, builds.buildsOnly = d.info, d.device, true
	return newEmulator(ctx, target, driverBuilder{builds})
}

func (b driverBuilder) describe(info *Info) {
	info.API, info.Driver, info.IGC, info.Capabilities = b.info.API, b.info.Driver, b.info.IGC, b.info.Capabilities
}

func (b driverBuilder) build(ctx context.Context, program Program, launches []kernel.Launch) ([]byte, []Result, error) {
	s, err := b.submit(ctx, program)
	if err != nil {
		return nil, nil, err
	}
	defer s.finish()
	zebin, err := s.worker.Binary(ctx)
	if err != nil {
		s.dropWorker()
		return nil, nil, driverError("reading a program's binary", err)
	}
	refusals := make([]Result, len(launches))
	if b.buildsOnly {
		return zebin, refusals, nil
	}
	results, err := s.run(ctx, launches)
	for i, result := range results {
		if f := result.Failure; f != nil && f.Kind != Unsupported { // nothing ran, so the kernel's code is not to blame
			refusals[i].Failure = &Failure{Kind: Unsupported, Message: "the driver fails to launch without a GPU: " + f.Message}
		} else {
			refusals[i].Failure = f
		}
	}
	return zebin, refusals, err
}
