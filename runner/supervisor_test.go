package runner

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/dev/gputest"
	"github.com/igcfuzz/igcfuzz/internal/dev/processtest"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner/internal/opencl"
)

func TestDriversBuildMoreThanTheyAdvertise(t *testing.T) {
	withEachAPI(t, func(t *testing.T, g *fakeGPU) {
		g.set("reads_more")
		d := g.open()
		if got := d.Info().Capabilities.MaxSPIRVVersion; got != "1.6" {
			t.Errorf("the device takes SPIR-V %s", got)
		}
		expectResults(t, d, fakeProgram("", 4), fakeLaunches("ask"), askResult)
	})
}

func TestBuildFailures(t *testing.T) {
	withEachAPI(t, func(t *testing.T, g *fakeGPU) {
		d := g.open()
		simd8 := fakeProgram("", 0)
		simd8.SIMD = 8
		importing := fakeProgram("log:error: undefined reference to `func'", 0)
		importing.SPIRV = append(importing.SPIRV, "\x05\x00\x04\x00\x01\x00\x00\x00func\x00\x00\x00\x00"...) // OpName %1 "func"
		for _, test := range []struct {
			program Program
			want    Failure
		}{
			{fakeProgram("crash", 0), Failure{CompilerCrash, "SIGSEGV", ""}},
			{fakeProgram("log:IGC: Internal Compiler Error: Floating point exception", 0),
				Failure{CompilerCrash, "SIGFPE", "IGC: Internal Compiler Error: Floating point exception"}},
			{fakeProgram("exit_on_all", 0), Failure{Unsupported, "", "SPIR-V 1.0 with these capabilities, extensions and options (exit status 1)"}},
			{fakeProgram("exit", 0), Failure{CompilerError, "", "LLVM ERROR: no way"}},
			{fakeProgram("log:error: in kernel 'k': no luck", 0), Failure{CompilerError, "", "no luck"}},
			{fakeProgram("log:", 0), Failure{CompilerError, "", g.either("clBuildProgram: CL_BUILD_PROGRAM_FAILURE", "zeModuleCreate: ZE_RESULT_ERROR_MODULE_BUILD_FAILURE")}},
			{importing, Failure{Unsupported, "", "undefined reference to `func'"}},
			{fakeProgram(importing.Options, 0), Failure{CompilerError, "", "undefined reference to `func'"}}, // IGC made that call itself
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
	})
}

func TestRefusedOptionsAreUnsupported(t *testing.T) {
	_, err := newFakeGPU(t, opencl.API).open().Run(t.Context(), fakeProgram("unknown", 0), nil)
	if got, ok := errors.AsType[*Failure](err); !ok || got.Kind != Unsupported {
		t.Errorf("got %v", err)
	}
}

func TestInnocentProgramsAreNotBlamed(t *testing.T) {
	withEachAPI(t, func(t *testing.T, g *fakeGPU) {
		d := g.open()
		for range 2 { // the first build damages its process, and the second crashes in it
			expectResults(t, d, fakeProgram("damage", 0), fakeLaunches("ask"), askResult)
		}
		expectResults(t, d, fakeProgram("", 0), fakeLaunches("ask"), askResult)

		g.set("resets") // as by another process's hang
		expectResults(t, d, fakeProgram("", 0), fakeLaunches("ask"), askResult)

		_, err := d.Run(t.Context(), fakeProgram("killed", 0), nil)
		expectPlainError(t, err, "SIGKILL")
	})
}

func TestLaunchesGoOnAfterAFault(t *testing.T) {
	withEachAPI(t, func(t *testing.T, g *fakeGPU) {
		d := g.open()
		d.launchTimeout, d.watchdogTime = 500*time.Millisecond, 0
		expectResults(t, d, fakeProgram("", 0),
			fakeLaunches("page_fault", "ask", "reset", "spin", "bad_event", "too_big", "stray"),
			Result{Failure: &Failure{DeviceFault, "SIGABRT", "page fault on the GPU"}},
			askResult,
			Result{Failure: &Failure{Timeout, "", "the GPU hung: " + g.either("clFinish: CL_OUT_OF_RESOURCES", "zeCommandQueueSynchronize: ZE_RESULT_ERROR_DEVICE_LOST")}},
			Result{Failure: &Failure{Timeout, "", "the kernel did not finish"}},
			Result{Failure: &Failure{DeviceFault, "", g.either("the kernel's event: CL_INVALID_OPERATION", "zeCommandQueueSynchronize: ZE_RESULT_ERROR_UNKNOWN")}},
			Result{Failure: &Failure{Unsupported, "", "the driver refuses the launch: " +
				g.either("clEnqueueNDRangeKernel: CL_OUT_OF_RESOURCES", "zeCommandListAppendLaunchKernel: ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY")}},
			Result{Buffers: [][]byte{{1, 1, 1, 1}}, GuardWrites: []GuardWrite{{0, -1, 0}, {0, 4, 0xff}}})
	})
}

func TestAContextLostAtOnceIsAFaultUnlessOnI915(t *testing.T) {
	withEachAPI(t, func(t *testing.T, g *fakeGPU) {
		d := g.open()
		d.watchdogTime = time.Hour
		for _, want := range []FailureKind{DeviceFault, Timeout} {
			results, err := d.Run(t.Context(), fakeProgram("", 0), fakeLaunches("reset"))
			if err != nil || results[0].Failure.Kind != want {
				t.Errorf("on %s: got %+v, %v; want %s", d.gpu.KernelDriver, results, err, want)
			}
			d.gpu.KernelDriver = "i915"
		}
	})
}

func TestWedgedGPUEndsTheRun(t *testing.T) {
	withEachAPI(t, func(t *testing.T, g *fakeGPU) {
		d := g.open()
		for _, name := range []string{"wedge", "ask"} {
			_, err := d.Run(t.Context(), fakeProgram("", 0), fakeLaunches(name))
			expectPlainError(t, err, "is wedged after a", "in kernel wedge")
		}
	})
}

func TestLaunchesPastTheLimitsAreUnsupported(t *testing.T) {
	withEachAPI(t, func(t *testing.T, g *fakeGPU) {
		launches := fakeLaunches("ask", "ask", "ask")
		launches[0].Global, launches[0].Local = [3]int{512, 1, 1}, [3]int{512, 1, 1}
		launches[1].Args = append(launches[1].Args, kernel.Arg{Kind: kernel.ArgLocal, Size: 65537})
		launches[2].Args = append(launches[2].Args, kernel.Arg{Kind: kernel.ArgValue, Bytes: make([]byte, 2048)})
		unsupported := func(message string) Result { return Result{Failure: &Failure{Kind: Unsupported, Message: message}} }
		expectResults(t, g.open(), fakeProgram("", 0), launches,
			unsupported("the kernel needs 512 work-items in a group, and the device allows 256"),
			unsupported("the kernel needs 65537 bytes of local memory, and the device allows 65536"),
			unsupported("the kernel needs 2056 bytes of arguments, and the device allows 2048"))
	})
}

func TestPointersInArguments(t *testing.T) {
	withEachAPI(t, func(t *testing.T, g *fakeGPU) {
		launches := fakeLaunches("ask")
		launches[0].Args[0] = kernel.Arg{Kind: kernel.ArgValue, Bytes: make([]byte, 16), Pointers: []kernel.Pointer{{At: 8, Offset: 4}}}
		launches[0].Buffers[0].Data = make([]byte, 8)
		expectResults(t, g.open(), fakeProgram("", 0), launches, Result{Buffers: [][]byte{{0, 0, 0, 0, 4, 3, 2, 1}}})
		if g.api == opencl.API {
			g.set("no_svm")
			expectResults(t, g.open(), fakeProgram("", 0), launches,
				Result{Failure: &Failure{Kind: Unsupported, Message: "pointers inside an argument need USM or SVM, and the device has neither"}})
		}
	})
}

func TestForcedSIMDReachesIGC(t *testing.T) {
	withEachAPI(t, func(t *testing.T, g *fakeGPU) {
		t.Setenv("IGC_ForceOCLSIMDWidth", "8") // the user's own setting must not
		d := g.open()
		for _, width := range []int{16, 0, 32, 16} {
			program := fakeProgram("", 0)
			program.SIMD = width
			expectResults(t, d, program, fakeLaunches("simd"), Result{Buffers: [][]byte{{byte(width), 1, 1, 1}}})
		}
	})
}

func TestSwitchesReachIGCAndStayWithTheirProgram(t *testing.T) {
	d := newFakeGPU(t, opencl.API).open()
	for options, want := range map[string]byte{"-igc_opts 'A=1, ForceOCLSIMDWidth=32'": 32, "": 0} {
		expectResults(t, d, fakeProgram(options, 0), fakeLaunches("simd"), Result{Buffers: [][]byte{{want, 1, 1, 1}}})
	}
}

func TestFreshProgramsGetANewProcess(t *testing.T) {
	withEachAPI(t, func(t *testing.T, g *fakeGPU) {
		g.set("reads_more")
		d := g.open()
		program := fakeProgram("", 0)
		program.Fresh = true
		g.set("resetting") // the first attempt to start one fails
		expectResults(t, d, program, fakeLaunches("ask"), askResult)
		if len(d.pool.idle) != 2 || d.pool.idle[0].builds != 0 {
			t.Error("the worker that Open left was used")
		}
	})
}

func TestDumpsSurviveACrash(t *testing.T) {
	withEachAPI(t, func(t *testing.T, g *fakeGPU) {
		d := g.open()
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
	})
}

// Two devices share nothing but the lock file, as two processes would. Each build waits for the other.
func TestBuildsOverlapAndLaunchesDoNot(t *testing.T) {
	withEachAPI(t, func(t *testing.T, g *fakeGPU) {
		first := g.open()
		for _, second := range []*supervisor{first, g.open()} {
			gputest.Remove(t, g.host, "met")
			launches := fakeLaunches(slices.Repeat([]string{"alone"}, 10)...)
			var runs sync.WaitGroup
			for _, d := range []*supervisor{first, second} {
				runs.Go(func() {
					expectResults(t, d, fakeProgram("meet", 0), launches,
						slices.Repeat([]Result{{Buffers: [][]byte{bytes.Repeat([]byte{1}, 4)}}}, len(launches))...)
				})
			}
			runs.Wait()
		}
	})
}

func TestGPUWithoutARenderNodeIsLockedInTmp(t *testing.T) {
	withEachAPI(t, func(t *testing.T, g *fakeGPU) {
		gputest.Remove(t, g.host, gputest.RenderNode)
		g.set("tmp/other")
		g.open()
		if _, err := os.Stat(filepath.Join(g.host.Root, "tmp/igcfuzz-gpu0000:03:00.0.lock")); err != nil {
			t.Error(err)
		}
	})
}

func TestCancellationIsNoFinding(t *testing.T) {
	withEachAPI(t, func(t *testing.T, g *fakeGPU) {
		d := g.open()
		ctx, cancel := context.WithCancel(t.Context())
		errs := make(chan error)
		for range 2 { // one spins, and the other waits for the lock
			go func() {
				_, err := d.Run(ctx, fakeProgram("meet", 0), fakeLaunches("spin"))
				errs <- err
			}()
		}
		processtest.Eventually(t, "a kernel spins", func() bool {
			_, err := os.Stat(filepath.Join(g.host.Root, "spinning"))
			return err == nil
		})
		cancel()
		for range 2 {
			if err := <-errs; !errors.Is(err, context.Canceled) {
				t.Errorf("got %v, want the context's error", err)
			}
		}
		expectResults(t, d, fakeProgram("", 0), fakeLaunches("ask"), askResult)
	})
}

func TestAnotherIGCUnderTheDriver(t *testing.T) {
	withEachAPI(t, func(t *testing.T, g *fakeGPU) {
		for library, want := range map[string]string{
			"libigc.so.2.9.0": "",
			"libigc.so.1.0.9": "the driver wants another libigc",
			"libigc.so.2.0.0": "does not load",
		} {
			g.set("reads_more")
			d := g.open()
			d.pool.take(Program{}).Close()
			d.setup.IGC = filepath.Join(g.libs, library)
			err := d.start(t.Context(), "mine")
			if want != "" {
				expectPlainError(t, err, "toolchain mine does not work with this host's driver", want, "--device emu:bmg")
			} else if igc := d.Info().IGC; err != nil || igc.Toolchain != "mine" || igc.Version != "2.9.0" {
				t.Errorf("got %+v, %v", igc, err)
			}
		}
	})
}
