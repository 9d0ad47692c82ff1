package emu

import (
	"math"
	"math/bits"
	"strconv"
)

// A condition is the set of orderings for which it holds.
type condition uint8

const (
	less condition = 1 << iota
	equal
	greater
	unordered

	anyOrder = less | equal | greater | unordered
)

var conditions = map[string]condition{
	"": 0, "lt": less, "le": less | equal, "eq": equal, "ge": greater | equal, "gt": greater,
	"ne": anyOrder &^ equal, "un": unordered, "eo": anyOrder,
}

func order[T uint64 | float64](a, b T) condition {
	switch {
	case a < b:
		return less
	case a > b:
		return greater
	case a == b:
		return equal
	}
	return unordered
}

// order compares two operands' values as numbers, whatever their types.
func (t *thread) order(x, y *dataType, a, b uint64) condition {
	if x.float != nil {
		return order(t.number(x.float, a), t.number(y.float, b))
	}
	switch aNegative, bNegative := x.isNegative(a), y.isNegative(b); {
	case aNegative == bNegative:
		return order(a, b)
	case aNegative:
		return less
	}
	return greater
}

func (t *thread) control() uint32 { return le.Uint32(t.registers[controlAt:]) }

func (t *thread) rounding() rounding { return rounding(field(t.control(), 5, 4)) }

// flushed applies the thread's denormal mode.
func (t *thread) flushed(f *format, v uint64) uint64 {
	if t.control()&f.keepsDenormals == 0 {
		return f.flush(v)
	}
	return v
}

func (t *thread) number(f *format, v uint64) float64 { return f.value(t.flushed(f, v)) }

func (t *Target) decodeInteger(in *instruction, op operation) *Error {
	in.execute, in.integer = op.execute, op.integer
	if in.Op == "bfn" {
		table, err := strconv.ParseUint(in.Function, 0, 8)
		if err != nil {
			return unsupported("the instruction %s", in.name())
		}
		in.integer = truthTable(table)
	}
	for i := range in.src {
		in.src[i].inverts = op.bitwise
	}
	first := &in.src[0]
	switch {
	case in.integer == nil && in.execute == nil:
		return unsupported("%s of integers", in.name())
	case in.dst.float != nil && in.Op != "mov" && in.Op != "cmp":
		return unsupported("%s of integers into a float", in.name())
	case in.saturate && in.Op != "mov" && !in.selects && in.mayExceed64Bits():
		return unsupported("saturating %s of wide integers", in.name())
	case in.Op == "shr" && first.signed && first.size < min(in.dst.size, 4) && first.kind != constant,
		in.Op == "asr" && !first.signed && first.size == 8:
		return unsupported("%s of type %s", in.Op, in.Operands[1].Type)
	case op.usesAccumulator && (in.dst.size != 4 || in.dst.kind == direct && in.dst.at%t.registerSize != 0):
		return unsupported("%s into anything but the dwords at the start of a register", in.Op)
	case in.execute == nil:
		in.execute = (*thread).computeIntegers
	}
	return nil
}

// mayExceed64Bits reports whether an integer result may be too wide to be saturated in an int64.
func (in *instruction) mayExceed64Bits() bool {
	total := 0
	for _, src := range in.src {
		if src.size == 8 {
			return true
		}
		total += src.size
	}
	return in.Op == "mul" && total == 8
}

func (in *instruction) decodeFloat(op operation) *Error {
	in.execute, in.float, in.precision = op.execute, op.float, in.src[0].float
	widen := func(f *format) {
		if f != nil && f.fraction > in.precision.fraction {
			in.precision = f
		}
	}
	widen(in.dst.float)
	for _, src := range in.src {
		widen(src.float)
	}
	switch {
	case op.usesAccumulator || in.float == nil && in.execute == nil:
		return unsupported("%s of floats", in.name())
	case in.Op == "mov":
		in.execute = (*thread).moveFloats
	case in.execute == nil:
		in.execute = (*thread).computeFloats
	}
	return nil
}

// convert turns a value of one type into the instruction's destination type.
func (t *thread) convert(in *instruction, from *dataType, v uint64) uint64 {
	to := &in.dst.dataType
	switch {
	case from.float == nil && to.float == nil:
		if in.saturate {
			return to.clamp(v, from.isNegative(v))
		}
		return v
	case to.float == nil:
		return truncate(t.number(from.float, v), *to)
	case from.float == nil && from.isNegative(v):
		v = to.float.pack(true, -v, 0, t.rounding())
	case from.float == nil:
		v = to.float.pack(false, v, 0, t.rounding())
	case from.float != to.float:
		v = t.flushed(to.float, to.float.round(t.number(from.float, v), t.rounding()))
	}
	if !in.saturate {
		return v
	}
	if x := to.float.value(v); x > 0 {
		return to.float.round(math.Min(x, 1), toNearestEven)
	}
	return 0
}

// finish writes the results, and sets the flags by comparing what was written with zero.
func (t *thread) finish(in *instruction, mask uint32, results *lanes) {
	t.write(&in.dst, mask, results)
	if in.test == 0 {
		return
	}
	var holds uint32
	to := &in.dst.dataType
	for i, v := range results[:in.Size] {
		if in.test&t.order(to, to, to.extend(v), 0) != 0 {
			holds |= 1 << i
		}
	}
	t.setFlags(in, mask, holds)
}

