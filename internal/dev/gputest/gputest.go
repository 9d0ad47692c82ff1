// Package gputest lays out the files of an imaginary host, for tests.
package gputest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/host/gpu"
)

// Paths below the root of a host that WithGPU made, for tests to remove.
const (
	DeviceDir  = "sys/bus/pci/devices/0000:03:00.0"
	RenderNode = "dev/dri/renderD128"
	ICDFile    = "etc/OpenCL/vendors/intel.icd"
	Library    = "usr/lib/libigdrcl.so"

	LevelZeroLibrary = "usr/lib/libze_intel_gpu.so.1" // absent, for tests to add
)

// WithoutGPU returns a host that has an Intel network card and another maker's GPU.
func WithoutGPU(t testing.TB) gpu.Host {
	t.Setenv("OCL_ICD_VENDORS", "")
	t.Setenv("ZE_ENABLE_ALT_DRIVERS", "")
	host := gpu.Host{Root: t.TempDir()}
	addDevice(t, host, "sys/bus/pci/devices/0000:00:1f.6", "0x8086", "0x020000")
	addDevice(t, host, "sys/bus/pci/devices/0000:01:00.0", "0x1002", "0x030000")
	return host
}

// WithGPU returns a host that has an Intel GPU and all that it takes to use it.
func WithGPU(t testing.TB) gpu.Host {
	host := WithoutGPU(t)
	addDevice(t, host, DeviceDir, "0x8086", "0x030000")
	Write(t, host, DeviceDir+"/drm/renderD128/dev", "226:128\n")
	Write(t, host, RenderNode, "")
	Write(t, host, ICDFile, filepath.Join(host.Root, Library)+"\n")
	Write(t, host, Library, "")
	must.Do(t, os.Symlink("../../drivers/xe", filepath.Join(host.Root, DeviceDir, "driver")))
	return host
}

func addDevice(t testing.TB, host gpu.Host, dir, vendor, class string) {
	Write(t, host, dir+"/vendor", vendor+"\n")
	Write(t, host, dir+"/class", class+"\n")
	Write(t, host, dir+"/device", "0xe20b\n")
}

// Write adds a file to a host.
func Write(t testing.TB, host gpu.Host, path, text string) {
	t.Helper()
	must.Write(t, filepath.Join(host.Root, path), text)
}

// Remove takes a file or a directory from a host.
func Remove(t testing.TB, host gpu.Host, path string) {
	t.Helper()
	must.Do(t, os.RemoveAll(filepath.Join(host.Root, path)))
}
