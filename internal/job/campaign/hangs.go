package campaign

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner"
)

// A hangWatch stops using a device that hangs or faults too often: each GPU reset can wedge the host.
type hangWatch struct {
	runner.Device
	budget int
	hangs  atomic.Int64
}

func (w *hangWatch) Run(ctx context.Context, program runner.Program, launches []kernel.Launch) ([]runner.Result, error) {
	if err := w.check(); err != nil {
		return nil, err
	}
	results, err := w.Device.Run(ctx, program, launches)
	if err != nil {
		return nil, err
	}
	for _, result := range results {
		if f := result.Failure; f != nil && (f.Kind == runner.Timeout || f.Kind == runner.DeviceFault) {
			w.hangs.Add(1)
		}
	}
	return results, w.check()
}

// Unwrap lets blame get a crash's stack from the device.
func (w *hangWatch) Unwrap() runner.Device { return w.Device }

func (w *hangWatch) check() error {
	if hangs := int(w.hangs.Load()); hangs > w.budget {
		return fmt.Errorf("the device hung or faulted %d times, more than --max-hangs %d; --resume skips the kernels that were running",
			hangs, w.budget)
	}
	return nil
}
