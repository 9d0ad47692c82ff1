package main

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/runner"
)

// measureScaling runs the campaign with one job and with two. They take turns on the machine, so
// that both see the same drift in its speed, and each gets about fifty.
func measureScaling(ctx context.Context, t timedCampaign) (one, two *measurement, err error) {
	short, now := max(time.Duration(t.Kernels)*400*time.Microsecond, 50*time.Millisecond), time.Now()
	group, ctx := errgroup.WithContext(ctx)
	start := func(m **measurement, jobs int, turns turns) {
		t := t
		t.Jobs, t.Turns = jobs, turns
		group.Go(func() (err error) {
			*m, err = t.measure(ctx, nil)
			return err
		})
	}
	start(&one, 1, turns{First: now, Length: 2 * short, Period: 3 * short})
	start(&two, 2, turns{First: now.Add(2 * short), Length: short, Period: 3 * short})
	err = group.Wait()
	return one, two, err
}

// turns says when a campaign may use the machine. The zero value means always.
type turns struct {
	First          time.Time
	Length, Period time.Duration
}

// wait returns how long it is from now to the next turn, or 0 within one.
func (t turns) wait(now time.Time) time.Duration {
	if t.Period == 0 {
		return 0
	}
	into := (now.Sub(t.First)%t.Period + t.Period) % t.Period
	if into < t.Length {
		return 0
	}
	return t.Period - into
}

// A turnTaker holds back each build until it is the campaign's turn.
type turnTaker struct {
	runner.Device
	turns  turns
	waited atomic.Int64 // nanoseconds, of all jobs together
}

func (d *turnTaker) Run(ctx context.Context, program runner.Program, launches []kernel.Launch) ([]runner.Result, error) {
	wait := d.turns.wait(time.Now())
	time.Sleep(wait)
	d.waited.Add(int64(wait))
	return d.Device.Run(ctx, program, launches)
}

func (d *turnTaker) Unwrap() runner.Device { return d.Device }
