package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/host/gpu"
	"github.com/igcfuzz/igcfuzz/runner/internal/driver"
	"github.com/igcfuzz/igcfuzz/runner/internal/opencl"
)

// A noDeviceError says why an API offers no device like the one that was asked for.
type noDeviceError struct{ message string }

func (e *noDeviceError) Error() string { return e.message }

// selectDevice returns the device that text picks, or the first Intel GPU if text is empty.
func selectDevice(ctx context.Context, setup driver.Setup, text string, host gpu.Host) (*driver.Device, error) {
	devices, err := setup.List(ctx)
	search := search{api: setup.API, host: host, devices: devices}
	if err != nil && !errors.As(err, &search.noLoader) {
		return nil, driverError("listing "+setup.API.Title+" devices", err)
	}
	device := pick(devices, text)
	switch {
	case device == nil && text == "":
		return nil, &noDeviceError{search.whyNoIntelGPU() + search.listing()}
	case device == nil:
		return nil, &noDeviceError{search.whyNoMatch(text) + search.listing()}
	case device.MaxSPIRVVersion == "":
		return nil, fmt.Errorf("%s takes no SPIR-V with its driver, version %s", device, device.Driver)
	}
	return device, nil
}

// pick tries the meanings of text in turn. A platform comes before a device's name, since PoCL
// names its device after the processor, which may be Intel's.
func pick(devices []driver.Device, text string) *driver.Device {
	text = strings.ToLower(text)
	mentions := func(name string) bool { return strings.Contains(strings.ToLower(name), text) }
	meanings := []func(*driver.Device) bool{
		func(d *driver.Device) bool { return d.UsesIGC() && (text == "gpu" || mentions(d.String())) },
		func(d *driver.Device) bool { return text == "gpu" && d.GPU || text == "cpu" && d.CPU },
		func(d *driver.Device) bool { return mentions(d.Platform + " " + d.PlatformVersion) },
		func(d *driver.Device) bool { return mentions(d.String()) },
	}
	const firstModelNumber = 100 // opencl:770 means an Arc A770
	if index, err := strconv.Atoi(text); err == nil && index < firstModelNumber {
		meanings = []func(*driver.Device) bool{func(d *driver.Device) bool { return d.Index == index }}
	} else if text == "" {
		meanings = meanings[:1]
	} else if text == "gpu" || text == "cpu" {
		meanings = meanings[:2]
	}
	for _, means := range meanings {
		if i := slices.IndexFunc(devices, func(d driver.Device) bool { return means(&d) }); i >= 0 {
			return &devices[i]
		}
	}
	return nil
}

// A search is what was found in looking for a device, which explains why there is none.
type search struct {
	api      *driver.API
	host     gpu.Host
	devices  []driver.Device
	noLoader *driver.LoaderError
}

// whyNoIntelGPU names the first missing link between the hardware and the loader.
func (s search) whyNoIntelGPU() string {
	if !s.host.MayHaveGPU() {
		return fmt.Sprintf("this host has no Intel GPU; use --device emu:%s, or %s:TEXT for another %s device", defaultTarget, s.api.Name, s.api.Title)
	}
	const unusable = "the Intel GPU cannot be used: "
	if gpus := s.host.IntelGPUs(); len(gpus) > 0 && !slices.ContainsFunc(gpus, func(g gpu.GPU) bool { return g.Check() == nil }) {
		return unusable + gpus[0].Check().Error()
	}
	if problem := s.host.CheckIntelDriver(s.api.Name); problem != nil {
		return unusable + problem.Error()
	}
	if s.noLoader != nil {
		return unusable + s.whyNoLoader()
	}
	return fmt.Sprintf("%sIntel's %s driver lists no device; the GPU may need a newer %s or, if it is older than Tiger Lake, the legacy one",
		unusable, s.api.Title, s.api.DriverPackage)
}

func (s search) whyNoMatch(text string) string {
	switch registered := s.registered(); {
	case s.noLoader != nil:
		return s.whyNoLoader()
	case len(s.devices) > 0:
		return fmt.Sprintf("no %s device matches %q", s.api.Title, text)
	case len(s.host.IntelGPUs()) > 0 || s.api != opencl.API:
		return s.whyNoIntelGPU()
	case registered != "":
		return "there is no OpenCL device: " + registered + ", but none of them loads and offers one"
	}
	return "there is no OpenCL device: no driver is registered in /etc/OpenCL/vendors or OCL_ICD_VENDORS"
}

func (s search) whyNoLoader() string {
	message := fmt.Sprintf("there is no %s loader (%v); run `sudo apt install %s`, or set %s to the path of a %s",
		s.api.Title, s.noLoader, s.api.LoaderPackage, s.api.LoaderVariable, s.api.Loader)
	if registered := s.registered(); registered != "" {
		return registered + ", but " + message
	}
	return message
}

// registered names the host's drivers for the API, or returns "".
func (s search) registered() string {
	var files []string
	for _, driver := range s.host.Drivers(s.api.Name) {
		files = append(files, driver.File)
	}
	if files == nil {
		return ""
	}
	return "drivers are registered (" + strings.Join(files, ", ") + ")"
}

func (s search) listing() string {
	var text strings.Builder
	for _, device := range s.devices {
		fmt.Fprintf(&text, "\n  %s:%d  %s", s.api.Name, device.Index, &device)
	}
	return text.String()
}
