package blame

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/blame/dump"
	"github.com/igcfuzz/igcfuzz/internal/blame/machine"
	"github.com/igcfuzz/igcfuzz/internal/expect"
	"github.com/igcfuzz/igcfuzz/internal/printbuf"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// A state is what running a dump shows. The later ones are the more suspect.
type state int

const (
	right state = iota
	unrunnable
	wrong
)

type verdict struct {
	state      state
	reason     string
	misaligned bool // it is wrong only in an access that is less aligned than it claims
	unwritten  bool // its first wrong byte comes from a variable that nothing wrote
}

// A judge tells whether a dump shows the failure that the device did. A dump that is wrong only
// in bytes which the device got right is not wrong in the way that is being looked for.
type judge struct {
	c            *kernel.Case
	side         finding.Side
	want         *oracle.Result
	watched      [][]bool // by buffer and offset; nil for all bytes
	subGroupSize int      // the compiled kernel's, or 0 if nothing depends on it
	strict       bool     // see machine.Options

	modules  map[string]parsed  // by path
	verdicts map[string]verdict // by key: most passes change nothing
}

type parsed struct {
	*dump.Module
	key string
	err error
}

// commonSubGroupSize stands in where a device that faults tells none. Every GPU has it.
const commonSubGroupSize = 16

func (in *inquiry) newJudge(ctx context.Context) (*judge, error) {
	c, side, size := in.c, in.side, in.side.SubGroupSize
	if size == 0 && machine.UsesSubGroups(c.Module) { // IGC also makes work-group functions of them
		result, err := in.runDevice(ctx)
		if err != nil {
			return nil, err
		}
		size = cmp.Or(result.SubGroupSize, c.Build.SIMD, commonSubGroupSize)
	}
	want, err := oracle.Run(c, oracle.Options{SubGroupSize: size})
	if err != nil {
		return nil, fmt.Errorf("the case has no expected result: %w", err)
	}
	j := &judge{c: c, side: side, want: want, subGroupSize: cmp.Or(want.SubGroupSize, size), modules: map[string]parsed{}, verdicts: map[string]verdict{}}
	if len(side.Diffs) == 0 {
		return j, nil
	}
	for i, buffer := range c.Buffers {
		watched := make([]bool, len(buffer.Data))
		for _, diff := range side.Diffs {
			if diff.Printed || diff.Buffer != buffer.Name || j.outside(diff) {
				continue
			}
			size := 1
			if field, ok := want.Buffers[i].FieldAt(diff.Offset); ok && !diff.Stray {
				size = field.Type.StoreSize()
			}
			for at := diff.Offset; at < min(diff.Offset+size, len(watched)); at++ {
				watched[at] = true
			}
		}
		j.watched = append(j.watched, watched)
	}
	return j, nil
}

// strictly returns a judge that also holds dumps to their flags and alignments.
func (j *judge) strictly() *judge {
	strict := *j
	strict.strict, strict.verdicts = true, map[string]verdict{}
	return &strict
}

// outside reports whether a difference lies in the guard bytes around its buffer.
func (j *judge) outside(diff finding.Diff) bool {
	i := slices.IndexFunc(j.c.Buffers, func(b kernel.Buffer) bool { return b.Name == diff.Buffer })
	return !diff.Printed && (i < 0 || diff.Offset < 0 || diff.Offset >= len(j.c.Buffers[i].Data))
}

// wrongBytes yields the watched bytes of a buffer that break its expectation.
func (j *judge) wrongBytes(buffer int, got expect.Output) iter.Seq2[int, expect.Field] {
	return func(yield func(int, expect.Field) bool) {
		for at, field := range j.want.Buffers[buffer].Expected().WrongBytes(got) {
			if (j.watched == nil || j.watched[buffer][at]) && !yield(at, field) {
				return
			}
		}
	}
}

func (j *judge) parse(text string) parsed {
	m, err := dump.Read(text, j.c.Kernel)
	if err != nil {
		return parsed{err: err}
	}
	return parsed{Module: m, key: fmt.Sprint(m.Kernel) + m.Text}
}

func (j *judge) load(path string) parsed {
	p, ok := j.modules[path]
	if !ok {
		text, err := os.ReadFile(path)
		if p = j.parse(string(text)); err != nil {
			p.err = errors.New("IGC did not write the dump")
		}
		j.modules[path] = p
	}
	return p
}

