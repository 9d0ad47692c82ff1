package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/gpuhost"
	"github.com/igcfuzz/igcfuzz/internal/toolchain"
	"github.com/igcfuzz/igcfuzz/runner/internal/opencl"
)

// A clDevice runs SPIR-V through a real OpenCL driver, in worker processes. Each builds on its own,
// and one at a time runs kernels on a GPU.
type clDevice struct {
	info       Info
	device     *opencl.Device
	igcLibrary string   // the libigc that replaces the system's, if any
	scratch    string   // a directory for the driver's temporary files
	env        []string // of every worker
	lock       submitLock
	pool       workerPool

	launchTimeout time.Duration
	resetTime     time.Duration // how long a GPU may take to come back from a hang
}

// openOpenCL opens the device that text picks, or the Intel GPU if text is empty.
func openOpenCL(ctx context.Context, text, toolchainSpec string, host gpuhost.Host) (Device, error) {
	scratch, err := toolchain.TempDir("opencl")
	if err != nil {
		return nil, err
	}
	toolchainSpec = cmp.Or(toolchainSpec, toolchain.System)
	d := &clDevice{
		scratch:       scratch,
		env:           []string{"POCL_CACHE_DIR=" + scratch},
		launchTimeout: 20 * time.Second,
		resetTime:     5 * time.Second,
	}
	if d.device, err = selectDevice(ctx, text, host, d.env); err == nil {
		d.info, d.lock = describeDevice(d.device, text), lockFor(d.device, host)
		err = d.chooseIGC(ctx, toolchainSpec)
	}
	if err == nil {
		err = d.start(ctx, toolchainSpec)
	}
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func describeDevice(device *opencl.Device, text string) Info {
	spec := "opencl"
	if text != "" {
		spec += ":" + text
	}
	return Info{
		Spec: spec, Name: device.String(), IntelGPU: device.IsIntelGPU(), Target: device.Target(), Driver: device.Driver,
		Capabilities: Capabilities{
			Half: device.Half, Double: device.Double, GenericPointers: device.GenericPointers,
			IndirectPointers: device.USM || device.SVM,
			MaxSPIRVVersion:  device.MaxSPIRVVersion,
			MaxGroupSize:     device.MaxGroupSize,
			LocalMemory:      device.LocalMemory,
			SIMDWidths:       device.SubGroupSizes,
		},
	}
}

// start shows that the device works, and finds out which IGC compiles for it.
func (d *clDevice) start(ctx context.Context, toolchainSpec string) error {
	w, err := d.startWorkerInTurn(ctx, 0)
	if err == nil {
		defer d.pool.put(w)
		err = d.identifyIGC(ctx, w, toolchainSpec)
	}
	if err != nil && d.igcLibrary != "" && ctx.Err() == nil {
		return fmt.Errorf("toolchain %s does not work with this host's driver: %w\n"+
			"Use --toolchain system, or test that toolchain with --device emu:%s",
			toolchainSpec, err, cmp.Or(d.info.Target, defaultTarget))
	}
	return err
}

func (d *clDevice) chooseIGC(ctx context.Context, toolchainSpec string) error {
	if toolchainSpec == toolchain.System {
		return nil
	}
	if !d.device.UsesIGC() {
		return fmt.Errorf("%s does not compile with IGC, so toolchain %s cannot apply to it", d.info.Name, toolchainSpec)
	}
	igc, err := toolchain.OpenIGC(ctx, toolchainSpec)
	if err != nil {
		return err
	}
	d.igcLibrary = igc.Library
	igc.Close()
	return nil
}

func (d *clDevice) identifyIGC(ctx context.Context, w *clWorker, toolchainSpec string) error {
	if !d.device.UsesIGC() {
		return nil
	}
	loaded, err := w.LoadedIGCs(ctx)
	if err != nil {
		return driverError("looking for IGC", err)
	}
	if d.igcLibrary != "" && len(loaded) > 1 {
		return fmt.Errorf("the driver wants another libigc: it ends up with %q", loaded)
	}
	// With an old GPU beside a new one, two drivers load, each with its own line of IGC.
	library := loaded[len(loaded)-1]
	if d.device.IsLegacy() {
		library = loaded[0]
	}
	id, err := toolchain.IdentifyLibrary(ctx, library)
	d.info.IGC = &Compiler{
		Toolchain: toolchainSpec, Version: id.Version, Packager: id.Packager,
		LLVMVersion: id.LLVMVersion, LibraryHash: id.LibraryHash,
	}
	return err
}

// openWorker starts a process whose IGC has the job's settings.
func (d *clDevice) openWorker(ctx context.Context, job toolchain.Job) (*opencl.Worker, error) {
	w, err := opencl.Open(ctx, d.device, d.igcLibrary, slices.Concat(d.env, job.Environ()))
	return w, driverError("opening "+d.info.Name, err)
}

func (d *clDevice) startWorker(ctx context.Context, simd int) (*clWorker, error) {
	w, err := d.openWorker(ctx, toolchain.Job{SIMD: simd})
	if err != nil {
		return nil, err
	}
	return &clWorker{Worker: w, simd: simd}, nil
}

// startProbedWorker returns a worker that has run a known-good kernel. The caller holds the lock.
func (d *clDevice) startProbedWorker(ctx context.Context, simd int) (*clWorker, error) {
	w, err := d.startWorker(ctx, simd)
	if err != nil {
		return nil, err
	}
	if err := w.Probe(ctx, d.launchTimeout); err != nil {
		w.Close()
		return nil, driverError("a known-good kernel fails on "+d.info.Name, err)
	}
	return w, nil
}

// startWorkerInTurn is startProbedWorker for a caller that does not hold the lock.
func (d *clDevice) startWorkerInTurn(ctx context.Context, simd int) (*clWorker, error) {
	release, err := d.lock.acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := d.pool.err(); err != nil {
		return nil, err
	}
	return d.startProbedWorker(ctx, simd)
}

func (d *clDevice) Info() Info { return d.info }

func (d *clDevice) Close() error {
	d.pool.stop(errDeviceClosed)
	return os.RemoveAll(d.scratch)
}
