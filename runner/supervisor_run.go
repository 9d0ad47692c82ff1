package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/toolchain"
	"github.com/igcfuzz/igcfuzz/kernel"
)

func (d *supervisor) Run(ctx context.Context, program Program, launches []kernel.Launch) ([]Result, error) {
	s, err := d.submit(ctx, program)
	if err != nil {
		return nil, err
	}
	defer s.finish()
	return s.run(ctx, launches)
}

// submit builds a program. The caller finishes the submission.
func (d *supervisor) submit(ctx context.Context, program Program) (*submission, error) {
	if d.info.IGC == nil {
		program.SIMD = 0 // it is IGC's setting, and changes no kernel's meaning
	}
	if err := d.admit(program); err != nil {
		return nil, err
	}
	w, err := d.builtWorker(ctx, program)
	if err != nil {
		return nil, err
	}
	return &submission{device: d, program: program, worker: w, built: true}, nil
}

func (d *supervisor) Dump(ctx context.Context, program Program, dir string, everyPass bool) error {
	if d.info.IGC == nil {
		return &Failure{Kind: Unsupported, Message: d.info.Name + " does not compile with IGC, so it has no shader dumps"}
	}
	if err := d.admit(program); err != nil {
		return err
	}
	dir, err := filepath.Abs(dir)
	if err == nil {
		err = os.MkdirAll(dir, 0o755)
	}
	if err != nil {
		return err
	}
	// A worker of its own, which builds nothing else: dir gets this program alone.
	w, err := d.openWorker(ctx, toolchain.Job{SIMD: program.SIMD, DumpDir: dir, DumpEveryPass: everyPass, Env: settingsIn(program.Options)})
	if err != nil {
		return err
	}
	defer w.Close()
	return buildFailure(w.Build(ctx, program.SPIRV, program.Options, program.BuildTimeout))
}

// settingsIn returns the -igc_opts of build options as variables. IGC reads that option only on its
// first call, which a driver may make for itself while it opens the device.
func settingsIn(options string) (env []string) {
	_, list, _ := strings.Cut(options, "-igc_opts '")
	list, _, _ = strings.Cut(list, "'")
	for setting := range strings.SplitSeq(list, ",") {
		if strings.Contains(setting, "=") {
			env = append(env, "IGC_"+strings.TrimSpace(setting))
		}
	}
	return env
}

// admit refuses a program that needs what the device lacks.
func (d *supervisor) admit(program Program) error {
	if err := d.pool.err(); err != nil {
		return err
	}
	lacks := d.device.Lacks(program.SPIRV)
	if program.SIMD != 0 && !slices.Contains(d.device.SubGroupSizes, program.SIMD) {
		lacks = fmt.Sprintf("SIMD width %d", program.SIMD)
	}
	if lacks != "" {
		return &Failure{Kind: Unsupported, Message: "the device lacks " + lacks}
	}
	return nil
}

// builtWorker returns a worker that has built the program.
func (d *supervisor) builtWorker(ctx context.Context, program Program) (*pooledWorker, error) {
	if w := d.pool.take(program); w != nil {
		err := d.buildIn(ctx, w, program)
		if err == nil {
			return w, nil
		}
		// An earlier program may have damaged the process, or it may have been killed while it
		// was idle. Only a crash that a new process repeats is this program's.
		if failure := (*Failure)(nil); errors.As(err, &failure) && (failure.Kind != CompilerCrash || program.Divisible) {
			return nil, err
		}
	}
	w, err := d.startWorker(ctx, program.SIMD)
	if err != nil {
		// The GPU may be in the middle of a reset, which whoever holds the lock is waiting out.
		w, err = d.startWorkerInTurn(ctx, program.SIMD)
	}
	if err != nil {
		return nil, err
	}
	return w, d.buildIn(ctx, w, program)
}

// buildIn builds the program in w. After an error w is no longer the caller's.
func (d *supervisor) buildIn(ctx context.Context, w *pooledWorker, program Program) error {
	w.builds++
	err := buildFailure(w.Build(ctx, program.SPIRV, program.Options, program.BuildTimeout))
	if failure := (*Failure)(nil); errors.As(err, &failure) && (failure.Kind == CompilerError || failure.Kind == Unsupported) {
		d.pool.put(w)
	} else if err != nil {
		w.Close()
	}
	return err
}

// A submission runs the launches of one program, changing workers after each fault.
type submission struct {
	device  *supervisor
	program Program
	worker  *pooledWorker // nil once there is no healthy one
	built   bool          // the worker has the program
}

func (s *submission) finish() {
	if s.worker != nil {
		s.device.pool.put(s.worker)
	}
}

func (s *submission) dropWorker() {
	s.worker.Close()
	s.worker, s.built = nil, false
}

func (s *submission) run(ctx context.Context, launches []kernel.Launch) ([]Result, error) {
	if len(launches) == 0 {
		return nil, nil
	}
	d := s.device
	release, err := d.lock.acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := d.pool.err(); err != nil {
		return nil, err
	}
	// Another submitter's hang may have cost this worker its context.
	if !d.device.CPU && d.probe(ctx, s.worker) != nil {
		if err := s.revive(ctx, "another kernel's fault"); err != nil {
			return nil, err
		}
	}
	results := make([]Result, len(launches))
	for i := range launches {
		if results[i], err = s.launch(ctx, &launches[i]); err != nil {
			return nil, err
		}
	}
	return results, nil
}

func (s *submission) launch(ctx context.Context, launch *kernel.Launch) (Result, error) {
	d := s.device
	if !s.built {
		if err := d.buildIn(ctx, s.worker, s.program); err != nil {
			s.worker = nil
			return Result{}, err
		}
		s.built = true
	}
	started := time.Now()
	output, err := s.worker.Launch(ctx, launch, d.launchTimeout)
	if err == nil {
		result := Result{Buffers: output.Buffers}
		for _, write := range output.GuardWrites {
			result.GuardWrites = append(result.GuardWrites, GuardWrite(write))
		}
		return result, nil
	}
	failure := d.launchFailure(err, time.Since(started))
	switch {
	case failure == nil:
		s.dropWorker()
		return Result{}, driverError("running "+launch.Kernel, err)
	case failure.Kind == Unsupported:
		return Result{Failure: failure}, nil
	}
	return Result{Failure: failure}, s.revive(ctx, fmt.Sprintf("a %s in kernel %s", failure.Kind, launch.Kernel))
}

// revive replaces the worker with one that has run a known-good kernel. Without that, every later
// kernel on a wedged device would become a finding.
func (s *submission) revive(ctx context.Context, after string) (err error) {
	d := s.device
	s.dropWorker()
	for _, pause := range []time.Duration{0, d.resetTime} {
		select {
		case <-ctx.Done():
		case <-time.After(pause):
			if s.worker, err = d.startProbedWorker(ctx, s.program.SIMD); err == nil {
				return nil
			}
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	err = fmt.Errorf("%s is wedged after %s, and may need a reset or a reboot: %w", d.info.Name, after, err)
	d.pool.stop(err)
	return err
}
