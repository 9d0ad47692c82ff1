package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/host/gpu"
	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/runner/internal/driver"
)

// A supervisor runs SPIR-V through a real driver of either API, in worker processes. Each builds on
// its own, and one at a time runs kernels on a GPU.
type supervisor struct {
	info   Info
	setup  driver.Setup
	device *driver.Device
	gpu    gpu.GPU // the zero value if the PCI bus does not show the device
	lock   submitLock
	pool   workerPool

	dry        bool // the driver takes launches, and nothing executes them
	buildsOnly bool // the driver gets no launches

	launchTimeout time.Duration
	resetTime     time.Duration // how long a GPU may take to come back from a hang
	watchdogTime  time.Duration // a context that is lost sooner than this was not lost to a hang
}

// newSupervisor returns a supervisor with no device yet. The caller closes it.
func newSupervisor(setup driver.Setup) (_ *supervisor, err error) {
	if setup.Dir, err = process.TempDir("driver"); err != nil {
		return nil, err
	}
	// xe gives a job 5 s, and Intel's driver asks after a lost context every half second.
	return &supervisor{setup: setup, launchTimeout: 20 * time.Second, resetTime: 5 * time.Second, watchdogTime: 2 * time.Second}, nil
}

// openDriver opens the device that text picks, or the Intel GPU if text is empty. A toolchain's IGC goes
// under the host's driver if it can, and else under the toolchain's own.
func openDriver(ctx context.Context, api *driver.API, text, toolchainSpec string, host gpu.Host) (Device, error) {
	toolchainSpec = cmp.Or(toolchainSpec, toolchain.System)
	d, err := openSetup(ctx, driver.Setup{API: api}, text, toolchainSpec, host)
	if err == nil {
		return d, nil
	}
	if toolchainSpec == toolchain.System || !host.MayHaveGPU() {
		return nil, err
	}
	own, missing := toolchain.FindDriver(ctx, toolchainSpec, api.Name)
	if missing != nil {
		return nil, err
	}
	d, ownErr := openSetup(ctx, driver.Setup{API: api, Installed: own}, text, toolchainSpec, host)
	if ownErr != nil {
		return nil, fmt.Errorf("%w\nThe toolchain's own driver fails too: %s", err, ownErr.Error())
	}
	d.info.Note = strings.TrimSuffix("the driver is that of toolchain "+toolchainSpec+", since the host's does not work with it; "+d.info.Note, "; ")
	return d, nil
}

