package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/host/gpu"
	"github.com/igcfuzz/igcfuzz/runner/internal/driver"
	"github.com/igcfuzz/igcfuzz/runner/internal/levelzero"
	"github.com/igcfuzz/igcfuzz/runner/internal/opencl"
)

// Options chooses a device and its compiler. The zero value is the default of both.
type Options struct {
	// Device is one of:
	//
	//	auto             the Intel GPU, through OpenCL or else Level Zero; or emu:bmg on a host that has none
	//	opencl           the Intel GPU
	//	opencl:TEXT      the OpenCL device with this index, of this kind (cpu or gpu), or with TEXT in its name
	//	level-zero[:TEXT] the same through Level Zero
	//	emu:TARGET       IGC's code for TARGET, in the emulator
	Device string

	// Toolchain is system, the name of an installed toolchain, or the path of an IGC prefix or build
	// tree. The default is system for a GPU and current for the emulator.
	Toolchain string

	// Driver says who builds for the emulator: ocloc, the default, or Intel's opencl or level-zero
	// driver, which then takes every call that it would take on a GPU. With auto it chooses the API.
	Driver string
}

const defaultTarget = "bmg"

// Open returns the device that options choose. The caller closes it.
func Open(ctx context.Context, options Options) (Device, error) {
	return open(ctx, options, gpu.Host{})
}

var apis = map[string]*driver.API{opencl.API.Name: opencl.API, levelzero.API.Name: levelzero.API}

func open(ctx context.Context, options Options, host gpu.Host) (Device, error) {
	api := apis[options.Driver] // nil for ocloc
	if api == nil && options.Driver != "" && options.Driver != "ocloc" {
		return nil, fmt.Errorf("unknown driver %q: use ocloc, opencl or level-zero", options.Driver)
	}
	kind, text, hasText := strings.Cut(options.Device, ":")
	switch {
	case options.Device == "" || options.Device == "auto":
		return openAuto(ctx, api, options.Toolchain, host)
	case kind == "emu" && text != "":
		return openEmulator(ctx, text, api, options.Toolchain)
	case apis[kind] == nil || hasText && text == "":
		return nil, fmt.Errorf("unknown device %q: use auto, opencl[:TEXT], level-zero[:TEXT] or emu:TARGET, such as emu:%s",
			options.Device, defaultTarget)
	case options.Driver != "" && options.Driver != kind:
		return nil, fmt.Errorf("device %s builds with its own driver; --driver %s goes with --device emu:TARGET", options.Device, options.Driver)
	}
	return openDriver(ctx, apis[kind], text, options.Toolchain, host)
}

// openAuto never falls back from a GPU that is there: a nightly job would go on passing in the
// emulator while its owner believed that it tested hardware. If api is set, it tries no other.
func openAuto(ctx context.Context, api *driver.API, toolchain string, host gpu.Host) (Device, error) {
	if !host.MayHaveGPU() {
		return openEmulator(ctx, defaultTarget, api, toolchain)
	}
	candidates := []*driver.API{opencl.API, levelzero.API}
	if api != nil {
		candidates = []*driver.API{api}
	}
	var reasons []string
	for _, candidate := range candidates {
		device, err := openDriver(ctx, candidate, "", toolchain, host)
		if !errors.As(err, new(*noDeviceError)) {
			return device, err
		}
		reasons = append(reasons, err.Error())
	}
	why := strings.Join(slices.Compact(reasons), "\n")
	if len(host.IntelGPUs()) > 0 {
		return nil, fmt.Errorf("%s\nTo go on without the GPU, pass --device emu:%s", why, defaultTarget)
	}
	// Under WSL only a driver could have shown an Intel GPU, so there may be none.
	device, err := openEmulator(ctx, defaultTarget, api, toolchain)
	if err == nil {
		device.(*emulator).note = "emulating, since no driver shows an Intel GPU under WSL. If Windows has one, " + why
	}
	return device, err
}

// unwrap returns the device from Open that one with an Unwrap method stands in front of.
func unwrap(device Device) Device {
	if wrapper, ok := device.(interface{ Unwrap() Device }); ok {
		return unwrap(wrapper.Unwrap())
	}
	return device
}
