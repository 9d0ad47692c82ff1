package emu

import (
	"math"
	"math/bits"
)

// An atomicOp gives the value that replaces old. Integers are extended as their type says, and the
// operands that the operation lacks are zero.
type atomicOp struct {
	operands      int
	signed, float bool
	update        func(d dataType, old, a, b uint64) uint64
}

func integerAtomic(operands int, update func(old, a uint64) uint64) *atomicOp {
	return &atomicOp{operands: operands, update: func(_ dataType, old, a, _ uint64) uint64 { return update(old, a) }}
}

// floatAtomic computes in the memory unit, which knows nothing of the thread's modes.
func floatAtomic(update func(f *format, old, a float64) uint64) *atomicOp {
	return &atomicOp{operands: 1, float: true, update: func(d dataType, old, a, _ uint64) uint64 {
		return update(d.float, d.float.value(old), d.float.value(a))
	}}
}

// extremeAtomic is a minimum or maximum for which a number beats NaN.
func extremeAtomic(pick func(a, b float64) float64) *atomicOp {
	return floatAtomic(func(f *format, old, a float64) uint64 {
		switch {
		case math.IsNaN(old):
			old = a
		case !math.IsNaN(a):
			old = pick(old, a)
		}
		return f.round(old, toNearestEven)
	})
}

func compareAndSwap(d dataType, old, expected, desired uint64) uint64 {
	if d.float == nil && old == expected || d.float != nil && d.float.value(old) == d.float.value(expected) {
		return desired
	}
	return old
}

var (
	atomicLoad      = integerAtomic(0, func(old, _ uint64) uint64 { return old })
	atomicIncrement = integerAtomic(0, func(old, _ uint64) uint64 { return old + 1 })
	atomicDecrement = integerAtomic(0, func(old, _ uint64) uint64 { return old - 1 })
	atomicExchange  = integerAtomic(1, func(_, a uint64) uint64 { return a })
	atomicAdd       = integerAtomic(1, func(old, a uint64) uint64 { return old + a })
	atomicSubtract  = integerAtomic(1, func(old, a uint64) uint64 { return old - a })
	atomicAnd       = integerAtomic(1, func(old, a uint64) uint64 { return old & a })
	atomicOr        = integerAtomic(1, func(old, a uint64) uint64 { return old | a })
	atomicXor       = integerAtomic(1, func(old, a uint64) uint64 { return old ^ a })
	atomicUMin      = integerAtomic(1, func(old, a uint64) uint64 { return min(old, a) })
	atomicUMax      = integerAtomic(1, func(old, a uint64) uint64 { return max(old, a) })
	atomicSMin      = &atomicOp{operands: 1, signed: true, update: func(_ dataType, old, a, _ uint64) uint64 { return uint64(min(int64(old), int64(a))) }}
	atomicSMax      = &atomicOp{operands: 1, signed: true, update: func(_ dataType, old, a, _ uint64) uint64 { return uint64(max(int64(old), int64(a))) }}
	atomicSwap      = &atomicOp{operands: 2, update: compareAndSwap}

	atomicFAdd      = floatAtomic(func(f *format, old, a float64) uint64 { return f.fma(a, 1, old, toNearestEven) })
	atomicFSubtract = floatAtomic(func(f *format, old, a float64) uint64 { return f.fma(a, -1, old, toNearestEven) })
	atomicFMin      = extremeAtomic(math.Min)
	atomicFMax      = extremeAtomic(math.Max)
	atomicFSwap     = &atomicOp{operands: 2, float: true, update: compareAndSwap}
)

// The operations as each family of messages numbers them.
var (
	lscAtomics = map[int]*atomicOp{
		0x08: atomicIncrement, 0x09: atomicDecrement, 0x0a: atomicLoad, 0x0b: atomicExchange, 0x0c: atomicAdd, 0x0d: atomicSubtract,
		0x0e: atomicSMin, 0x0f: atomicSMax, 0x10: atomicUMin, 0x11: atomicUMax, 0x12: atomicSwap,
		0x13: atomicFAdd, 0x14: atomicFSubtract, 0x15: atomicFMin, 0x16: atomicFMax, 0x17: atomicFSwap,
		0x18: atomicAnd, 0x19: atomicOr, 0x1a: atomicXor,
	}
	portAtomics = map[int]*atomicOp{
		0x1: atomicAnd, 0x2: atomicOr, 0x3: atomicXor, 0x4: atomicExchange, 0x5: atomicIncrement, 0x6: atomicDecrement,
		0x7: atomicAdd, 0x8: atomicSubtract, 0xa: atomicSMax, 0xb: atomicSMin, 0xc: atomicUMax, 0xd: atomicUMin, 0xe: atomicSwap,
	}
	portFloatAtomics = map[int]*atomicOp{1: atomicFMax, 2: atomicFMin, 3: atomicFSwap, 4: atomicFAdd, 5: atomicFSubtract}
)

var floatsBySize = map[int]*format{2: half, 4: single, 8: double}

// atomic applies s.atomic for each lane, the lowest first. The data has a row for each operand.
func (t *thread) atomic(m *message, s *scatter) {
	op, row := s.atomic, alignUp(m.lanes*s.slot, t.target.registerSize)
	if op.operands > 0 {
		row = max(row, len(s.data)/op.operands)
	}
	if s.size < 2 || len(s.data) < row*op.operands || len(s.addresses) < m.lanes*s.addressSize || len(m.reply) > 0 && len(m.reply) < m.lanes*s.slot {
		t.stop(unsupported("a message whose lengths do not fit its shape"))
		return
	}
	d := dataType{size: s.size, signed: op.signed}
	if op.float {
		d.float = floatsBySize[s.size]
	}
	changed := false
	for rest := m.mask; rest != 0 && t.err == nil; rest &= rest - 1 {
		lane := bits.TrailingZeros32(rest)
		address := load(s.addresses[lane*s.addressSize:], s.addressSize) + s.offset
		t.checkAlignment(address, uint64(s.size))
		var operands [2]uint64
		for i := range op.operands {
			operands[i] = d.extend(load(s.data[i*row+lane*s.slot:], s.size))
		}
		var cell [8]byte
		t.access(s.space, address, cell[:s.size], false)
		old := le.Uint64(cell[:])
		if len(m.reply) > 0 {
			store(m.reply[lane*s.slot:], s.slot, old)
		}
		if updated := t.kernel.Reading.atomic(op, d, d.extend(old), operands[0], operands[1]) & d.ones(); updated != old {
			le.PutUint64(cell[:], updated)
			t.access(s.space, address, cell[:s.size], true)
			changed = true
		}
	}
	if !changed { // it may be waiting for another thread
		t.state = yielded
	}
}
