package gen

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// output writes v's defined leaves to a buffer: whole, field by field, or as a checksum.
func (b *body) output(v value) {
	switch {
	case !v.defined.any():
	case isPlain(v.Type) && (len(v.defined) > 8 || b.percent(88)):
		b.write(b.outputSlot(v.Type).place(), v)
	case len(v.defined) <= 4 && b.percent(50):
		for _, leaf := range v.defined.leavesIn(v.Type) {
			x := b.extract(v, leaf.Path).Value
			if !isPlain(x.Type) {
				x = b.toInteger(x)
			}
			b.write(b.outputSlot(x.Type).place(), whole(x))
		}
	default:
		b.outputWord(b.checksum(nil, v))
	}
}

func (b *body) outputWord(x *ir.Value) { b.write(b.outputSlot(ir.I32).place(), whole(x)) }

// outputObject writes a variable's defined leaves to a buffer.
func (b *body) outputObject(o *object) {
	switch {
	case isPlain(o.t) && b.canCopy() && b.percent(60):
		b.copyMemory(b.outputSlot(o.t).place(), o.place())
	case b.readOp(o.t) == ir.OpLoad && b.percent(70):
		b.output(b.read(o.place()))
	default:
		b.outputWord(b.checksumOf(nil, o.place()))
	}
}

// checksum folds v's defined leaves into sum.
func (b *body) checksum(sum *ir.Value, v value) *ir.Value {
	for _, leaf := range v.defined.leavesIn(v.Type) {
		sum = b.mix(sum, b.extract(v, leaf.Path).Value)
	}
	return sum
}

// checksumOf folds the defined leaves in memory at p into sum.
func (b *body) checksumOf(sum *ir.Value, p place) *ir.Value {
	for _, leaf := range p.defined().leavesIn(p.t) {
		sum = b.mix(sum, b.load(b.member(p, leaf.Path)))
	}
	return sum
}

// absorb returns v with one leaf changed so that it also depends on the i32 sum.
func (b *body) absorb(v value, sum *ir.Value) value {
	leaves := v.defined.leavesIn(v.Type)
	if len(leaves) == 0 {
		return v
	}
	// A bit or a pointer would lose most of the sum.
	leaf := pick(b.dice, leaves...)
	if i := slices.IndexFunc(leaves, func(l ir.Leaf) bool { return isPlain(l.Type) }); i >= 0 && !isPlain(leaf.Type) {
		leaf = leaves[i]
	}
	return b.replace(v, leaf.Path, b.perturb(b.extract(v, leaf.Path).Value, sum))
}

// replace returns v with another value for the leaf at a path.
func (b *body) replace(v value, at []int, changed *ir.Value) value {
	switch {
	case !v.Type.IsAggregate():
		return whole(changed)
	case b.features.covers(insertFeatures(v.Value, at)):
		return b.insert(v, whole(changed), at)
	}
	return b.assemble(request{v.Type, v.defined}, func(path []int) *ir.Value {
		if slices.Equal(path, at) {
			return changed
		}
		return b.extract(v, path).Value
	})
}

// perturb returns a scalar or vector of x's type that depends on both x and the i32 sum.
func (b *body) perturb(x, sum *ir.Value) *ir.Value {
	switch {
	case isVector(x.Type):
		lane := i32(b.IntN(x.Type.Len))
		return b.InsertElement(x, b.perturb(b.ExtractElement(x, lane), sum), lane)
	case isInteger(x.Type):
		return b.Binary(pick(b.dice, ir.OpAdd, ir.OpXor), x, b.resize(sum, x.Type))
	default:
		return b.fromInteger(x.Type, b.mix(sum, x))
	}
}
