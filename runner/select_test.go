package runner

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/unix"

	"github.com/igcfuzz/igcfuzz/internal/dev/gputest"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/runner/internal/levelzero"
	"github.com/igcfuzz/igcfuzz/runner/internal/opencl"
)

func TestAutoTakesTheGPU(t *testing.T) {
	withEachAPI(t, func(t *testing.T, g *fakeGPU) {
		got := g.open().Info()
		if got.IGC == nil || len(got.IGC.LibraryHash) != 64 {
			t.Fatalf("IGC is %+v", got.IGC)
		}
		want := Info{
			Spec: g.api.Name, Name: g.either("Fake Xe (Fake Graphics)", "Fake Xe (Level Zero)"), IntelGPU: true, Target: "bmg",
			API: g.api.Name, Driver: g.either("25.1", "1.3.25"),
			IGC: &Compiler{Toolchain: "system", Version: "2.7.3", Packager: "unknown", LLVMVersion: "unknown", LibraryHash: got.IGC.LibraryHash},
			Capabilities: Capabilities{
				Half: true, GenericPointers: true, IndirectPointers: true, MaxSPIRVVersion: "1.3",
				MaxGroupSize: 512, LocalMemory: 65536, SIMDWidths: []int{16, 32},
			},
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	})
}

func TestAutoNamesWhyTheGPUIsUnusable(t *testing.T) {
	for _, test := range []struct{ remove, want string }{
		{gputest.DeviceDir + "/driver", "no kernel driver is bound to the Intel GPU 8086:e20b at 0000:03:00.0"},
		{gputest.DeviceDir + "/drm", "no render node"},
		{gputest.RenderNode, "renderD128 does not exist"},
		{gputest.ICDFile, "apt install intel-opencl-icd"},
		{gputest.Library, "libigdrcl.so, which does not exist"},
		{"nothing", "lists no device"},
	} {
		g := newFakeGPU(t, opencl.API)
		g.set("unplugged")
		gputest.Remove(t, g.host, test.remove)
		_, err := open(t.Context(), Options{Device: "auto"}, g.host)
		expectPlainError(t, err, test.want, "--device emu:bmg")
	}
	for state, want := range map[string]string{"wrong": "wrote 10203040", "wedged": "known-good kernel fails", "no_spirv": "takes no SPIR-V"} {
		withEachAPI(t, func(t *testing.T, g *fakeGPU) {
			g.set(state)
			_, err := open(t.Context(), Options{}, g.host)
			expectPlainError(t, err, want)
		})
	}
}

func TestAutoPrefersOpenCL(t *testing.T) {
	g := newFakeGPU(t, opencl.API)
	t.Setenv(levelzero.API.LoaderVariable, filepath.Join(g.libs, "level-zero.so"))
	for options, want := range map[Options]string{
		{}: "opencl", {Driver: "level-zero"}: "level-zero", {Device: "level-zero:xe"}: "level-zero:xe", {Device: "level-zero:0"}: "level-zero:0",
	} {
		device, err := open(t.Context(), options, g.host)
		if err != nil || device.Info().Spec != want {
			t.Fatalf("%+v: got %v, %v; want %s", options, device, err, want)
		}
		device.Close()
	}
	for options, want := range map[Options]string{
		{Device: "level-zero:A770"}:              "level-zero:0  Fake Xe",
		{Device: "level-zero:"}:                  "unknown device",
		{Device: "opencl", Driver: "level-zero"}: "goes with --device emu:TARGET",
		{Device: "emu:bmg", Driver: "vulkan"}:    "use ocloc, opencl or level-zero",
	} {
		_, err := open(t.Context(), options, g.host)
		expectPlainError(t, err, want)
	}
}

func TestMissingLoaderIsNamed(t *testing.T) {
	withEachAPI(t, func(t *testing.T, g *fakeGPU) {
		t.Setenv(g.api.LoaderVariable, "absent.so")
		gputest.Write(t, g.host, gputest.LevelZeroLibrary, "")
		for _, device := range []string{"auto", g.api.Name, g.api.Name + ":cpu"} {
			_, err := open(t.Context(), Options{Device: device}, g.host)
			expectPlainError(t, err, g.either("intel.icd", "libze_intel_gpu.so.1"), g.either("ocl-icd-libopencl1", "libze1"))
		}
	})
}

func TestAutoSaysWhyItEmulatesUnderWSL(t *testing.T) {
	g := newFakeGPU(t, opencl.API)
	g.set("unplugged")
	g.set("dev/dxg")
	gputest.Remove(t, g.host, gputest.DeviceDir)
	gputest.Remove(t, g.host, gputest.ICDFile)
	device := must.Get(open(t.Context(), Options{}, g.host))(t)
	defer device.Close()
	if info := device.Info(); !info.Emulated || !strings.Contains(info.Note, "WSL") || !strings.Contains(info.Note, "install intel-opencl-icd") {
		t.Errorf("got %+v", info)
	}
}

func TestAContainersOwnNodeIsPointedOut(t *testing.T) {
	g := newFakeGPU(t, opencl.API)
	var node unix.Stat_t
	must.Do(t, unix.Stat(filepath.Join(g.host.Root, gputest.RenderNode), &node))
	for fileSystem, shared := range map[string]bool{"devtmpfs": true, "tmpfs": false} {
		gputest.Write(t, g.host, "proc/self/mountinfo",
			fmt.Sprintf("25 1 %d:%d / /dev rw - %s none rw\n", unix.Major(node.Dev), unix.Minor(node.Dev), fileSystem))
		if note := g.open().Info().Note; strings.Contains(note, "-v /dev/dri:/dev/dri") == shared {
			t.Errorf("with /dev on %s the note is %q", fileSystem, note)
		}
	}
}
