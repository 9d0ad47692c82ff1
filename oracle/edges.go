package oracle

import (
	"math"
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// numEdges is how many edge values each type has.
const numEdges = 14

// edgeValue returns the bits of the nth edge value of an integer or a float.
func edgeValue(t *ir.Type, n int) uint64 {
	width := min(t.Bits, 64)
	sign := uint64(1) << (width - 1)
	if t.Kind == ir.KindInt {
		half := uint64(1) << (width / 2)
		edges := [numEdges]uint64{0, math.MaxUint64, sign, sign - 1, 1, 2, sign + 1, math.MaxUint64 - 1, half, half - 1, uint64(width - 1), uint64(width), 0x80, 0xff}
		return edges[n%numEdges] & mask(width)
	}
	number := func(x float64) uint64 { return floatBits(x, width) }
	infinity := number(math.Inf(1))
	leastNormal := infinity & -infinity
	return [numEdges]uint64{
		sign, 0, number(math.NaN()), infinity, sign | infinity, infinity - 1, sign | (infinity - 1), leastNormal, 1,
		number(1), number(-1), number(0.5), number(-2.5), number(1) - 1,
	}[n%numEdges]
}

// constants are those that a module compares with, and so the values at which it changes its mind.
type constants struct {
	ints   []uint64 // sign-extended
	floats []float64
}

func constantsOf(m *ir.Module) (found constants) {
	for v := range m.Instructions() {
		if v.Op != ir.OpICmp && v.Op != ir.OpFCmp && v.Op != ir.OpSwitch {
			continue
		}
		for _, arg := range v.Args {
			if arg.Op == ir.OpConstInt && arg.Wide == nil {
				found.ints = append(found.ints, uint64(arg.SignedInt()))
			} else if arg.Op == ir.OpConstFloat {
				found.floats = append(found.floats, floatValue(arg.Bits, arg.Type.Bits))
			}
		}
	}
	return found
}

// style says how to make one draw. The first go through every edge value in every place, floats and then
// integers, on the smallest launch, where one undefined operation spoils least. The rest are mixtures.
func (e *explorer) style(draw int) (s shape, inputs *inputSource, scalars intRange) {
	if s = e.large; draw < 2*numEdges || draw%4 == 0 {
		s = e.small
	}
	ranges := s.best.ranges
	inputs = &inputSource{random: e.random, seen: map[uint64]bool{}}
	if draw < 2*numEdges {
		kind, next := []ir.Kind{ir.KindFloat, ir.KindInt}[draw/numEdges], draw
		inputs.data, inputs.oddData = ranges.data, func(t *ir.Type) (uint64, bool) {
			if t.Kind != kind {
				return 0, false
			}
			next++
			return edgeValue(t, next-1), true
		}
		if kind == ir.KindFloat || len(s.Buffers) < 2 { // else the integer arguments are likely lengths
			inputs.oddArgs = inputs.oddData
		}
		return s, inputs, ranges.scalars
	}
	if all := s.ranges(); e.random.IntN(2) == 0 {
		ranges.data = all[e.random.IntN(len(all))].data
	}
	lengths := []uint64{0, 1, 2, 3}
	for _, n := range slices.Concat(s.Local[:s.Dims], s.Global[:s.Dims], []int{s.WorkItems()}) {
		lengths = append(lengths, uint64(n-1), uint64(n), uint64(n+1))
	}
	inputs.data = ranges.data
	inputs.oddArgs = e.mixture(oneOf(e, 0.2, 0.5, 1), lengths)
	inputs.oddData = e.mixture(oneOf(e, 0, 0.1, 0.5), nil)
	return s, inputs, ranges.scalars
}

func oneOf[T any](e *explorer, values ...T) T { return values[e.random.IntN(len(values))] }

// mixture gives a share of the scalars an edge value, a length, a value beside one of the kernel's
// constants, or the value of another, so that comparisons come out equal too.
func (e *explorer) mixture(share float64, lengths []uint64) oddValue {
	var previous [2]uint64
	var previousType [2]*ir.Type
	return func(t *ir.Type) (bits uint64, ok bool) {
		if e.random.Float64() >= share || t.Bits > 64 {
			return 0, false
		}
		isInt, slot := t.Kind == ir.KindInt, 0
		if isInt {
			slot = 1
		}
		switch choice := e.random.IntN(6); {
		case choice < 3 && isInt && lengths != nil:
			bits = oneOf(e, lengths...)
		case choice < 2 && previousType[slot] != nil && previousType[slot].Equal(t):
			bits = previous[slot]
		case choice < 5 && choice >= 3 && isInt && e.constants.ints != nil:
			bits = oneOf(e, e.constants.ints...) + oneOf[uint64](e, 0, 0, 1, math.MaxUint64)
		case choice < 5 && choice >= 3 && !isInt && e.constants.floats != nil:
			bits = floatBits(oneOf(e, e.constants.floats...)+oneOf(e, 0, 0, 0.25, -0.25), t.Bits)
		default:
			bits = edgeValue(t, e.random.IntN(numEdges))
		}
		previous[slot], previousType[slot] = bits, t
		return bits & mask(t.Bits), true
	}
}
