package gen

import (
	"math/bits"
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// tableLength is the length of the read-only buffer that pointers inside aggregates point into.
const tableLength = 16

// pointee returns what those pointers point to. The Khronos translator takes every pointer in an
// aggregate for one to i8, and writes invalid SPIR-V if the code uses it otherwise.
func (g *generator) pointee() *ir.Type {
	if g.on(fTypedPointer) {
		return ir.I32
	}
	return ir.I8
}

// leaf returns a new scalar or vector that depends on run-time input.
func (b *body) leaf(t *ir.Type) *ir.Value {
	// Effort seldom lasts as far as the leaves, so optional arithmetic comes free, one level deep.
	if !b.computing && b.hasArithmeticFor(t) && b.percent(40) {
		b.computing = true
		defer func() { b.computing = false }()
		return b.compute(t, 0)
	}
	x := b.someInteger()
	if !isInteger(t) || b.percent(85) {
		x = b.Binary(pick(b.dice, ir.OpAdd, ir.OpXor, ir.OpSub, ir.OpMul), x, ir.ConstInt(x.Type, b.Uint64()|1))
	}
	return b.fromInteger(t, x)
}

func (b *body) hasArithmeticFor(t *ir.Type) bool {
	switch {
	case b.hasOperationsFor(t):
		return true
	case isInteger(t):
		return b.features.hasAny(anyOf{fVariableShift, fDivision, fMinMax, fBitIntrinsics, fOverflow, fVectorBitcast})
	case isVector(t):
		return b.features.hasAny(anyOf{fVectorMath, fShuffle, fDynamicLane, fVectorBitcast})
	default:
		return isFloat(t) && b.on(fFloatMath)
	}
}

// someInteger returns an integer of any width that depends on run-time input.
func (b *body) someInteger() *ir.Value {
	known := b.bindingsThat(func(v value) bool { return v.defined.any() })
	if len(known) > 0 && b.IntN(3*len(known)+1) > 0 {
		v := b.take(known)
		leaf := b.extract(v, pick(b.dice, v.defined.leavesIn(v.Type)...).Path).Value
		if isVector(leaf.Type) {
			leaf = b.ExtractElement(leaf, b.lane(leaf.Type))
		}
		return b.toInteger(leaf)
	}
	t := b.integerType()
	var m menu[func() value]
	m.add(b.canInput(t), 6, func() value { return b.read(b.input(t).place()) })
	m.add(b.canParam(t), 6, func() value { return b.param(all(t)) })
	m.add(true, 1, func() value { return whole(b.resize(b.someID(), ir.I32)) })
	return b.offer(m.choose(b.dice)()).Value
}

// word returns an i32 that depends on run-time input.
func (b *body) word() *ir.Value { return b.resize(b.someInteger(), ir.I32) }

// below returns x, an i32, brought into the range from 0 to n-1.
func (b *body) below(x *ir.Value, n int) *ir.Value {
	mask := 1<<bits.Len(uint(n-1)) - 1
	x = b.Binary(ir.OpAnd, x, i32(mask))
	if mask == n-1 {
		return x
	}
	return b.Select(b.Compare(ir.ULT, x, i32(n)), x, i32(b.IntN(n)))
}

// resize converts between integer types.
func (b *body) resize(x *ir.Value, t *ir.Type) *ir.Value {
	switch {
	case x.Type.Bits > t.Bits:
		return b.Op(ir.OpTrunc, t, x)
	case x.Type.Bits < t.Bits:
		return b.Op(pick(b.dice, ir.OpZExt, ir.OpSExt), t, x)
	default:
		return x
	}
}

// toInteger returns an integer that tells the values of the scalar x apart.
func (b *body) toInteger(x *ir.Value) *ir.Value {
	switch {
	case isFloat(x.Type):
		return b.Op(ir.OpBitcast, ir.Int(x.Type.Bits), x)
	case isPointer(x.Type):
		return b.Load(b.pointee(), x, b.pointee().Align())
	case isBool(x.Type):
		return b.resize(x, ir.I32)
	default:
		return x
	}
}

// fromInteger returns a scalar or vector of type t that depends on the integer x.
func (b *body) fromInteger(t *ir.Type, x *ir.Value) *ir.Value {
	switch {
	case isBool(t):
		return b.bitOf(x)
	case isFloat(t):
		return b.floatFrom(t, x)
	case isVector(t):
		return b.vectorFrom(t, x)
	case isPointer(t):
		return b.inSpace(b.GEP(b.pointee(), b.tablePointer(), b.below(b.resize(x, ir.I32), tableLength)), t.Space)
	case t.Bits == 64 && x.Type.Bits < 64 && b.percent(70):
		return b.Binary(ir.OpMul, b.resize(x, t), ir.ConstInt(t, b.Uint64()|1)) // fills the upper half
	default:
		return b.resize(x, t)
	}
}

func (b *body) bitOf(x *ir.Value) *ir.Value {
	bit := b.Binary(ir.OpAnd, x, ir.ConstInt(x.Type, 1<<b.IntN(4)))
	return b.Compare(pick(b.dice, ir.NE, ir.EQ), bit, ir.Zero(x.Type))
}

// mix folds the scalar or vector x into sum, an i32 checksum that is nil at first.
func (b *body) mix(sum, x *ir.Value) *ir.Value {
	if isVector(x.Type) {
		for lane := range x.Type.Len {
			sum = b.mix(sum, b.ExtractElement(x, i32(lane)))
		}
		return sum
	}
	if x = b.toInteger(x); x.Type.Bits == 64 {
		sum = b.mix(sum, b.resize(b.Binary(ir.OpLShr, x, i64(32)), ir.I32))
	}
	if x = b.resize(x, ir.I32); sum == nil {
		return x
	}
	return b.Binary(ir.OpAdd, b.Binary(ir.OpMul, sum, i32(31)), x)
}

var integerPredicates = []ir.Pred{ir.ULT, ir.SLT, ir.UGT, ir.SGT, ir.ULE, ir.SLE, ir.UGE, ir.SGE}

// condition returns an i1 that depends on run-time input.
func (b *body) condition() *ir.Value {
	switch {
	case b.maybe(fPeephole, 30) && b.chained < maxChain:
		t := b.integerType()
		return b.Compare(b.somePredicate(t), b.operation(t, 0), b.argument(t, 0))
	case b.maybe(fBool, 40):
		return b.operand(ir.I1, 0)
	case b.maybe(fFloatMath, 40):
		return b.compareFloats()
	case b.percent(50):
		x := b.someInteger()
		if !b.permits(x.Type) {
			x = b.resize(x, ir.I32) // it holds the bits of a float
		}
		return b.Compare(pick(b.dice, integerPredicates...), x, b.leaf(x.Type))
	default:
		return b.bitOf(b.someInteger())
	}
}

// compute returns the result of one operation that yields the scalar or vector type t.
func (b *body) compute(t *ir.Type, effort int) *ir.Value {
	switch {
	case b.hasOperationsFor(t) && b.percent(70):
		return b.operation(t, effort)
	case isInteger(t):
		return b.computeInteger(t, effort)
	case isBool(t):
		return b.Binary(pick(b.dice, ir.OpXor, ir.OpAnd, ir.OpOr), b.operand(t, effort), b.condition())
	case isVector(t):
		return b.computeVector(t, effort)
	case isFloat(t) && b.on(fFloatMath):
		return b.computeFloat(t, effort)
	default:
		return b.fromInteger(t, b.operand(b.integerType(), effort))
	}
}

var wrappingOps = []ir.Op{ir.OpAdd, ir.OpSub, ir.OpXor, ir.OpMul, ir.OpAnd, ir.OpOr}

func (b *body) computeInteger(t *ir.Type, effort int) *ir.Value {
	x := func() *ir.Value { return b.operand(t, effort) }
	y := func() *ir.Value { return b.operand(t, 0) }
	shift := func(count *ir.Value) *ir.Value {
		return b.siblings(x(), count, ir.OpShl, ir.OpLShr, ir.OpAShr)
	}
	var m menu[func() *ir.Value]
	m.add(true, 3, func() *ir.Value { return b.siblings(x(), y(), wrappingOps...) })
	m.add(true, 1, func() *ir.Value { return shift(ir.ConstInt(t, uint64(b.between(1, t.Bits/2)))) })
	m.add(effort > 0, 2, func() *ir.Value { return b.resize(b.checksum(nil, b.value(b.someRequest(b.someType()), effort)), t) })
	m.add(b.on(fVariableShift), 8, func() *ir.Value { return shift(b.Binary(ir.OpAnd, y(), ir.ConstInt(t, uint64(t.Bits-1)))) })
	m.add(b.on(fDivision) && t.Bits <= 32, 8, func() *ir.Value { return b.divide(x(), y()) })
	m.add(b.on(fMinMax), 8, func() *ir.Value { return b.minMax(x()) })
	m.add(b.on(fBitIntrinsics), 8, func() *ir.Value { return b.bitIntrinsic(x()) })
	m.add(b.on(fOverflow), 8, func() *ir.Value {
		pair := b.overflow(t, effort)
		return b.Binary(ir.OpXor, b.ExtractValue(pair, 0), b.resize(b.ExtractValue(pair, 1), t))
	})
	m.add(b.on(fFloatMath), 4, func() *ir.Value { return b.roundFloat(t, effort) })
	m.add(len(b.reinterpretations(t)) > 0, 8, func() *ir.Value { return b.reinterpret(t, effort) })
	return m.choose(b.dice)()
}

// divide keeps the divisor from 1 to 127, where neither kind of division can trap.
func (b *body) divide(x, y *ir.Value) *ir.Value {
	divisor := ir.ConstInt(x.Type, uint64(b.between(2, 127)))
	if b.percent(60) {
		divisor = b.Binary(ir.OpOr, b.Binary(ir.OpAnd, y, ir.ConstInt(x.Type, 127)), ir.ConstInt(x.Type, 1<<b.IntN(4)))
	} else {
		x = b.Binary(ir.OpXor, x, y)
	}
	return b.siblings(x, divisor, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem)
}

// siblings applies one of the operations, or combines two of them on the same operands, which a
// compiler may mistake for one.
func (b *body) siblings(x, y *ir.Value, ops ...ir.Op) *ir.Value {
	ops = slices.Clone(ops)
	shuffle(b.dice, ops)
	result := b.Binary(ops[0], x, y)
	if b.percent(35) {
		result = b.Binary(ir.OpAdd, b.Binary(ir.OpMul, result, ir.ConstInt(x.Type, 3)), b.Binary(ops[1], x, y))
	}
	return result
}

func (b *body) integerIntrinsic(name string, args ...*ir.Value) *ir.Value {
	return b.intrinsic(name, []*ir.Type{args[0].Type}, args[0].Type, args...)
}

func (b *body) minMax(x *ir.Value) *ir.Value {
	name := pick(b.dice, "smin", "smax", "umin", "umax", "abs")
	if name == "abs" {
		// The lowest bit keeps x from the one value whose magnitude does not fit.
		return b.integerIntrinsic(name, b.Binary(ir.OpOr, x, ir.ConstInt(x.Type, 1)), ir.Zero(ir.I1))
	}
	return b.integerIntrinsic(name, x, b.operand(x.Type, 0))
}

func (b *body) bitIntrinsic(x *ir.Value) *ir.Value {
	switch name := pick(b.dice, "ctpop", "ctlz", "cttz", "bswap", "fshl"); {
	case name == "ctlz" || name == "cttz":
		return b.integerIntrinsic(name, x, ir.Zero(ir.I1))
	case name == "fshl":
		// The translator's expansion shifts by the whole width when the count is zero.
		return b.integerIntrinsic(name, x, b.operand(x.Type, 0), ir.ConstInt(x.Type, uint64(b.between(1, x.Type.Bits-1))))
	case name == "bswap" && x.Type.Bits > 8:
		return b.integerIntrinsic(name, x)
	default:
		return b.integerIntrinsic("ctpop", x)
	}
}

func isOverflowPair(t *ir.Type) bool {
	return len(t.Fields) == 2 && t.Name == "" && !t.Packed && isInteger(t.Fields[0]) && isBool(t.Fields[1])
}

func (b *body) overflow(t *ir.Type, effort int) *ir.Value {
	name := pick(b.dice, "uadd", "usub", "sadd", "umul")
	if name == "sadd" && t.Bits == 8 {
		name = "uadd" // the Khronos translator has no signed one for bytes
	}
	return b.intrinsic(name+".with.overflow", []*ir.Type{t}, ir.Struct(t, ir.I1), b.operand(t, effort), b.operand(t, 0))
}
