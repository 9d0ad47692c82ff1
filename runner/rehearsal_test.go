package runner

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/kernel"
)

func mustOpen(t *testing.T, options Options) Device {
	t.Helper()
	device, err := Open(t.Context(), options)
	if err != nil {
		t.Fatalf("%v (`make setup` installs what the tests need)", err)
	}
	t.Cleanup(func() { device.Close() })
	return device
}

func translate(t *testing.T, build kernel.Build) Program {
	t.Helper()
	translator := must.Get(spirv.NewTranslator(spirv.Khronos, ""))(t)
	module := must.Get(translator.Translate(t.Context(), []byte(cpuKernels), build))(t)
	return Program{SPIRV: module}
}

func TestRealDriversLaunchOnEveryTarget(t *testing.T) {
	// bookworm's drivers advertise SPIR-V 1.2.
	program := translate(t, kernel.Build{SPIRVVersion: "1.4"})
	setups := []Options{{Device: "emu:tgllp", Toolchain: "bookworm", Driver: "opencl"}}
	for _, target := range Targets() {
		for name := range apis {
			setups = append(setups, Options{Device: "emu:" + target, Driver: name})
		}
	}
	one := [3]int{1, 1, 1}
	launches := []kernel.Launch{{
		Kernel: "rows", Dims: 2, Global: [3]int{1, 4, 1}, Local: one, Buffers: []kernel.Buffer{{Data: make([]byte, 4)}},
		Args: []kernel.Arg{{Kind: kernel.ArgBuffer}, {Kind: kernel.ArgLocal, Size: 1}, {Kind: kernel.ArgValue, Bytes: []byte{7}}},
	}, {
		Kernel: "indirect", Dims: 1, Global: one, Local: one, Buffers: []kernel.Buffer{{Data: []byte{1, 1}}, {Data: []byte{1}}},
		Args: []kernel.Arg{
			{Kind: kernel.ArgValue, Bytes: bytes.Repeat([]byte{9}, 16), Pointers: []kernel.Pointer{{At: 8, Offset: 1}}},
			{Kind: kernel.ArgBuffer, Buffer: 1},
		},
	}, {Kernel: "absent", Dims: 1, Global: one, Local: one}}
	for _, options := range setups {
		device := mustOpen(t, options)
		if info := device.Info(); !info.Emulated || info.IntelGPU || info.API != options.Driver || info.Driver == "" {
			t.Errorf("%+v: got %+v", options, info)
		}
		// Only a driver that is really called could refuse in these words.
		refusal := map[string]string{
			"opencl": "clCreateKernel: CL_INVALID_KERNEL_NAME", "level-zero": "zeKernelCreate: ZE_RESULT_ERROR_INVALID_KERNEL_NAME",
		}[options.Driver]
		expectResults(t, device, program, launches,
			Result{Buffers: [][]byte{{7, 8, 9, 10}}}, Result{Buffers: [][]byte{{1, 9}, {0}}},
			Result{Failure: &Failure{Kind: Unsupported, Message: "the driver refuses the launch: " + refusal}})
		expectNoFiles(t, device.(*emulator).builder.(driverBuilder).setup.Dir)
		device.Close()
	}
}

func expectNoFiles(t *testing.T, dir string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			t.Errorf("the driver wrote %s", path)
		}
		return err
	})
	if err != nil {
		t.Error(err)
	}
}

func TestADriverThatLacksTheTargetIsNamed(t *testing.T) {
	for toolchain, target := range map[string]string{"bookworm": "bmg", "legacy": "tgllp"} {
		_, err := Open(t.Context(), Options{Device: "emu:" + target, Toolchain: toolchain, Driver: "opencl"})
		expectPlainError(t, err, "OpenCL driver of toolchain "+toolchain, "cannot build for "+target, "does not support that GPU")
	}
}

func TestAnUnknownExtensionIsUnsupportedUnderEveryDriver(t *testing.T) {
	const opExtension, memoryModelAt = 10, 36
	extension := append([]byte{opExtension, 0, 4, 0}, "SPV_X_other\x00"...)
	module := slices.Insert(igc.EmptyKernel(nil), memoryModelAt, extension...)
	for _, name := range []string{"ocloc", "opencl", "level-zero"} {
		_, err := mustOpen(t, Options{Device: "emu:tgllp", Driver: name}).Run(t.Context(), Program{SPIRV: module}, nil)
		if got, ok := errors.AsType[*Failure](err); !ok || got.Kind != Unsupported {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// On dg2, OpenCL binds its buffers through a table, and ocloc and Level Zero do not.
func TestTheEmulatorGetsEachDriversOwnCode(t *testing.T) {
	program := translate(t, kernel.Build{})
	for name, bindless := range map[string]bool{"ocloc": true, "level-zero": true, "opencl": false} {
		zebin, _, err := mustOpen(t, Options{Device: "emu:dg2", Driver: name}).(*emulator).build(t.Context(), program, nil)
		if err != nil || bytes.Contains(zebin, []byte("bindless")) != bindless {
			t.Errorf("%s: bindless should be %v; error %v", name, bindless, err)
		}
	}
}

func TestDriversWriteDumps(t *testing.T) {
	program := translate(t, kernel.Build{})
	for name := range apis {
		t.Chdir(t.TempDir())
		if err := mustOpen(t, Options{Device: "emu:bmg", Driver: name}).Dump(t.Context(), program, "dumps", false); err != nil {
			t.Fatal(err)
		}
		if files, _ := filepath.Glob("dumps/*.visaasm"); len(files) < 3 {
			t.Errorf("%s dumped %v", name, files)
		}
	}
}

func TestAGPUsEmulatorSubmitsNothing(t *testing.T) {
	zebin := must.Get(tooltest.IGC(t, "current").Compile(t.Context(), igc.Job{SPIRV: igc.EmptyKernel(nil), Target: "bmg"}))(t)
	withEachAPI(t, func(t *testing.T, g *fakeGPU) {
		gpu := g.open()
		launches := filepath.Join(g.host.Root, "launches")
		must.Do(t, errors.Join(os.WriteFile(filepath.Join(g.host.Root, "binary"), zebin, 0o644), os.Remove(launches)))
		emulator, err := gpu.Emulator(t.Context()) // which runs the empty kernel
		must.Do(t, err)
		defer emulator.Close()
		if info := emulator.Info(); info.Spec != "emu:bmg" || *info.IGC != *gpu.Info().IGC {
			t.Errorf("got %+v", info)
		}
		if _, err := os.Stat(launches); err == nil {
			t.Error("a kernel reached the GPU")
		}
		gpu.info.Target, gpu.device.IPVersion = "", 35<<22|11<<14
		_, err = gpu.Emulator(t.Context())
		expectPlainError(t, err, "Xe3P")
	})
}
