package runner

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/igcfuzz/igcfuzz/internal/gpuhost"
	"github.com/igcfuzz/igcfuzz/internal/gpuhost/gpuhosttest"
	"github.com/igcfuzz/igcfuzz/internal/toolchain"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner/internal/opencl"
)

// buildFakes compiles testdata/fake_driver.c and an empty libigc, and returns their directory.
var buildFakes = sync.OnceValues(func() (string, error) {
	dir, err := toolchain.TempDir("fake-driver")
	if err != nil {
		return "", err
	}
	for _, args := range [][]string{
		{"testdata/fake_driver.c", "-ldl", "-o", filepath.Join(dir, "driver.so")},
		{"-xc", os.DevNull, "-Wl,-soname,libigc.so.2", "-o", filepath.Join(dir, "libigc.so.2.7.3")},
		{"-xc", os.DevNull, "-Wl,-soname,libigc.so.2", "-o", filepath.Join(dir, "libigc.so.2.9.0")},
		{"-xc", os.DevNull, "-Wl,-soname,libigc.so.1", "-o", filepath.Join(dir, "libigc.so.1.0.9")},
	} {
		if output, err := exec.Command("cc", append([]string{"-shared", "-fPIC"}, args...)...).CombinedOutput(); err != nil {
			return "", fmt.Errorf("cc: %w; `make setup` installs what the tests need\n%s", err, output)
		}
	}
	return dir, nil
})

// A fakeGPU is a host whose GPU is testdata/fake_driver.c.
type fakeGPU struct {
	t    *testing.T
	host gpuhost.Host
	libs string
}

func newFakeGPU(t *testing.T) *fakeGPU {
	libs, err := buildFakes()
	if err != nil {
		t.Fatal(err)
	}
	g := &fakeGPU{t, gpuhosttest.WithGPU(t), libs}
	t.Setenv(opencl.LoaderVariable, filepath.Join(libs, "driver.so"))
	t.Setenv("FAKE_IGC", filepath.Join(libs, "libigc.so.2.7.3"))
	t.Setenv("FAKE_GPU", g.host.Root)
	t.Setenv("NEO_CACHE_PERSISTENT", "1") // the fake builds nothing unless we override this
	return g
}

// set changes the state of the fake hardware.
func (g *fakeGPU) set(state string) { gpuhosttest.Write(g.t, g.host, state, ".") }

func (g *fakeGPU) open() *clDevice {
	g.t.Helper()
	device, err := open(g.t.Context(), Options{}, g.host)
	if err != nil {
		g.t.Fatal(err)
	}
	g.t.Cleanup(func() { device.Close() })
	d := device.(*clDevice)
	d.resetTime = 0
	return d
}

// fakeProgram returns the start of a SPIR-V module, which is all that is read of it.
func fakeProgram(options string, minorVersion uint32, capabilities ...uint32) Program {
	words := []uint32{0x07230203, 1<<16 | minorVersion<<8, 0, 1, 0}
	for _, capability := range capabilities {
		words = append(words, 2<<16|17, capability)
	}
	module, _ := binary.Append(nil, binary.LittleEndian, words)
	return Program{SPIRV: module, Options: options}
}

func fakeLaunches(names ...string) []kernel.Launch {
	var launches []kernel.Launch
	for _, name := range names {
		launches = append(launches, kernel.Launch{
			Kernel: name, Dims: 1, Global: [3]int{1, 1, 1}, Local: [3]int{1, 1, 1},
			Args:    []kernel.Arg{{Kind: kernel.ArgBuffer}},
			Buffers: []kernel.Buffer{{Data: []byte{1, 1, 1, 1}}},
		})
	}
	return launches
}

var askResult = Result{Buffers: [][]byte{{5, 4, 3, 2}}}

func expectResults(t *testing.T, d Device, program Program, launches []kernel.Launch, want ...Result) {
	t.Helper()
	got, err := d.Run(t.Context(), program, launches)
	if err != nil {
		t.Error(err)
	} else if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("results differ (-want +got):\n%s", diff)
	}
}

// expectPlainError checks that err has the texts and could not be taken for a finding.
func expectPlainError(t *testing.T, err error, texts ...string) {
	t.Helper()
	if errors.As(err, new(*Failure)) || errors.As(err, new(*toolchain.Failure)) || err == nil {
		t.Fatalf("got %#v, want a plain error", err)
	}
	for _, text := range texts {
		if !strings.Contains(err.Error(), text) {
			t.Errorf("%q lacks %q", err, text)
		}
	}
}

