package runner

import (
	"errors"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/gputest"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner/internal/driver"
)

const cpuKernels = `
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

%Array = type { i8, ptr addrspace(1) }

declare spir_func i64 @_Z13get_global_idj(i32)

; out[y] = n + y, by way of local memory
define spir_kernel void @rows(ptr addrspace(1) %out, ptr addrspace(3) %tmp, i8 %n) {
  %y = call spir_func i64 @_Z13get_global_idj(i32 1)
  %low = trunc i64 %y to i8
  %sum = add i8 %n, %low
  store volatile i8 %sum, ptr addrspace(3) %tmp
  %back = load volatile i8, ptr addrspace(3) %tmp
  %at = getelementptr i8, ptr addrspace(1) %out, i64 %y
  store i8 %back, ptr addrspace(1) %at
  ret void
}

; The array's tag goes to its data, and the low bits of the other buffer's address go there.
define spir_kernel void @indirect(ptr byval(%Array) align 8 %array, ptr addrspace(1) %other) {
  %tag = load i8, ptr %array
  %field = getelementptr %Array, ptr %array, i32 0, i32 1
  %data = load ptr addrspace(1), ptr %field, align 8
  store i8 %tag, ptr addrspace(1) %data
  %address = ptrtoint ptr addrspace(1) %other to i8
  %low = and i8 %address, 127
  store i8 %low, ptr addrspace(1) %other
  ret void
}

define spir_kernel void @poke(ptr addrspace(1) %out, i64 %offset) {
  %at = getelementptr i8, ptr addrspace(1) %out, i64 %offset
  store i8 0, ptr addrspace(1) %at
  ret void
}
`

func TestCPURuntimes(t *testing.T) {
	module := translate(t, kernel.Build{}).SPIRV
	launches := fakeLaunches("rows", "indirect", "poke", "poke")
	launches[0].Dims, launches[0].Global = 2, [3]int{1, 3, 1}
	launches[0].Args = append(launches[0].Args, kernel.Arg{Kind: kernel.ArgLocal, Size: 1}, kernel.Arg{Kind: kernel.ArgValue, Bytes: []byte{7}})
	array := kernel.Arg{Kind: kernel.ArgValue, Bytes: []byte{9, 15: 0}, Pointers: []kernel.Pointer{{At: 8, Buffer: 1, Offset: 2}}}
	launches[1].Args = []kernel.Arg{array, {Kind: kernel.ArgBuffer}}
	launches[1].Buffers = append(launches[1].Buffers, kernel.Buffer{Data: []byte{3, 3, 3}})
	launches[2].Args = append(launches[2].Args, kernel.Arg{Kind: kernel.ArgValue, Bytes: []byte{5, 7: 0}})
	launches[3].Args = append(launches[3].Args, kernel.Arg{Kind: kernel.ArgValue, Bytes: []byte{7: 0x40}})

	for _, runtime := range []string{"intel", "pocl"} {
		t.Run(runtime, func(t *testing.T) {
			tooltest.UseOpenCL(t, runtime)
			d := mustOpen(t, Options{Device: "opencl:" + runtime})
			if info := d.Info(); info.IGC != nil || info.IntelGPU || !info.Capabilities.IndirectPointers || !info.Capabilities.Double {
				t.Errorf("info is %+v", info)
			}
			expectResults(t, d, Program{SPIRV: module, SIMD: 16}, launches,
				Result{Buffers: [][]byte{{7, 8, 9, 1}}},
				Result{Buffers: [][]byte{{0, 1, 1, 1}, {3, 3, 9}}},
				Result{Buffers: [][]byte{{1, 1, 1, 1}}, GuardWrites: []GuardWrite{{0, 5, 0}}},
				Result{Failure: &Failure{DeviceFault, "SIGSEGV", "SIGSEGV"}})
			err := d.Dump(t.Context(), Program{SPIRV: module}, t.TempDir(), false)
			if failure, ok := errors.AsType[*Failure](err); !ok || failure.Kind != Unsupported {
				t.Errorf("Dump gave %v, want unsupported", err)
			}
		})
	}
}

func TestOpenRefusesWhatCannotWork(t *testing.T) {
	host := gputest.WithoutGPU(t)
	t.Setenv("OCL_ICD_VENDORS", t.TempDir())
	_, err := open(t.Context(), Options{Device: "opencl:cpu"}, host)
	expectPlainError(t, err, "no driver is registered")

	tooltest.UseOpenCL(t, "pocl")
	for options, want := range map[Options]string{
		{Device: "cuda"}:     `unknown device "cuda"`,
		{Device: "opencl:"}:  "unknown device",
		{Device: "emu"}:      "unknown device",
		{Device: "opencl"}:   "no Intel GPU",
		{Device: "opencl:7"}: "matches \"7\"\n  opencl:0  cpu-",
		{Device: "opencl:cpu", Toolchain: "bookworm"}: "does not compile with IGC",
	} {
		_, err := open(t.Context(), options, host)
		expectPlainError(t, err, want)
	}
}

func TestPick(t *testing.T) {
	devices := []driver.Device{
		{Index: 0, Name: "cpu-skylake-Intel(R) Xeon(R)", Platform: "Portable Computing Language", PlatformVersion: "PoCL 7.1", CPU: true},
		{Index: 1, Name: "Intel(R) Xeon(R)", Platform: "Intel(R) OpenCL", PlatformVendor: "Intel", VendorID: 0x8086, CPU: true},
		{Index: 2, Name: "Mesa Intel(R) Arc(tm) A770", Platform: "rusticl", PlatformVendor: "Mesa", VendorID: 0x8086, GPU: true},
		{Index: 3, Name: "Intel(R) Arc(TM) A770", Platform: "Intel(R) OpenCL Graphics", PlatformVendor: "Intel", VendorID: 0x8086, GPU: true},
	}
	for text, want := range map[string]int{"": 3, "gpu": 3, "cpu": 0, "1": 1, "770": 3, "PoCL": 0, "mesa": 2, "intel": 3, "4": -1, "radeon": -1} {
		got := -1
		if device := pick(devices, text); device != nil {
			got = device.Index
		}
		if got != want {
			t.Errorf("pick(%q) = %d, want %d", text, got, want)
		}
	}
	if got := pick(devices[:2], "intel"); got.Index != 1 {
		t.Errorf("without a GPU, intel picks %s", got)
	}
	if got := pick(devices[:3], ""); got != nil {
		t.Errorf("without Intel's driver, the default is %s", got)
	}
}

func TestAutoTakesTheEmulatorWhereThereIsNoGPU(t *testing.T) {
	host := gputest.WithoutGPU(t)
	t.Setenv("OCL_ICD_VENDORS", t.TempDir())
	for _, file := range []string{"etc/hostname", "dev/dxg"} { // the second makes it WSL
		gputest.Write(t, host, file, "")
		d := must.Get(open(t.Context(), Options{}, host))(t)
		if spec := d.Info().Spec; spec != "emu:bmg" {
			t.Errorf("with %s, auto is %s", file, spec)
		}
		d.Close()
	}
}
