package gen

import (
	"math"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// This file draws from the table of operations. A result is settled if the oracle knows its every
// bit, and then it may go anywhere. Otherwise it is loose, and goes only into other loose
// operations and from there to an output, where the oracle's bounds judge it.

// maxChain bounds how many operations feed each other without costing effort.
const maxChain = 3

var tableFeatures = anyOf{fIntegerBuiltins, fFloatBuiltins, fInexactMath, fRelational, fConversions, fLaneBuiltins, fFullDivision, fFullShift}

// canOperateOn reports whether the kernel may do arithmetic on whole values of type t.
func (g *generator) canOperateOn(t *ir.Type) bool {
	scalar := t.Scalar()
	return (isInteger(scalar) && !isOdd(scalar) || isFloat(scalar) && g.on(fFloatMath)) && (!isVector(t) || g.on(fVectorMath)) && g.permits(t)
}

func (b *body) hasOperationsFor(t *ir.Type) bool {
	if b.features.Profile() == Aggregates || !b.canOperateOn(t) {
		return false
	}
	if b.hasTransfersFor(t) {
		return true
	}
	if isFloat(t.Scalar()) {
		return b.features.hasAny(anyOf{fFloatBuiltins, fConversions, fRelational, fLaneBuiltins})
	}
	return b.features.hasAny(anyOf{fIntegerBuiltins, fRelational, fConversions, fLaneBuiltins, fFullDivision, fFullShift, fPeephole}) ||
		!isVector(t) && b.features.hasAny(anyOf{fOddWidth, fDotProduct, fPointerCasts, fAtomics, fSubGroups, fGroupFunctions})
}

// operation returns the settled result of an operation that gives a t. A float is tame.
func (b *body) operation(t *ir.Type, effort int) *ir.Value {
	b.chained++
	defer func() { b.chained-- }()
	var m menu[func() *ir.Value]
	integers := isInteger(t.Scalar())
	m.add(b.features.hasAny(tableFeatures), 10, func() *ir.Value { return b.tame(b.fromTable(t, effort, false)) })
	m.add(b.on(fConversions), 2, func() *ir.Value { return b.tame(b.cast(t, effort, false)) })
	m.add(integers && b.on(fRelational), 3, func() *ir.Value { return b.comparison(t, effort) })
	m.add(integers && b.on(fPeephole), 10, func() *ir.Value { return b.peephole(t, effort) })
	m.add(isInteger(t) && b.on(fOddWidth), 6, func() *ir.Value { return b.oddWidth(t, effort) })
	m.add(isInteger(t) && b.canCastPointers(), 8, func() *ir.Value { return b.resize(b.fromPointers(effort), t) })
	m.add(isInteger(t) && b.isKernel() && b.on(fAtomics), 6, func() *ir.Value { return b.resize(b.updateAtomically(effort), t) })
	m.add(isInteger(t) && b.canMeet(fSubGroups), 12, func() *ir.Value { return b.collective(fSubGroups, t, effort) })
	m.add(isInteger(t) && b.canMeet(fGroupFunctions), 6, func() *ir.Value { return b.collective(fGroupFunctions, t, effort) })
	m.add(isInteger(t) && b.on(fDotProduct), 8, func() *ir.Value { return b.resize(b.dotProduct(effort), t) })
	b.addTransfers(&m, t, effort)
	if m.empty() || b.isFull() {
		return b.literal(t)
	}
	return m.choose(b.dice)()
}

// fromTable applies some row that gives a t, or returns a plain operand if it comes across none.
func (b *body) fromTable(t *ir.Type, effort int, loose bool) *ir.Value {
	on := slices.DeleteFunc(slices.Clone(tableFeatures), func(f feature) bool { return !b.on(f) })
	const tries = 24
	for range tries {
		feature := pick(b.dice, on...)
		f := pick(b.dice, forms[feature]...)
		if old, ok := intrinsicFeatures[f.Name]; ok && f.isIntrinsic() && !b.on(old) || !loose && f.isLoose() || b.julia && f.needsBitInstructions() {
			continue
		}
		if params := b.signature(f, t); params != nil && b.canJudge(f, params[0]) {
			b.note(feature)
			return b.apply(f, t, params, effort, loose)
		}
	}
	return b.operand(t, effort)
}

func (f form) isLoose() bool { return f.ULP > 0 || f.Loose || f.Effect == ops.Writes }

// canJudge reports whether the oracle bounds f on a t, and in good time: it computes doubles in 192 bits.
func (b *body) canJudge(f form, t *ir.Type) bool {
	const mostDoubles = 300
	bits, lanes := t.Scalar().Bits, t.NumScalars()
	return f.ULP == 0 || !math.IsInf(f.Bound(bits, lanes), 0) && (bits < 64 || lanes*b.launch.WorkItems() <= mostDoubles)
}

// apply emits f on operands within its domain.
func (b *body) apply(f form, t *ir.Type, params []*ir.Type, effort int, loose bool) *ir.Value {
	signed := b.percent(50)
	if f.op != ir.OpInvalid || f.isIntrinsic() {
		signed = f.op == ir.OpSDiv || f.op == ir.OpSRem
	}
	if f.Name == "convert" {
		return b.convert(t, params[0], effort, loose)
	}
	args := make([]*ir.Value, len(params))
	for i, share := range b.split(effort, len(params)) {
		switch param := params[i]; {
		case f.letters[i+1] == '#':
			args[i] = ir.Zero(ir.I1)
		case f.letters[i+1] == 'p':
			args[i] = ownAddress(b.outputSlot(param))
		case f.Name == "is.fpclass" && i == 1:
			args[i] = i32(b.between(1, 1<<8-2)<<2 | 3*b.IntN(2)) // both kinds of NaN, or neither
		case isFloat(param.Scalar()):
			args[i] = b.floatArgument(param, share, loose, isInteger(t.Scalar()))
		case i == 0:
			args[i] = b.variableArgument(param, share)
		default:
			args[i] = b.argument(param, share)
		}
	}
	b.confine(f, args, signed)
	switch {
	case f.op != ir.OpInvalid && loose:
		return b.flagLoose(b.Op(f.op, t, args...))
	case f.op != ir.OpInvalid:
		return b.Op(f.op, t, args...)
	case f.isIntrinsic():
		return b.applyIntrinsic(f, t, args)
	}
	var m mangler
	for i, param := range params {
		if f.letters[i+1] == 'p' {
			m.pointer(ir.SpaceGlobal)
		}
		m.add(param, f.isSigned(i, signed))
	}
	return b.callExternal(ops.Mangle(f.spelling, m.text), ir.SPIRFunc, t, args...)
}

// isSigned reports whether parameter i of an OpenCL C function is signed, in the overload for a sign.
func (f form) isSigned(i int, signed bool) bool {
	switch letter := f.letters[i+1]; {
	case f.Domain == ops.Exponent || letter == 'p' || f.letters[0] == 'i':
		return true
	case letter == 'i' || f.Name == "nan" || f.Name == "upsample" && i == 1 || letter == 'n' && f.letters[1] == '*':
		return false
	}
	return signed
}

func (b *body) applyIntrinsic(f form, t *ir.Type, args []*ir.Value) *ir.Value {
	name, overloads := strings.TrimPrefix(f.spelling, "llvm."), []*ir.Type{t}
	switch last := args[len(args)-1].Type; {
	case f.Name == "is.fpclass":
		return b.widen(b.intrinsic(name, []*ir.Type{args[0].Type}, like(t, ir.I1), args...), t)
	case f.letters[0] == 'e':
		overloads[0] = last
	case strings.ContainsAny(f.letters, "nxi"):
		overloads = append(overloads, last)
	}
	return b.intrinsic(name, overloads, t, args...)
}

// floatArgument returns a float operand. One that is only tested or saturated may be far from tame
// and leave the result settled.
func (b *body) floatArgument(t *ir.Type, effort int, loose, tested bool) *ir.Value {
	switch {
	case loose && b.chained < maxChain && b.percent(25):
		return b.looseOperation(t, effort)
	case effort == 0 && (loose || tested) && b.maybe(fEdgeValues, 70):
		return b.edgeFloats(t, loose)
	default:
		return b.argument(t, effort)
	}
}

// tame returns x, with a constant in place of each float that is not finite or is below 1/16.
func (b *body) tame(x *ir.Value) *ir.Value {
	t := x.Type
	if !isFloat(t.Scalar()) || x.IsConst() || x.Op == ir.OpLoad {
		return x
	}
	size := b.intrinsic("fabs", []*ir.Type{t}, t, x)
	infinity := (uint64(1)<<(t.Scalar().Bits-1) - 1) &^ signAndMantissa(t.Scalar())
	within := b.Binary(ir.OpAnd, b.Compare(ir.OGE, size, splat(t, powerOfTwo(t.Scalar(), -4))), b.Compare(ir.OLT, size, splat(t, infinity)))
	return b.Select(within, x, b.literal(t))
}

func (b *body) looseOperation(t *ir.Type, effort int) *ir.Value {
	b.chained++
	defer func() { b.chained-- }()
	if b.maybe(fConversions, 15) {
		return b.cast(t, effort, true)
	}
	return b.fromTable(t, effort, true)
}

func (b *body) canOutputLoose() bool {
	return b.isKernel() && b.on(fFloatMath) && b.features.hasAny(anyOf{fFloatBuiltins, fInexactMath, fRelational, fConversions})
}

// outputLoose writes a loose result to a buffer, alone or as a field of an aggregate.
func (b *body) outputLoose(effort int) {
	outer := b.someTypeThat(isPlain)
	leaves := slices.DeleteFunc(outer.Leaves(), func(leaf ir.Leaf) bool {
		return !isFloat(leaf.Type.Scalar()) || !b.canOperateOn(leaf.Type)
	})
	if outer.IsAggregate() && len(leaves) > 0 && b.percent(40) {
		leaf, base := pick(b.dice, leaves...), b.value(all(outer), 0)
		v := b.replace(base, leaf.Path, b.looseOperation(leaf.Type, effort))
		b.write(b.outputSlot(outer).place(), v)
		return
	}
	t := pick(b.dice, b.floatTypes()...)
	if b.on(fFloatBuiltins) && b.percent(10) || b.on(fRelational) && b.percent(30) {
		t = b.integerType()
	}
	if b.maybe(fVectorMath, 60) {
		t = b.vectorOf(t)
	}
	x := b.looseOperation(t, effort)
	b.write(b.outputSlot(t).place(), whole(x))
}