func openSetup(ctx context.Context, setup driver.Setup, text, toolchainSpec string, host gpu.Host) (*supervisor, error) {
	d, err := newSupervisor(setup)
	if err != nil {
		return nil, err
	}
	if d.device, err = selectDevice(ctx, d.setup, text, host); err == nil {
		d.gpu = host.GPUAt(d.device.PCIAddress)
		d.info, d.lock = describeDevice(setup.API, d.device, text), lockFor(d.device, d.gpu, host)
		if d.gpu.Check() == nil && !host.SharesNode(d.gpu) {
			d.info.Note = "igcfuzz outside this container does not see its lock on the GPU; to share it, mount the host's /dev/dri (-v /dev/dri:/dev/dri)"
		}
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

func describeDevice(api *driver.API, device *driver.Device, text string) Info {
	spec := api.Name
	if text != "" {
		spec += ":" + text
	}
	return Info{
		Spec: spec, Name: device.String(), IntelGPU: device.IsIntelGPU(), Target: device.Target(), API: api.Name, Driver: device.Driver,
		Capabilities: Capabilities{
			Half: device.Half, Double: device.Double, GenericPointers: device.GenericPointers,
			IndirectPointers: device.KnownAddresses,
			MaxSPIRVVersion:  device.MaxSPIRVVersion,
			MaxGroupSize:     device.MaxGroupSize,
			LocalMemory:      device.LocalMemory,
			SIMDWidths:       device.SubGroupSizes,
		},
	}
}

// start shows that the device works, and finds out which IGC compiles for it and what that reads.
func (d *supervisor) start(ctx context.Context, toolchainSpec string) error {
	w, err := d.startWorkerInTurn(ctx, settings{})
	if err == nil {
		if err = d.identifyIGC(ctx, w, toolchainSpec); d.tryNewerSPIRV(ctx, w) {
			d.pool.put(w)
		} else {
			w.Close()
		}
	}
	if err != nil && d.setup.IGC != "" && ctx.Err() == nil {
		return fmt.Errorf("toolchain %s does not work with this host's driver: %w\n"+
			"Use --toolchain system, install the toolchain with --driver %s, or test it with --device emu:%s",
			toolchainSpec, err, d.info.API, cmp.Or(d.info.Target, defaultTarget))
	}
	return cmp.Or(err, ctx.Err())
}

// tryNewerSPIRV raises the device's version of SPIR-V to IGC's, if the driver builds that. Intel's
// drivers advertise less than they build. It reports whether the worker is still fit for use.
func (d *supervisor) tryNewerSPIRV(ctx context.Context, w *pooledWorker) bool {
	if d.info.IGC == nil {
		return true
	}
	newest := maxSPIRVVersion(d.info.IGC)
	if newest <= d.device.MaxSPIRVVersion {
		return true
	}
	if !w.Builds(ctx, newest) {
		return false
	}
	d.device.MaxSPIRVVersion, d.info.Capabilities.MaxSPIRVVersion = newest, newest
	return true
}

func (d *supervisor) chooseIGC(ctx context.Context, toolchainSpec string) error {
	if toolchainSpec == toolchain.System || d.setup.Installed != nil {
		return nil
	}
	if !d.device.UsesIGC() {
		return fmt.Errorf("%s does not compile with IGC, so toolchain %s cannot apply to it", d.info.Name, toolchainSpec)
	}
	igc, err := toolchain.OpenIGC(ctx, toolchainSpec)
	if err != nil {
		return err
	}
	d.setup.IGC = igc.Library
	igc.Close()
	return nil
}

func (d *supervisor) identifyIGC(ctx context.Context, w *pooledWorker, toolchainSpec string) error {
	if !d.device.UsesIGC() {
		return nil
	}
	loaded, err := w.LoadedIGCs(ctx)
	if err != nil {
		return driverError("looking for IGC", err)
	}
	if d.setup.IGC != "" && len(loaded) > 1 {
		return fmt.Errorf("the driver wants another libigc: it ends up with %q", loaded)
	}
	// With an old GPU beside a new one, two drivers load, each with its own line of IGC.
	library := loaded[len(loaded)-1]
	if d.device.IsLegacy() {
		library = loaded[0]
	}
	id, err := toolchain.IdentifyLibrary(ctx, library)
	d.info.IGC = describeCompiler(toolchainSpec, id)
	return err
}

// openWorker starts a process whose IGC has the job's settings.
func (d *supervisor) openWorker(ctx context.Context, job igc.Job) (*driver.Worker, error) {
	setup := d.setup
	setup.Env = slices.Concat(setup.Env, job.Environ())
	w, err := setup.Open(ctx, d.device)
	return w, driverError("opening "+d.info.Name, err)
}

func (d *supervisor) startWorker(ctx context.Context, s settings) (*pooledWorker, error) {
	w, err := d.openWorker(ctx, s.job())
	if err != nil {
		return nil, err
	}
	return &pooledWorker{Worker: w, settings: s}, nil
}

// probe runs a known-good kernel. The caller holds the lock.
func (d *supervisor) probe(ctx context.Context, w *pooledWorker) error {
	err := w.Probe(ctx, d.launchTimeout)
	if d.dry && errors.As(err, new(driver.WrongOutput)) {
		return nil
	}
	return err
}

// startProbedWorker returns a worker that has run a known-good kernel. The caller holds the lock.
func (d *supervisor) startProbedWorker(ctx context.Context, s settings) (*pooledWorker, error) {
	w, err := d.startWorker(ctx, s)
	if err != nil || d.buildsOnly {
		return w, err
	}
	if err := d.probe(ctx, w); err != nil {
		w.Close()
		return nil, driverError("a known-good kernel fails on "+d.info.Name, err)
	}
	return w, nil
}

// startWorkerInTurn is startProbedWorker for a caller that does not hold the lock.
func (d *supervisor) startWorkerInTurn(ctx context.Context, s settings) (*pooledWorker, error) {
	release, err := d.lock.acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := d.pool.err(); err != nil {
		return nil, err
	}
	return d.startProbedWorker(ctx, s)
}

func (d *supervisor) Info() Info { return d.info }

func (d *supervisor) Close() error {
	d.pool.stop(errDeviceClosed)
	return os.RemoveAll(d.setup.Dir)
}
