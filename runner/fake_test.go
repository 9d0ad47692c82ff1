package runner

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/igcfuzz/igcfuzz/internal/dev/gputest"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/host/gpu"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner/internal/driver"
	"github.com/igcfuzz/igcfuzz/runner/internal/levelzero"
	"github.com/igcfuzz/igcfuzz/runner/internal/opencl"
)

// buildFakes compiles the fake drivers of testdata and an empty libigc, and returns their directory.
var buildFakes = sync.OnceValues(func() (string, error) {
	dir, err := process.TempDir("fake-driver")
	if err != nil {
		return "", err
	}
	for _, args := range [][]string{
		{"testdata/fake_opencl.c", "-ldl", "-o", filepath.Join(dir, "opencl.so")},
		{"testdata/fake_level_zero.c", "-ldl", "-o", filepath.Join(dir, "level-zero.so")},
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

// A fakeGPU is a host whose GPU is testdata/fake_gpu.h, with a driver for one API.
type fakeGPU struct {
	t    *testing.T
	host gpu.Host
	libs string
	api  *driver.API
}

// withEachAPI runs a test on a fake GPU behind each driver.
func withEachAPI(t *testing.T, test func(*testing.T, *fakeGPU)) {
	for _, api := range []*driver.API{opencl.API, levelzero.API} {
		t.Run(api.Name, func(t *testing.T) { test(t, newFakeGPU(t, api)) })
	}
}

func newFakeGPU(t *testing.T, api *driver.API) *fakeGPU {
	libs := must.Get(buildFakes())(t)
	g := &fakeGPU{t, gputest.WithGPU(t), libs, api}
	for _, other := range apis {
		t.Setenv(other.LoaderVariable, "absent.so")
	}
	t.Setenv(api.LoaderVariable, filepath.Join(libs, api.Name+".so"))
	t.Setenv("FAKE_IGC", filepath.Join(libs, "libigc.so.2.7.3"))
	t.Setenv("FAKE_GPU", g.host.Root)
	t.Setenv("NEO_CACHE_PERSISTENT", "1") // the fake builds nothing unless we override this
	return g
}

// either returns the text that goes with the GPU's API.
func (g *fakeGPU) either(openCL, levelZero string) string {
	if g.api == opencl.API {
		return openCL
	}
	return levelZero
}

// set changes the state of the fake hardware.
func (g *fakeGPU) set(state string) { gputest.Write(g.t, g.host, state, ".") }

func (g *fakeGPU) open() *supervisor {
	g.t.Helper()
	device := must.Get(open(g.t.Context(), Options{}, g.host))(g.t)
	g.t.Cleanup(func() { device.Close() })
	d := device.(*supervisor)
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
	} else if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(Result{}, "SubGroupSize")); diff != "" {
		t.Errorf("results differ (-want +got):\n%s", diff)
	}
}

// expectPlainError checks that err has the texts and could not be taken for a finding.
func expectPlainError(t *testing.T, err error, texts ...string) {
	t.Helper()
	if errors.As(err, new(*Failure)) || errors.As(err, new(*process.Failure)) || err == nil {
		t.Fatalf("got %#v, want a plain error", err)
	}
	must.Contain(t, err.Error(), texts...)
}
