package minimize

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/internal/expect"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// A trace is what a case computes at run time. It comes from running a copy in which each work-item
// stores every value, and a mark for every block, into a record of its own.
type trace struct {
	offsets map[ref]int // in a record; a terminator's is that of its block's mark
	stride  int
	records oracle.Buffer // empty if the copy could not be run
}

// maxTraceBytes bounds the records, each byte of which takes the oracle about forty.
const maxTraceBytes = 1 << 20

func isTraced(v *ir.Value) bool { return v.Op.IsTerminator() || isData(v.Type) }

// layOut gives each value a place in the record. Where they do not all fit, the largest go without.
func (t *trace) layOut(values []*ir.Value, room int) {
	size := func(v *ir.Value) int { return max(1, v.Type.Size()) }
	slices.SortStableFunc(values, func(a, b *ir.Value) int { return size(a) - size(b) })
	for _, v := range values {
		if t.stride+size(v) > room {
			return
		}
		t.offsets[refOf(v)] = t.stride
		t.stride += size(v)
	}
}

func (s *state) traced() *trace {
	if s.trace != nil {
		return s.trace
	}
	t := &trace{offsets: map[ref]int{}}
	s.trace = t
	if t.layOut(instructions(s.Module, isTraced), maxTraceBytes/s.WorkItems()); t.stride == 0 {
		return t
	}
	d := newWorkingCopy(s)
	t.instrument(d)
	if result, err := oracle.Run(d.Case, oracle.Options{MaxSteps: 16*s.steps + 1000, SubGroupSize: oracle.AnySubGroupSize}); err == nil {
		t.records = result.Buffers[len(d.Buffers)-1]
	}
	return t
}

func (t *trace) holds(v *ir.Value) bool {
	_, ok := t.offsets[refOf(v)]
	return ok
}

func (t *trace) instrument(d *workingCopy) {
	probed := instructions(d.Module, t.holds)
	k := d.Func()
	entry := ir.Before(k.Blocks[0].Values[0])
	records := map[*ir.Func]*ir.Value{k: d.output(entry, ir.Array(t.stride, ir.I8))}
	for _, v := range probed {
		b, value := ir.Before(v), ir.Zero(ir.I8)
		if !v.Op.IsTerminator() {
			b = after(v)
			value = storable(b, v)
		}
		b.Store(value, b.GEP(ir.I8, d.handDown(records, v.Block.Func), ir.ConstInt(ir.I64, uint64(t.offsets[refOf(v)]))), 1)
	}
}

// start returns where the first work-item that ran v recorded it.
func (t *trace) start(v *ir.Value) (int, bool) {
	offset, ok := t.offsets[refOf(v)]
	for ; ok && offset < len(t.records.Data); offset += t.stride {
		if t.records.State[offset] != oracle.Untouched {
			return offset, true
		}
	}
	return 0, false
}

// neverRan reports whether no work-item reached the end of b.
func (t *trace) neverRan(b *ir.Block) bool {
	_, ran := t.start(b.Terminator())
	return !ran && t.holds(b.Terminator()) && len(t.records.Data) > 0
}

// valueOf returns the last value that v, of a data type, had in one work-item. Where it had none,
// the bytes are distinctive ones.
func (d *workingCopy) valueOf(v *ir.Value) []byte {
	data := distinctive(v.Type, v)
	if v.Block == nil {
		if arg := d.argOf(v); arg != nil && len(arg.Bytes) == len(data) {
			copy(data, arg.Bytes)
		}
		return data
	}
	t := d.base.traced()
	if start, ok := t.start(v); ok {
		for i := range min(len(data), len(t.records.Data)-start) {
			if t.records.State[start+i] == oracle.Defined || t.records.Expected().FieldAt(start+i).Kind == expect.Interval {
				data[i] = t.records.Data[start+i]
			}
		}
	}
	return encode(decode(v.Type, data))
}
