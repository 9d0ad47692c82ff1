package gen

import (
	"encoding/binary"

	"github.com/igcfuzz/igcfuzz/ir"
)

// Every float in a kernel is tame: finite, and a whole multiple of the last place of 1/16. Sums of
// tame floats are never denormal, and no NaN ever arises, so OpenCL fixes every result.

func mantissaBits(t *ir.Type) int {
	switch t.Bits {
	case 16:
		return 10
	case 32:
		return 23
	default:
		return 52
	}
}

// powerOfTwo returns the bit pattern of 2 to the given power.
func powerOfTwo(t *ir.Type, power int) uint64 {
	bias := 1<<(t.Bits-mantissaBits(t)-2) - 1
	return uint64(bias+power) << mantissaBits(t)
}

// signAndMantissa returns the mask of all bits but the exponent's.
func signAndMantissa(t *ir.Type) uint64 { return 1<<(t.Bits-1) | (1<<mantissaBits(t) - 1) }

// number returns the bits of an integer or of a tame float.
func (d dice) number(t *ir.Type) uint64 {
	switch {
	case isFloat(t) && d.percent(4):
		return 0
	case isFloat(t):
		return d.Uint64()&signAndMantissa(t) | powerOfTwo(t, d.between(-4, 8))
	case d.percent(12):
		sign := uint64(1) << (t.Bits - 1)
		return pick(d, 0, 1, ^uint64(0), sign, sign-1, uint64(d.IntN(64)))
	default:
		return d.Uint64()
	}
}

// undefined returns undef or poison.
func (g *generator) undefined(t *ir.Type) value {
	if g.maybe(fPoison, 70) {
		return value{ir.Poison(t), noLeaves(t)}
	}
	return value{ir.Undef(t), noLeaves(t)}
}

// zero returns zeroinitializer. Null pointers do not count as defined: nothing may follow them.
func zero(t *ir.Type) value {
	defined := noLeaves(t)
	for i, leaf := range t.Leaves() {
		defined[i] = !isPointer(leaf.Type)
	}
	return value{ir.Zero(t), defined}
}

// literal returns a constant number, or vector of numbers.
func (g *generator) literal(t *ir.Type) *ir.Value {
	switch {
	case isVector(t):
		lanes := make([]*ir.Value, t.Len)
		for i := range lanes {
			lanes[i] = g.literal(t.Elem)
		}
		return ir.ConstAggregate(t, lanes...)
	case isFloat(t):
		return ir.ConstFloat(t, g.datum(g.dice, t))
	default:
		return ir.ConstInt(t, g.datum(g.dice, t))
	}
}

// constant returns a constant in which the needed leaves, pointers aside, are defined.
func (g *generator) constant(t *ir.Type, need leafSet) value {
	switch {
	case isPointer(t):
		return zero(t)
	case !t.IsAggregate():
		return whole(g.literal(t))
	}
	members := make([]*ir.Value, t.NumMembers())
	var defined leafSet
	for i := range members {
		memberType, memberNeed := t.Member(i), need.member(t, []int{i})
		var member value
		switch {
		case !memberNeed.any() && g.maybe(fUndefMember, 50):
			member = g.undefined(memberType)
		case memberType.IsAggregate() && g.maybe(fZero, 20):
			member = zero(memberType)
		default:
			member = g.constant(memberType, memberNeed)
		}
		members[i], defined = member.Value, append(defined, member.defined...)
	}
	return value{ir.ConstAggregate(t, members...), defined}
}

// randomBytes returns count values of type t as they lie in memory, with noise for padding.
func (g *generator) randomBytes(t *ir.Type, count int) []byte {
	// One draw stands for all the bytes, which have no bearing on the kernel's shape.
	d := dice{seeded(g.Uint64())}
	data := make([]byte, 0, t.Size()*count+8)
	for len(data) < t.Size()*count {
		data = binary.LittleEndian.AppendUint64(data, d.Uint64())
	}
	var word [8]byte
	for _, leaf := range t.Leaves() {
		scalar := leaf.Type.Scalar()
		if isPointer(scalar) {
			continue
		}
		for i := range count {
			for lane := range leaf.Type.NumScalars() {
				binary.LittleEndian.PutUint64(word[:], g.datum(d, scalar))
				copy(data[i*t.Size()+leaf.Offset+lane*scalar.Size():], word[:scalar.Size()])
			}
		}
	}
	return data[:t.Size()*count]
}

func i32(n int) *ir.Value { return ir.ConstInt(ir.I32, uint64(n)) }
func i64(n int) *ir.Value { return ir.ConstInt(ir.I64, uint64(n)) }
