// Package driver holds what the OpenCL and Level Zero devices share. Drivers crash and hang, so each
// is loaded only in a worker process, which makes one step for each request.
package driver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"fmt"
	"os"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/internal/host/unwind"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// An API is one way of calling a driver.
type API struct {
	Name           string // as --device and --driver spell it
	Title          string // for people
	Loader         string // the library that finds the drivers
	LoaderVariable string // names another loader
	LoaderPackage  string // the Debian and Ubuntu packages of the loader and of Intel's driver
	DriverPackage  string

	// Only returns the variables that make the loader take this one driver, and check the calls to it.
	Only func(library string) []string
}

// ServeIfWorker never returns in one of the API's worker processes. Call it from an init function.
func (api *API) ServeIfWorker(s Session) {
	process.ServeIfWorker(api.Name, (&server{Session: s}).serve)
}

// A Setup says what a worker loads.
type Setup struct {
	API       *API
	Installed *toolchain.Driver // a toolchain's driver to take in place of the host's, or nil
	IGC       string            // the path of a libigc to offer to Intel's driver, or ""
	Env       []string
	Dir       string // for temporary files
	Traced    bool   // as in a process.Command
}

func (s Setup) loader() string {
	if s.Installed != nil {
		return s.Installed.Loader
	}
	return cmp.Or(os.Getenv(s.API.LoaderVariable), s.API.Loader)
}

// A Worker is a process that has one device open. Its methods return a *process.Failure if the
// process dies or hangs. It serves one goroutine at a time.
type Worker struct {
	process  *process.Worker
	hasProbe bool
}

// startTimeout limits the steps that involve no kernel.
const startTimeout = 2 * time.Minute

func (s Setup) start() (*Worker, error) {
	env := []string{
		"NEO_CACHE_PERSISTENT=0",
		"cl_cache_dir=/dev/null/none", // Intel's drivers before 2023 cache if this directory exists
		"l0_cache_dir=/dev/null/none",
		"POCL_KERNEL_CACHE=0",
		"POCL_CACHE_DIR=" + s.Dir,
		"GODEBUG=asyncpreemptoff=1", // Go's preemption signal would interrupt the driver's system calls
	}
	options := process.WorkerOptions{Env: append(env, s.Env...)}
	if s.Installed != nil {
		options = s.Installed.WorkerOptions(append(options.Env, s.API.Only(s.Installed.Library)...), s.Dir)
	}
	options.Traced = s.Traced
	process, err := process.StartWorker(s.API.Name, options)
	return &Worker{process: process}, err
}

func (w *Worker) call(ctx context.Context, in *request, timeout time.Duration) (response, error) {
	var out response
	message, err := w.process.Call(ctx, encode(in), timeout)
	if err != nil {
		return out, err
	}
	if err := gob.NewDecoder(bytes.NewReader(message)).Decode(&out); err != nil {
		return out, fmt.Errorf("reading the driver worker's answer: %w", err)
	}
	return out, out.err()
}

// List returns the devices of all drivers. If there is no loader, the error is a *LoaderError.
func (s Setup) List(ctx context.Context) ([]Device, error) {
	w, err := s.start()
	if err != nil {
		return nil, err
	}
	defer w.Close()
	out, err := w.call(ctx, &request{Step: stepList, Loader: s.loader()}, startTimeout)
	return out.Devices, err
}

// Open starts a worker on a device that List returned.
func (s Setup) Open(ctx context.Context, device *Device) (*Worker, error) {
	w, err := s.start()
	if err != nil {
		return nil, err
	}
	if _, err := w.call(ctx, &request{Step: stepOpen, Device: *device, Loader: s.loader(), IGC: s.IGC}, startTimeout); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// Build builds a SPIR-V module in place of the last. If the driver refuses it, the error is a *CallError.
func (w *Worker) Build(ctx context.Context, spirv []byte, options string, timeout time.Duration) error {
	return w.build(ctx, testSlot, spirv, options, timeout)
}

func (w *Worker) build(ctx context.Context, slot slot, spirv []byte, options string, timeout time.Duration) error {
	_, err := w.call(ctx, &request{Step: stepBuild, Slot: slot, SPIRV: spirv, Options: options}, timeout)
	return err
}

// Binary returns the last module built, as the driver would load it again.
func (w *Worker) Binary(ctx context.Context) ([]byte, error) {
	out, err := w.call(ctx, &request{Step: stepBinary, Slot: testSlot}, startTimeout)
	return out.Binary, err
}

// Launch runs a kernel of the last module built. Errors include *CallError and *LimitError.
func (w *Worker) Launch(ctx context.Context, launch *kernel.Launch, timeout time.Duration) (Output, error) {
	return w.launch(ctx, testSlot, launch, timeout)
}

func (w *Worker) launch(ctx context.Context, slot slot, launch *kernel.Launch, timeout time.Duration) (Output, error) {
	out, err := w.call(ctx, &request{Step: stepLaunch, Slot: slot, Launch: *launch}, timeout)
	return out.Output, err
}

// LoadedIGCs returns the path of each libigc in the worker, lowest version first. There is at
// least one, or an error.
func (w *Worker) LoadedIGCs(ctx context.Context) ([]string, error) {
	out, err := w.call(ctx, &request{Step: stepFindIGCs}, startTimeout)
	return out.IGCs, err
}

// CrashStack returns the stack at the first fault in a traced worker.
func (w *Worker) CrashStack() []unwind.Frame { return w.process.CrashStack() }

// Close ends the process.
func (w *Worker) Close() { w.process.Close() }