func TestAutoTakesTheGPU(t *testing.T) {
	got := newFakeGPU(t).open().Info()
	if got.IGC == nil || len(got.IGC.LibraryHash) != 64 {
		t.Fatalf("IGC is %+v", got.IGC)
	}
	want := Info{
		Spec: "opencl", Name: "Fake Xe (Fake Graphics)", IntelGPU: true, Target: "bmg", Driver: "25.1",
		IGC: &Compiler{"system", "2.7.3", "unknown", "unknown", got.IGC.LibraryHash},
		Capabilities: Capabilities{
			Half: true, GenericPointers: true, IndirectPointers: true, MaxSPIRVVersion: "1.3",
			MaxGroupSize: 512, LocalMemory: 65536, SIMDWidths: []int{16, 32},
		},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAutoNamesWhyTheGPUIsUnusable(t *testing.T) {
	for _, test := range []struct{ remove, want string }{
		{gpuhosttest.DeviceDir + "/driver", "no kernel driver is bound to the Intel GPU 8086:e20b at 0000:03:00.0"},
		{gpuhosttest.DeviceDir + "/drm", "no render node"},
		{gpuhosttest.RenderNode, "renderD128 does not exist"},
		{gpuhosttest.ICDFile, "apt install intel-opencl-icd"},
		{gpuhosttest.Library, "libigdrcl.so, which does not exist"},
		{"nothing", "lists no device"},
	} {
		g := newFakeGPU(t)
		g.set("unplugged")
		gpuhosttest.Remove(t, g.host, test.remove)
		_, err := open(t.Context(), Options{Device: "auto"}, g.host)
		expectPlainError(t, err, test.want, "--device emu:bmg")
	}
	for state, want := range map[string]string{"wrong": "wrote 10203040", "wedged": "known-good kernel fails", "no_spirv": "takes no SPIR-V"} {
		g := newFakeGPU(t)
		g.set(state)
		_, err := open(t.Context(), Options{}, g.host)
		expectPlainError(t, err, want)
	}
}

func TestMissingLoaderIsNamed(t *testing.T) {
	g := newFakeGPU(t)
	t.Setenv(opencl.LoaderVariable, "libOpenCL.so.absent")
	for _, device := range []string{"auto", "opencl", "opencl:cpu"} {
		_, err := open(t.Context(), Options{Device: device}, g.host)
		expectPlainError(t, err, "intel.icd", "ocl-icd-libopencl1")
	}
}

func TestBuildFailures(t *testing.T) {
	d := newFakeGPU(t).open()
	simd8 := fakeProgram("", 0)
	simd8.SIMD = 8
	for _, test := range []struct {
		program Program
		want    Failure
	}{
		{fakeProgram("crash", 0), Failure{CompilerCrash, "SIGSEGV", "SIGSEGV"}},
		{fakeProgram("log:IGC: Internal Compiler Error: Floating point exception", 0),
			Failure{CompilerCrash, "SIGFPE", "IGC: Internal Compiler Error: Floating point exception"}},
		{fakeProgram("log:error: in kernel 'k': no luck", 0), Failure{CompilerError, "", "no luck"}},
		{fakeProgram("log:", 0), Failure{CompilerError, "", "clBuildProgram: CL_BUILD_PROGRAM_FAILURE"}},
		{fakeProgram("log:error: undefined reference to `f'", 0), Failure{Unsupported, "", "undefined reference to `f'"}},
		{fakeProgram("unknown", 0), Failure{Unsupported, "", "the driver does not take these build options"}},
		{fakeProgram("", 4), Failure{Unsupported, "", "the device lacks SPIR-V 1.4 (it takes up to 1.3)"}},
		{fakeProgram("", 0, 9, 38, 10), Failure{Unsupported, "", "the device lacks double (cl_khr_fp64)"}},
		{simd8, Failure{Unsupported, "", "the device lacks SIMD width 8"}},
	} {
		_, err := d.Run(t.Context(), test.program, fakeLaunches("ask"))
		if got, ok := errors.AsType[*Failure](err); !ok || *got != test.want {
			t.Errorf("options %q: got %#v, want %#v", test.program.Options, err, test.want)
		}
		expectResults(t, d, fakeProgram("", 3, 9, 38), fakeLaunches("ask"), askResult)
	}
	hang := fakeProgram("hang", 0)
	hang.BuildTimeout = 200 * time.Millisecond
	_, err := d.Run(t.Context(), hang, nil)
	if got, ok := errors.AsType[*Failure](err); !ok || got.Kind != Timeout {
		t.Errorf("a build that hangs gave %v", err)
	}
}

func TestInnocentProgramsAreNotBlamed(t *testing.T) {
	g := newFakeGPU(t)
	d := g.open()
	expectResults(t, d, fakeProgram("damage", 0), fakeLaunches("ask"), askResult)
	expectResults(t, d, fakeProgram("", 0), fakeLaunches("ask"), askResult)

	g.set("resets") // as by another process's hang
	expectResults(t, d, fakeProgram("", 0), fakeLaunches("ask"), askResult)

	_, err := d.Run(t.Context(), fakeProgram("killed", 0), nil)
	expectPlainError(t, err, "SIGKILL")
}

func TestLaunchesGoOnAfterAFault(t *testing.T) {
	d := newFakeGPU(t).open()
	d.launchTimeout = 500 * time.Millisecond
	expectResults(t, d, fakeProgram("", 0),
		fakeLaunches("page_fault", "ask", "reset", "spin", "bad_event", "too_big", "stray"),
		Result{Failure: &Failure{DeviceFault, "SIGABRT", "page fault on the GPU"}},
		askResult,
		Result{Failure: &Failure{Timeout, "", "the GPU hung: clFinish: CL_OUT_OF_RESOURCES"}},
		Result{Failure: &Failure{Timeout, "", "the kernel did not finish"}},
		Result{Failure: &Failure{DeviceFault, "", "the kernel's event: CL_INVALID_OPERATION"}},
		Result{Failure: &Failure{Unsupported, "", "the driver refuses the launch: clEnqueueNDRangeKernel: CL_OUT_OF_RESOURCES"}},
		Result{Buffers: [][]byte{{1, 1, 1, 1}}, GuardWrites: []GuardWrite{{0, -1, 0}, {0, 4, 0xff}}})
}

func TestWedgedGPUEndsTheRun(t *testing.T) {
	d := newFakeGPU(t).open()
	for _, name := range []string{"wedge", "ask"} {
		_, err := d.Run(t.Context(), fakeProgram("", 0), fakeLaunches(name))
		expectPlainError(t, err, "is wedged after a timeout in kernel wedge")
	}
}

func TestLaunchesPastTheLimitsAreUnsupported(t *testing.T) {
	g := newFakeGPU(t)
	g.set("no_svm")
	launches := fakeLaunches("ask", "ask", "ask", "ask")
	launches[0].Global, launches[0].Local = [3]int{512, 1, 1}, [3]int{512, 1, 1}
	launches[1].Args = append(launches[1].Args, kernel.Arg{Kind: kernel.ArgLocal, Size: 65537})
	launches[2].Args = append(launches[2].Args, kernel.Arg{Kind: kernel.ArgValue, Bytes: make([]byte, 2048)})
	launches[3].Args[0] = kernel.Arg{Kind: kernel.ArgValue, Bytes: make([]byte, 16), Pointers: []kernel.Pointer{{At: 8}}}
	unsupported := func(message string) Result { return Result{Failure: &Failure{Kind: Unsupported, Message: message}} }
	expectResults(t, g.open(), fakeProgram("", 0), launches,
		unsupported("the kernel needs 512 work-items in a group, and the device allows 256"),
		unsupported("the kernel needs 65537 bytes of local memory, and the device allows 65536"),
		unsupported("the kernel needs 2056 bytes of arguments, and the device allows 2048"),
		unsupported("pointers inside an argument need USM or SVM, and the device has neither"))
}

func TestPointersInArgumentsThroughSVM(t *testing.T) {
	launches := fakeLaunches("ask")
	launches[0].Args[0] = kernel.Arg{Kind: kernel.ArgValue, Bytes: make([]byte, 16), Pointers: []kernel.Pointer{{At: 8, Offset: 4}}}
	launches[0].Buffers[0].Data = make([]byte, 8)
	expectResults(t, newFakeGPU(t).open(), fakeProgram("", 0), launches, Result{Buffers: [][]byte{{0, 0, 0, 0, 4, 3, 2, 1}}})
}

func TestForcedSIMDReachesIGC(t *testing.T) {
	t.Setenv("IGC_ForceOCLSIMDWidth", "8") // the user's own setting must not
	d := newFakeGPU(t).open()
	for _, width := range []int{16, 0, 32, 16} {
		program := fakeProgram("", 0)
		program.SIMD = width
		expectResults(t, d, program, fakeLaunches("simd"), Result{Buffers: [][]byte{{byte(width), 1, 1, 1}}})
	}
}

func TestFreshProgramsGetANewProcess(t *testing.T) {
	g := newFakeGPU(t)
	d := g.open()
	program := fakeProgram("", 0)
	program.Fresh = true
	g.set("resetting") // the first attempt to start one fails
	expectResults(t, d, program, fakeLaunches("ask"), askResult)
	if len(d.pool.idle) != 2 || d.pool.idle[0].builds != 0 {
		t.Error("the worker that Open left was used")
	}
}

func TestDumpsSurviveACrash(t *testing.T) {
	d := newFakeGPU(t).open()
	for everyPass, want := range map[bool]int{false: 1, true: 2} {
		dir := filepath.Join(t.TempDir(), "dumps")
		err := d.Dump(t.Context(), fakeProgram("crash", 0), dir, everyPass)
		if got, ok := errors.AsType[*Failure](err); !ok || got.Kind != CompilerCrash {
			t.Errorf("got %v, want a crash", err)
		}
		if files, _ := os.ReadDir(dir); len(files) != want {
			t.Errorf("everyPass %v left %v", everyPass, files)
		}
	}
}

// Two devices share nothing but the lock file, as two processes would. Each build waits for the other.
func TestBuildsOverlapAndLaunchesDoNot(t *testing.T) {
	g := newFakeGPU(t)
	first := g.open()
	for _, second := range []*clDevice{first, g.open()} {
		gpuhosttest.Remove(t, g.host, "met")
		launches := fakeLaunches(slices.Repeat([]string{"alone"}, 10)...)
		var runs sync.WaitGroup
		for _, d := range []*clDevice{first, second} {
			runs.Go(func() {
				expectResults(t, d, fakeProgram("meet", 0), launches,
					slices.Repeat([]Result{{Buffers: [][]byte{bytes.Repeat([]byte{1}, 4)}}}, len(launches))...)
			})
		}
		runs.Wait()
	}
}

func TestGPUWithoutARenderNodeIsLockedInTmp(t *testing.T) {
	g := newFakeGPU(t)
	gpuhosttest.Remove(t, g.host, gpuhosttest.RenderNode)
	g.set("tmp/other")
	g.open()
	if _, err := os.Stat(filepath.Join(g.host.Root, "tmp/igcfuzz-gpu0000:03:00.0.lock")); err != nil {
		t.Error(err)
	}
}

func TestCancellationIsNoFinding(t *testing.T) {
	g := newFakeGPU(t)
	d := g.open()
	ctx, cancel := context.WithCancel(t.Context())
	errs := make(chan error)
	for range 2 { // one spins, and the other waits for the lock
		go func() {
			_, err := d.Run(ctx, fakeProgram("meet", 0), fakeLaunches("spin"))
			errs <- err
		}()
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if _, err := os.Stat(filepath.Join(g.host.Root, "spinning")); err == nil {
			break
		}
	}
	cancel()
	for range 2 {
		if err := <-errs; !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want the context's error", err)
		}
	}
	expectResults(t, d, fakeProgram("", 0), fakeLaunches("ask"), askResult)
}

func TestAnotherIGCUnderTheDriver(t *testing.T) {
	g := newFakeGPU(t)
	for library, want := range map[string]string{
		"libigc.so.2.9.0": "",
		"libigc.so.1.0.9": "the driver wants another libigc",
		"libigc.so.2.0.0": "does not load",
	} {
		d := g.open()
		d.pool.take(Program{}).Close()
		d.igcLibrary = filepath.Join(g.libs, library)
		err := d.start(t.Context(), "mine")
		if want != "" {
			expectPlainError(t, err, "toolchain mine does not work with this host's driver", want, "--device emu:bmg")
		} else if igc := d.Info().IGC; err != nil || igc.Toolchain != "mine" || igc.Version != "2.9.0" {
			t.Errorf("got %+v, %v", igc, err)
		}
	}
}
