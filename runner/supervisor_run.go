package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/igcfuzz/igcfuzz/internal/host/igc"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner/internal/driver"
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
	if failure, ok := errors.AsType[*Failure](err); ok && failure.Kind == Unsupported && igc.LacksOwnBuiltin(failure.Message, program.SPIRV) {
		failure.Kind = CompilerError
		return nil, failure
	} else if ok && failure.Kind == CompilerError && !program.Divisible {
		return nil, d.explainRejection(ctx, program, failure)
	} else if err != nil {
		return nil, err
	}
	return &submission{device: d, program: program, worker: w, built: true}, nil
}

// explainRejection makes a rejection Unsupported if a kernel that does nothing is rejected in the same words.
func (d *supervisor) explainRejection(ctx context.Context, program Program, rejection *Failure) error {
	program.SPIRV = igc.EmptyKernel(program.SPIRV)
	w, err := d.builtWorker(ctx, program)
	switch failure, ok := errors.AsType[*Failure](err); {
	case err == nil:
		d.pool.put(w)
	case !ok:
		return err
	case *failure == *rejection:
		return &Failure{Kind: Unsupported, Message: igc.LacksDeclarations(program.SPIRV, failure.Message)}
	}
	return rejection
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
	job := settingsOf(program).job()
	job.DumpDir, job.DumpEveryPass = dir, everyPass
	w, err := d.openWorker(ctx, job)
	if err != nil {
		return err
	}
	defer w.Close()
	return buildFailure(w.Build(ctx, program.SPIRV, program.Options, program.BuildTimeout))
}

// admit refuses a program that needs what the device lacks.
func (d *supervisor) admit(program Program) error {
	if err := d.pool.err(); err != nil {
		return err
	}
	device := *d.device
	device.Double = device.Double || program.FP64Emulation && d.info.IGC != nil
	lacks := device.Lacks(program.SPIRV)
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
	w, err := d.startWorker(ctx, settingsOf(program))
	if err != nil {
		// The GPU may be in the middle of a reset, which whoever holds the lock is waiting out.
		w, err = d.startWorkerInTurn(ctx, settingsOf(program))
	}
	if err != nil {
		return nil, err
	}
	return w, d.buildIn(ctx, w, program)
}

// buildIn builds the program in w. After an error w is no longer the caller's.
func (d *supervisor) buildIn(ctx context.Context, w *pooledWorker, program Program) error {
	w.builds++
	err := w.Build(ctx, program.SPIRV, program.Options, program.BuildTimeout)
	failure, _ := errors.AsType[*Failure](buildFailure(err))
	if errors.As(err, new(*driver.CallError)) && failure != nil && failure.Kind != CompilerCrash {
		d.pool.put(w) // an orderly refusal leaves it in good health
	} else if err != nil {
		w.Close()
	}
	return buildFailure(err)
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
		result := Result{Buffers: output.Buffers, Printed: output.Printed, SubGroupSize: output.SubGroupSize}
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
			if s.worker, err = d.startProbedWorker(ctx, settingsOf(s.program)); err == nil {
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
