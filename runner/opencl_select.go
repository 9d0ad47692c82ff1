package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/gpuhost"
	"github.com/igcfuzz/igcfuzz/runner/internal/opencl"
)

// A noDeviceError says why OpenCL offers no device like the one that was asked for.
type noDeviceError struct{ message string }

func (e *noDeviceError) Error() string { return e.message }

// selectDevice returns the OpenCL device that text picks, or the first Intel GPU if text is empty.
func selectDevice(ctx context.Context, text string, host gpuhost.Host, env []string) (*opencl.Device, error) {
	devices, err := opencl.List(ctx, env)
	var noLoader *opencl.LoaderError
	if err != nil && !errors.As(err, &noLoader) {
		return nil, fmt.Errorf("listing OpenCL devices: %w", err)
	}
	device := pick(devices, text)
	switch {
	case device == nil && text == "":
		return nil, &noDeviceError{whyNoIntelGPU(host, noLoader) + listing(devices)}
	case device == nil:
		return nil, &noDeviceError{whyNoMatch(host, noLoader, text, len(devices)) + listing(devices)}
	case device.MaxSPIRVVersion == "":
		return nil, fmt.Errorf("%s takes no SPIR-V: its driver, version %s, lacks clCreateProgramWithIL", device, device.Driver)
	}
	return device, nil
}

// pick tries the meanings of text in turn. A platform comes before a device's name, since PoCL
// names its device after the processor, which may be Intel's.
func pick(devices []opencl.Device, text string) *opencl.Device {
	text = strings.ToLower(text)
	mentions := func(name string) bool { return strings.Contains(strings.ToLower(name), text) }
	meanings := []func(*opencl.Device) bool{
		func(d *opencl.Device) bool { return d.UsesIGC() && (text == "gpu" || mentions(d.String())) },
		func(d *opencl.Device) bool { return text == "gpu" && d.GPU || text == "cpu" && d.CPU },
		func(d *opencl.Device) bool { return mentions(d.Platform + " " + d.PlatformVersion) },
		func(d *opencl.Device) bool { return mentions(d.String()) },
	}
	const firstModelNumber = 100 // opencl:770 means an Arc A770
	if index, err := strconv.Atoi(text); err == nil && index < firstModelNumber {
		meanings = []func(*opencl.Device) bool{func(d *opencl.Device) bool { return d.Index == index }}
	} else if text == "" {
		meanings = meanings[:1]
	} else if text == "gpu" || text == "cpu" {
		meanings = meanings[:2]
	}
	for _, means := range meanings {
		if i := slices.IndexFunc(devices, func(d opencl.Device) bool { return means(&d) }); i >= 0 {
			return &devices[i]
		}
	}
	return nil
}

// whyNoIntelGPU names the first missing link between the hardware and the loader.
func whyNoIntelGPU(host gpuhost.Host, noLoader *opencl.LoaderError) string {
	gpus := host.IntelGPUs()
	if len(gpus) == 0 && !host.IsWSL() {
		return "this host has no Intel GPU; use --device emu:" + defaultTarget + ", or opencl:TEXT for another OpenCL device"
	}
	const unusable = "the Intel GPU cannot be used: "
	if len(gpus) > 0 && !slices.ContainsFunc(gpus, func(g gpuhost.GPU) bool { return g.Check() == nil }) {
		return unusable + gpus[0].Check().Error()
	}
	if problem := host.CheckIntelDriver(); problem != nil {
		return unusable + problem.Error()
	}
	if noLoader != nil {
		return unusable + whyNoLoader(host, noLoader)
	}
	return unusable + "Intel's OpenCL driver lists no device; the GPU may need a newer intel-opencl-icd " +
		"or, if it is older than Tiger Lake, the legacy one"
}

func whyNoMatch(host gpuhost.Host, noLoader *opencl.LoaderError, text string, devices int) string {
	switch {
	case noLoader != nil:
		return whyNoLoader(host, noLoader)
	case devices > 0:
		return fmt.Sprintf("no OpenCL device matches %q", text)
	case len(host.IntelGPUs()) > 0:
		return whyNoIntelGPU(host, nil)
	case len(host.Drivers()) > 0:
		return "there is no OpenCL device: " + registered(host) + ", but none of them loads and offers one"
	}
	return "there is no OpenCL device: no driver is registered in /etc/OpenCL/vendors or OCL_ICD_VENDORS"
}

func whyNoLoader(host gpuhost.Host, cause *opencl.LoaderError) string {
	message := fmt.Sprintf("there is no OpenCL ICD loader (%v); run `sudo apt install ocl-icd-libopencl1`, "+
		"or set %s to the path of a libOpenCL.so.1", cause, opencl.LoaderVariable)
	if len(host.Drivers()) > 0 {
		return registered(host) + ", but " + message
	}
	return message
}

func registered(host gpuhost.Host) string {
	var files []string
	for _, driver := range host.Drivers() {
		files = append(files, driver.File)
	}
	return "drivers are registered (" + strings.Join(files, ", ") + ")"
}

func listing(devices []opencl.Device) string {
	var text strings.Builder
	for _, device := range devices {
		fmt.Fprintf(&text, "\n  opencl:%d  %s", device.Index, &device)
	}
	return text.String()
}
