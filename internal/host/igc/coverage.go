package igc

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/igcfuzz/igcfuzz/internal/host/coverage"
)

// TryCoverage builds an empty kernel for a target with and without m's breakpoints, and says why, if
// they do not work on this host.
func (c *Compiler) TryCoverage(ctx context.Context, m *coverage.Map, target string) error {
	if c.workers.libOcloc == "" {
		return fmt.Errorf("%s is a wrapper, whose library cannot be called directly", c.Ocloc.Path)
	}
	job := Job{SPIRV: EmptyKernel(nil), Target: target}
	want, err := c.compileByCommand(ctx, job)
	if err != nil {
		return err
	}
	w := c.startWorker(job)
	if w == nil {
		return errors.New("this program cannot load the toolchain's libraries")
	}
	job.Trace = m.Begin()
	got, err := w.Call(ctx, c.request(job), 0)
	blocks := job.Trace.End()
	switch {
	case err != nil:
		err = fmt.Errorf("IGC does not run with breakpoints: %s", err.Error())
	case bytes.HasPrefix(got, []byte(cannotAttach)):
		err = errors.New(string(got[len(cannotAttach):]))
	case !bytes.Equal(got, want):
		err = errors.New("IGC builds another binary with breakpoints than without")
	case len(blocks) == 0:
		err = errors.New("no breakpoint was hit")
	default:
		c.workers.idle.Put(workerKey(job), w)
		return nil
	}
	w.Close()
	return err
}
