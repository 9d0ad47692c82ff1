package runner

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/gpuhost"
)

// Options chooses a device and its compiler. The zero value is the default of both.
type Options struct {
	// Device is one of:
	//
	//	auto         the Intel GPU, or emu:bmg on a host that has none
	//	opencl       the Intel GPU
	//	opencl:TEXT  the OpenCL device with this index, of this kind (cpu or gpu), or with TEXT in its name
	//	emu:TARGET   IGC's code for TARGET, in the emulator
	Device string

	// Toolchain is system, the name of an installed toolchain, or the path of an IGC prefix or build
	// tree. The default is system for a GPU and current for the emulator.
	Toolchain string
}

const defaultTarget = "bmg"

// Open returns the device that options choose. The caller closes it.
func Open(ctx context.Context, options Options) (Device, error) {
	return open(ctx, options, gpuhost.Host{})
}

func open(ctx context.Context, options Options, host gpuhost.Host) (Device, error) {
	kind, text, hasText := strings.Cut(options.Device, ":")
	switch {
	case options.Device == "" || options.Device == "auto":
		return openAuto(ctx, options.Toolchain, host)
	case kind == "opencl" && (text != "" || !hasText):
		return openOpenCL(ctx, text, options.Toolchain, host)
	case kind == "emu" && text != "":
		return openEmulator(ctx, text, options.Toolchain)
	}
	return nil, fmt.Errorf("unknown device %q: use auto, opencl, opencl:TEXT or emu:TARGET, such as emu:%s",
		options.Device, defaultTarget)
}

// openAuto never falls back from a GPU that is there: a nightly job would go on passing in the
// emulator while its owner believed that it tested hardware.
func openAuto(ctx context.Context, toolchain string, host gpuhost.Host) (Device, error) {
	hasGPU := len(host.IntelGPUs()) > 0
	if !hasGPU && !host.IsWSL() {
		return openEmulator(ctx, defaultTarget, toolchain)
	}
	device, err := openOpenCL(ctx, "", toolchain, host)
	var missing *noDeviceError
	switch {
	case !errors.As(err, &missing):
		return device, err
	case hasGPU:
		return nil, fmt.Errorf("%w\nTo go on without the GPU, pass --device emu:%s", err, defaultTarget)
	}
	return openEmulator(ctx, defaultTarget, toolchain) // under WSL only the driver could have shown a GPU
}