// key is the same for two dumps that say the same about the kernel, and empty for a fragment.
func (j *judge) key(path string) string { return j.load(path).key }

func (j *judge) file(path string) verdict { return j.module(j.load(path)) }

func (j *judge) text(text string) verdict { return j.module(j.parse(text)) }

func (j *judge) module(p parsed) verdict {
	if p.err != nil {
		return verdict{state: unrunnable, reason: p.err.Error()}
	}
	v, ok := j.verdicts[p.key]
	if !ok {
		v = j.run(p.Module)
		j.verdicts[p.key] = v
	}
	return v
}

func (j *judge) run(d *dump.Module) verdict {
	m, err := parseDump(d.Text)
	if err != nil {
		return verdict{state: unrunnable, reason: err.Error()}
	}
	// Lowering makes one step into many: an aggregate copy into a loop, a division into a routine.
	options := machine.Options{Strict: j.strict, SubGroupSize: j.subGroupSize, MaxSteps: 2_000_000 + 200*j.want.Steps}
	for _, options.Invert = range []bool{false, true} {
		got, err := survive(func() (machine.Result, error) { return machine.Run(m, &d.Kernel, &j.c.Launch, options) })
		if v := j.compare(got, err); v.state != right {
			return v
		}
	}
	return verdict{state: right}
}

// survive keeps an interpreter's panic from ending a campaign. The dumps come from a compiler that
// is known to be misbehaving, in any version, and an intrinsic may not have the types it always had.
func survive[T any](interpret func() (T, error)) (result T, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the interpreter cannot follow it: %v", p)
		}
	}()
	return interpret()
}

func (j *judge) compare(result machine.Result, err error) verdict {
	fault, faulted := errors.AsType[*machine.FaultError](err)
	if faulted || errors.Is(err, machine.ErrEndless) && j.side.Outcome == finding.Timeout {
		return verdict{state: wrong, reason: err.Error(), misaligned: faulted && fault.Misaligned}
	} else if err != nil {
		return verdict{state: unrunnable, reason: err.Error()}
	}
	got := result.Buffers
	for i := range got {
		for at, field := range j.wrongBytes(i, expect.Output{Data: got[i]}) {
			return verdict{state: wrong, reason: describeByte(j.c.Buffers[i], field, at, got[i][at])}
		}
	}
	return j.printed(result.Printed)
}

// printed judges what printf wrote, unless the device was wrong only elsewhere. A record that cannot
// be read counts only if the device met one too, since old drivers ask for another format.
func (j *judge) printed(got dump.Printed) verdict {
	switch {
	case j.watched != nil && !slices.ContainsFunc(j.side.Diffs, func(d finding.Diff) bool { return d.Printed }):
	case errors.Is(got.Err, printbuf.ErrCorrupt) && strings.Contains(j.side.Message, got.Err.Error()):
		return verdict{state: wrong, reason: "it leaves " + got.Err.Error()}
	case got.Err != nil:
		return verdict{state: unrunnable, reason: got.Err.Error()}
	default:
		if diffs := j.want.Printed.Wrong(got.Text); len(diffs) > 0 {
			return verdict{state: wrong, reason: fmt.Sprintf("it prints %.80q and should print %.80q", diffs[0].Got, diffs[0].Expected)}
		}
	}
	return verdict{state: right}
}

// describeByte says what is wrong with one byte.
func describeByte(start kernel.Buffer, field expect.Field, offset int, got byte) string {
	where, want := fmt.Sprintf("byte %d of %s", offset, start.Name), field.Want[offset-field.Offset]
	if field.Kind == expect.Untouched {
		return where + " is overwritten, though the kernel stores nothing there"
	}
	if field.Path != "" {
		where += fmt.Sprintf(" (the %s at %s)", field.Type, field.Path)
	}
	if field.Kind == expect.Interval {
		return where + " belongs to a result that should be " + field.Bounds.Format(field.Type.Bits)
	}
	if field.Kind == expect.OneOf {
		return where + " belongs to a result that should be " + field.FormatChoices()
	}
	if got == start.Data[offset] {
		return fmt.Sprintf("%s keeps its first value, 0x%02x, and should be 0x%02x", where, got, want)
	}
	return fmt.Sprintf("%s is 0x%02x and should be 0x%02x", where, got, want)
}
