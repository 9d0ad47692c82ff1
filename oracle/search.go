package oracle

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/igcfuzz/igcfuzz/internal/params"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// sizeStep is the multiple to which the buffers and local memory that Complete sizes are rounded up.
const sizeStep = 16

// drawRanges say where one trial run draws its integers from.
type drawRanges struct{ scalars, data intRange }

// ranges go from large inputs to small. Sizes near the launch's own suit bounds and strides.
func (d *openCase) ranges() []drawRanges {
	items, row := uint64(d.WorkItems()), uint64(d.Global[0])
	var ranges []drawRanges
	for _, data := range []intRange{{}, {}, {1, 63}, {0, 7}, {0, 1}} {
		for _, scalars := range []intRange{{}, {row + 2, 2*row + 8}, {items, items}, {row, row}, {2, 7}, {0, 1}} {
			ranges = append(ranges, drawRanges{scalars, data})
		}
	}
	return ranges
}

// A scoredLaunch is a launch with a defined run.
type scoredLaunch struct {
	c         *kernel.Case
	hasOutput bool
	unreached int // instructions
	reached   map[*ir.Block]bool
	ranges    drawRanges
	steps     int
}

func (t *scoredLaunch) beats(best *scoredLaunch) bool {
	return best == nil || t.hasOutput && !best.hasOutput || t.hasOutput == best.hasOutput && t.unreached < best.unreached
}

// A search looks for the best inputs of an open case.
type search struct {
	*openCase
	random      *rand.Rand
	best        *scoredLaunch
	undefined   error // why the latest trial failed
	unsupported error
}

// search first allows only short runs and small buffers, which are quick on any device.
func (d *openCase) search(seed uint64, thorough bool) (*scoredLaunch, error) {
	s := search{openCase: d, random: rand.New(rand.NewPCG(seed, 0))}
	ranges := d.ranges()
	maxSteps, maxBytes := d.quickLimits()
	s.try(ranges, maxSteps, maxBytes)
	if thorough && (s.best == nil || !s.best.hasOutput) {
		slices.Reverse(ranges)
		s.try(ranges, defaultMaxSteps, maxMemory)
	}
	switch {
	case s.unsupported != nil && (s.best == nil || !s.best.hasOutput):
		return nil, s.unsupported
	case s.best == nil:
		return nil, s.undefined
	default:
		return s.best, nil
	}
}

func (d *openCase) quickLimits() (maxSteps, maxBytes int) {
	return min(50_000+2_000*d.WorkItems(), defaultMaxSteps), min(4096+256*d.WorkItems(), maxMemory)
}

// try runs a trial for each of the ranges, until one reaches everything or they have cost too much.
func (s *search) try(ranges []drawRanges, maxSteps, maxBytes int) {
	s.undefined = nil
	for budget := 3 * defaultMaxSteps; len(ranges) > 0 && budget > 0; ranges = ranges[1:] {
		t, cost, err := s.trial(ranges[0], maxSteps, maxBytes)
		budget -= cost
		var unsupported *UnsupportedError
		switch {
		case errors.As(err, &unsupported):
			s.unsupported = err
		case err != nil:
			s.noteUndefined(err, ranges[0])
		case t.beats(s.best):
			if s.best = t; t.hasOutput && t.unreached == 0 {
				return
			}
		}
	}
}

// trial draws inputs and runs on them. The last group of a large launch goes ahead, since it tends to reach furthest
// into the buffers: one that is too large is then refused before it has been filled.
func (s *search) trial(r drawRanges, maxSteps, maxBytes int) (t *scoredLaunch, cost int, err error) {
	const largeLaunch = 1 << 14
	newInputs := func() *inputSource {
		return &inputSource{random: s.random, seen: map[uint64]bool{}, data: r.data, maxBytes: maxBytes}
	}
	if s.WorkItems() >= largeLaunch {
		ahead := newInputs()
		_, err := s.run(ahead, r.scalars, Options{MaxSteps: maxSteps, lastGroupOnly: true})
		if undefined, ok := errors.AsType[*UndefinedError](err); ok && undefined.Kind == MemoryLimit {
			return nil, ahead.cost, err
		}
	}
	inputs := newInputs()
	t, err = s.run(inputs, r.scalars, Options{MaxSteps: maxSteps})
	return t, inputs.cost, err
}

// noteUndefined keeps the failure that says most: the first with modest inputs that are not zero.
func (s *search) noteUndefined(err error, r drawRanges) {
	if s.undefined == nil || r == (drawRanges{intRange{2, 7}, intRange{1, 63}}) {
		s.undefined = err
	}
}

func (d *openCase) run(inputs *inputSource, scalars intRange, options Options) (*scoredLaunch, error) {
	c := d.WithModule(d.Module)
	c.Args, c.Buffers = slices.Clone(d.Args), slices.Clone(d.Buffers)
	inputs.locals, inputs.equalRaces = map[int]*input{}, d.sizeGiven
	for i := range c.Args {
		if arg := &c.Args[i]; d.drawn[i] {
			arg.Bytes = make([]byte, len(arg.Bytes))
			inputs.draw(arg.Bytes, params.ValueType(c.Func().Params[i]), scalars, inputs.oddArgs)
		} else if arg.Kind == kernel.ArgLocal && !d.fixedLocals[i] {
			inputs.locals[i] = &input{}
		}
	}
	d.setFields(c.Args)
	inputs.buffers = make([]*input, len(c.Buffers))
	for i, buffer := range c.Buffers {
		if !d.fixedBuffers[i] {
			inputs.buffers[i] = &input{start: slices.Clone(buffer.Data), given: len(buffer.Data)}
		}
	}
	t := &scoredLaunch{c: c, ranges: drawRanges{scalars, inputs.data}}
	err := interpret(c, options, inputs, t.record)
	if undefined, ok := errors.AsType[*UndefinedError](err); ok && inputs.pastLimit {
		err = &UndefinedError{MemoryLimit, fmt.Sprintf("a buffer would pass the limit of %d MiB: %s", maxMemory>>20, undefined.Reason)}
	}
	return t, err
}

// record takes the sizes and the inputs that a finished run came to.
func (t *scoredLaunch) record(m *machine) {
	roundUp := func(size int) int { return (max(size, 1) + sizeStep - 1) / sizeStep * sizeStep }
	for i, in := range m.inputs.buffers {
		if in != nil && (in.given == 0 || len(in.start) > in.given) {
			t.c.Buffers[i].Data = make([]byte, roundUp(len(in.start)))
			copy(t.c.Buffers[i].Data, in.start)
		}
	}
	for i := range m.inputs.locals {
		t.c.Args[i].Size = roundUp(len(m.args[i].target.bytes))
	}
	t.hasOutput = m.result().JudgedBytes() > 0
	t.reached, t.steps = m.coverage(), m.steps
	for i := range m.code {
		if !m.code[i].reached {
			t.unreached++
		}
	}
}
