// Package opencl drives an OpenCL driver through the ICD loader. Drivers crash and hang, so each
// is loaded only in a worker process, which makes one step per request.
package opencl

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/toolchain"
	"github.com/igcfuzz/igcfuzz/kernel"
)

const workerKind = "opencl"

func init() { toolchain.ServeIfWorker(workerKind, new(session).serve) }

// A slot is a place where a worker keeps a built program.
type slot int

const (
	probeSlot slot = iota // for the kernel that shows whether the device works
	testSlot
	numSlots
)

type step int

const (
	stepList step = iota
	stepOpen
	stepBuild
	stepLaunch
	stepFindIGCs
)

type request struct {
	Step    step
	Device  Device
	IGC     string
	Slot    slot
	SPIRV   []byte
	Options string
	Launch  kernel.Launch
}

type response struct {
	Devices []Device
	Output  Output
	IGCs    []string

	// At most one of these is set.
	CallError   *CallError
	LimitError  *LimitError
	LoaderError *LoaderError
	OtherError  string
}

func (r *response) setError(err error) {
	if err != nil && !errors.As(err, &r.CallError) && !errors.As(err, &r.LimitError) && !errors.As(err, &r.LoaderError) {
		r.OtherError = err.Error()
	}
}

func (r *response) err() error {
	switch {
	case r.CallError != nil:
		return r.CallError
	case r.LimitError != nil:
		return r.LimitError
	case r.LoaderError != nil:
		return r.LoaderError
	case r.OtherError != "":
		return errors.New(r.OtherError)
	}
	return nil
}

func encode(message any) []byte {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(message); err != nil {
		panic(err) // both message types are plain data
	}
	return data.Bytes()
}

func (s *session) serve(message []byte) []byte {
	var in request
	var out response
	err := gob.NewDecoder(bytes.NewReader(message)).Decode(&in)
	if err == nil {
		err = s.do(&in, &out)
	}
	out.setError(err)
	return encode(&out)
}

func (s *session) do(in *request, out *response) (err error) {
	switch in.Step {
	case stepList:
		var found []foundDevice
		found, err = s.load("")
		for _, f := range found {
			out.Devices = append(out.Devices, f.Device)
		}
	case stepOpen:
		err = s.open(&in.Device, in.IGC)
	case stepBuild:
		err = s.build(in.Slot, in.SPIRV, in.Options)
	case stepLaunch:
		out.Output, err = s.launch(s.programs[in.Slot], &in.Launch)
	case stepFindIGCs:
		out.IGCs, err = loadedIGCs()
	}
	return err
}

// A Worker is a process that has one device open. Its methods return a *toolchain.Failure if the
// process dies or hangs. It serves one goroutine at a time.
type Worker struct {
	process  *toolchain.Worker
	hasProbe bool
}

// startTimeout limits the steps that involve no kernel.
const startTimeout = 2 * time.Minute

func start(env []string) (*Worker, error) {
	process, err := toolchain.StartWorker(workerKind, toolchain.WorkerOptions{Env: append([]string{
		"NEO_CACHE_PERSISTENT=0",
		"cl_cache_dir=/dev/null/none", // Intel's drivers before 2023 cache if this directory exists
		"POCL_KERNEL_CACHE=0",
		"GODEBUG=asyncpreemptoff=1", // Go's preemption signal would interrupt the driver's system calls
	}, env...)})
	return &Worker{process: process}, err
}

func (w *Worker) call(ctx context.Context, in *request, timeout time.Duration) (response, error) {
	var out response
	message, err := w.process.Call(ctx, encode(in), timeout)
	if err != nil {
		return out, err
	}
	if err := gob.NewDecoder(bytes.NewReader(message)).Decode(&out); err != nil {
		return out, fmt.Errorf("reading the OpenCL worker's answer: %w", err)
	}
	return out, out.err()
}

// List returns the devices of all drivers, as a process with env added to its environment sees
// them. If there is no ICD loader, the error is a *LoaderError.
func List(ctx context.Context, env []string) ([]Device, error) {
	w, err := start(env)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	out, err := w.call(ctx, &request{Step: stepList}, startTimeout)
	return out.Devices, err
}

// Open starts a worker on a device that List returned. If igc is set, it is the path of a libigc
// to offer to Intel's driver.
func Open(ctx context.Context, device *Device, igc string, env []string) (*Worker, error) {
	w, err := start(env)
	if err != nil {
		return nil, err
	}
	if _, err := w.call(ctx, &request{Step: stepOpen, Device: *device, IGC: igc}, startTimeout); err != nil {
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

// Close ends the process.
func (w *Worker) Close() { w.process.Close() }
