package oracle

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/igcfuzz/igcfuzz/kernel"
)

// sizeStep is the multiple to which the buffers and local memory that Complete sizes are rounded up.
const sizeStep = 16

// A recipe says how one trial draws its integers.
type recipe struct{ scalars, data intRange }

// recipes go from large inputs to small. Sizes near the launch's own suit bounds and strides.
func (d *draft) recipes() []recipe {
	items, row := uint64(d.WorkItems()), uint64(d.Global[0])
	var recipes []recipe
	for _, data := range []intRange{{}, {}, {1, 63}, {0, 7}, {0, 1}} {
		for _, scalars := range []intRange{{}, {row + 2, 2*row + 8}, {items, items}, {row, row}, {2, 7}, {0, 1}} {
			recipes = append(recipes, recipe{scalars, data})
		}
	}
	return recipes
}

// A trial is a launch with a defined run.
type trial struct {
	c         *kernel.Case
	hasOutput bool
	unreached int // instructions
}

func (t *trial) beats(best *trial) bool {
	return best == nil || t.hasOutput && !best.hasOutput || t.hasOutput == best.hasOutput && t.unreached < best.unreached
}

// A search looks for the best inputs of a draft.
type search struct {
	*draft
	random      *rand.Rand
	best        *trial
	undefined   error // why the latest trial failed
	unsupported error
}

// search first allows only short runs and small buffers, which are quick on any device.
func (d *draft) search(seed uint64) (*kernel.Case, error) {
	s := search{draft: d, random: rand.New(rand.NewPCG(seed, 0))}
	recipes, items := d.recipes(), d.WorkItems()
	s.try(recipes, min(50_000+2_000*items, defaultMaxSteps), min(4096+256*items, maxMemory))
	if s.best == nil || !s.best.hasOutput {
		slices.Reverse(recipes)
		s.try(recipes, defaultMaxSteps, maxMemory)
	}
	switch {
	case s.unsupported != nil && (s.best == nil || !s.best.hasOutput):
		return nil, s.unsupported
	case s.best == nil:
		return nil, s.undefined
	default:
		return s.best.c, nil
	}
}

// try runs a trial for each recipe, until one reaches everything or they have cost too much.
func (s *search) try(recipes []recipe, maxSteps, maxBytes int) {
	s.undefined = nil
	for budget := 3 * defaultMaxSteps; len(recipes) > 0 && budget > 0; recipes = recipes[1:] {
		inputs := &inputSource{random: s.random, seen: map[uint64]bool{}, data: recipes[0].data, maxBytes: maxBytes}
		t, err := s.run(inputs, recipes[0].scalars, maxSteps)
		budget -= inputs.cost
		var unsupported *UnsupportedError
		switch {
		case errors.As(err, &unsupported):
			s.unsupported = err
		case err != nil:
			s.noteUndefined(err, recipes[0])
		case t.beats(s.best):
			if s.best = t; t.hasOutput && t.unreached == 0 {
				return
			}
		}
	}
}

// noteUndefined keeps the failure that says most: the first with modest inputs that are not zero.
func (s *search) noteUndefined(err error, r recipe) {
	if s.undefined == nil || r == (recipe{intRange{2, 7}, intRange{1, 63}}) {
		s.undefined = err
	}
}

func (d *draft) run(inputs *inputSource, scalars intRange, maxSteps int) (*trial, error) {
	c := d.WithModule(d.Module)
	c.Args, c.Buffers = slices.Clone(d.Args), slices.Clone(d.Buffers)
	inputs.locals = map[int]*input{}
	for i := range c.Args {
		if arg := &c.Args[i]; d.drawn[i] {
			arg.Bytes = make([]byte, len(arg.Bytes))
			inputs.draw(arg.Bytes, valueType(c.Func().Params[i]), scalars)
		} else if arg.Kind == kernel.ArgLocal && !d.fixedLocals[i] {
			inputs.locals[i] = &input{}
		}
	}
	inputs.buffers = make([]*input, len(c.Buffers))
	for i, buffer := range c.Buffers {
		if !d.fixedBuffers[i] {
			inputs.buffers[i] = &input{start: slices.Clone(buffer.Data), given: len(buffer.Data)}
		}
	}
	t := &trial{c: c}
	return t, interpret(c, Options{MaxSteps: maxSteps}, inputs, t.record)
}

// record takes the sizes and the inputs that a finished run came to.
func (t *trial) record(m *machine) {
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
	t.hasOutput = m.result().DefinedBytes() > 0
	for i := range m.code {
		if !m.code[i].reached {
			t.unreached++
		}
	}
}