func (t *thread) computeIntegers(in *instruction, mask uint32) {
	a, b, c := t.sources(in, mask)
	results := a[:in.Size]
	for i := range results {
		results[i] = in.integer(in, a[i], b[i], c[i])
	}
	if in.saturate || in.dst.float != nil {
		from := dataType{size: 8, signed: in.src[0].signed || in.src[0].size < 8}
		for i, v := range results {
			results[i] = t.convert(in, &from, v)
		}
	}
	if first := (in.dst.at - accumulatorAt) / 4; in.dst.isAccumulator() && first < maxLanes {
		for rest := mask; rest != 0; rest &= rest - 1 {
			i := bits.TrailingZeros32(rest)
			t.products[first+i] = results[i]
		}
	}
	t.finish(in, mask, a)
}

// moveFloats copies the bits between equal types, since integers travel as floats too.
func (t *thread) moveFloats(in *instruction, mask uint32) {
	a, _, _ := t.sources(in, mask)
	if from := &in.src[0].dataType; from.float != in.dst.float || in.saturate {
		for i, v := range a[:in.Size] {
			a[i] = t.convert(in, from, v)
		}
	}
	t.finish(in, mask, a)
}

func (t *thread) computeFloats(in *instruction, mask uint32) {
	const alternativeMode = 1
	if t.control()&alternativeMode != 0 {
		t.stop(unsupported("the alternative floating-point mode"))
		return
	}
	results, _, _ := t.sources(in, mask)
	mode, from := t.rounding(), dataType{float: in.precision}
	if in.Op == "math" { // whatever the thread's mode
		mode = t.kernel.Reading.mathRounding()
	}
	for rest := mask; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros32(rest)
		var x [3]float64
		for n := range in.src {
			x[n] = t.number(in.src[n].float, t.operands[n][i])
		}
		results[i] = t.convert(in, &from, t.flushed(in.precision, in.float(in.precision, mode, x[0], x[1], x[2])))
	}
	t.finish(in, mask, results)
}

func (t *thread) compare(in *instruction, mask uint32) {
	a, b, _ := t.sources(in, mask)
	var holds uint32
	for i := range in.Size {
		var result uint64
		if in.test&t.order(&in.src[0].dataType, &in.src[1].dataType, a[i], b[i]) != 0 {
			holds, result = holds|1<<i, math.MaxUint64
		}
		a[i] = result
	}
	t.write(&in.dst, mask, a)
	t.setFlags(in, mask, holds)
}

// choose executes sel and csel, which leave the flags alone.
func (t *thread) choose(in *instruction, mask uint32) {
	a, b, c := t.sources(in, mask)
	x, y := &in.src[0].dataType, &in.src[1].dataType
	predicate := t.predicate(in)
	for i := range in.Size {
		var first bool
		switch {
		case len(in.src) == 3:
			first = in.test&t.order(&in.src[2].dataType, &in.src[2].dataType, c[i], 0) != 0
		case in.test != 0:
			first = t.prefersFirst(in, a[i], b[i])
		default:
			first = predicate>>i&1 != 0
		}
		if first {
			a[i] = t.convert(in, x, a[i])
		} else {
			a[i] = t.convert(in, y, b[i])
		}
	}
	t.write(&in.dst, mask, a)
}

// prefersFirst decides a minimum or maximum, for which a number beats NaN and -0 is below +0.
func (t *thread) prefersFirst(in *instruction, a, b uint64) bool {
	x, y := &in.src[0].dataType, &in.src[1].dataType
	ordering := t.order(x, y, a, b)
	switch {
	case ordering == unordered:
		return math.IsNaN(y.float.value(b))
	case ordering == equal && x.float != nil:
		ordering = order(math.Copysign(1, x.float.value(a)), math.Copysign(1, y.float.value(b)))
	}
	return in.test&ordering != 0
}

// implicitAccumulator is acc0 as addc, subb and mach write it, whatever their channel offset.
var implicitAccumulator = operand{kind: direct, dataType: dataType{size: 4}, at: accumulatorAt, rowStride: 4}

// addWithCarry executes addc and subb, which leave the carry or borrow in acc0.
func (t *thread) addWithCarry(in *instruction, mask uint32) {
	a, b, carries := t.sources(in, mask)
	compute := bits.Add32
	if in.Op == "subb" {
		compute = bits.Sub32
	}
	for i := range in.Size {
		sum, carry := compute(uint32(a[i]), uint32(b[i]), 0)
		a[i], carries[i] = uint64(sum), uint64(carry)
	}
	t.write(&implicitAccumulator, mask, carries)
	t.finish(in, mask, a)
}

// finishProduct executes mach and macl. The mul before them left src0 times the low word of src1
// in the accumulator; they add the part of the high word.
func (t *thread) finishProduct(in *instruction, mask uint32) {
	a, b, _ := t.sources(in, mask)
	for i := range in.Size {
		a[i] = t.products[i] + a[i]*(b[i]&^0xffff)
	}
	if in.Op == "mach" && (in.WritesAcc || !t.target.machNeedsAccWrEn) {
		t.write(&implicitAccumulator, mask, a)
		for i := range in.Size {
			a[i] >>= 32
		}
	}
	t.finish(in, mask, a)
}
