package emu

import (
	"math"
	"math/bits"
)

// An integerOp computes one lane from sources that are extended to 64 bits.
type integerOp func(in *instruction, a, b, c uint64) uint64

// A floatOp computes the bits of one lane in the format f.
type floatOp func(f *format, mode rounding, a, b, c float64) uint64

// An operation is an arithmetic instruction. It has no form for a kind of source whose function is nil.
type operation struct {
	sources int
	integer integerOp
	float   floatOp

	// execute is set for an operation that is more than a function of each lane's sources.
	execute func(t *thread, in *instruction, mask uint32)

	bitwise         bool // a source modifier inverts
	usesAccumulator bool // it reads or writes acc0 without naming it
	startsMacro     bool // its flag says that the result is final
}

var operations = map[string]operation{
	"mov":  {sources: 1, integer: func(_ *instruction, a, _, _ uint64) uint64 { return a }, float: exact(func(a float64) float64 { return a })},
	"sel":  {sources: 2, execute: (*thread).choose},
	"csel": {sources: 3, execute: (*thread).choose},
	"cmp":  {sources: 2, execute: (*thread).compare},

	"add":  {sources: 2, integer: func(_ *instruction, a, b, _ uint64) uint64 { return a + b }, float: addFloats},
	"add3": {sources: 3, integer: func(_ *instruction, a, b, c uint64) uint64 { return a + b + c }},
	"avg":  {sources: 2, integer: func(_ *instruction, a, b, _ uint64) uint64 { return uint64(int64(a+b+1) >> 1) }},
	"mul":  {sources: 2, integer: func(_ *instruction, a, b, _ uint64) uint64 { return a * b }, float: multiplyFloats},
	"mad":  {sources: 3, integer: func(_ *instruction, a, b, c uint64) uint64 { return a + b*c }, float: multiplyAddFloats},
	"dp4a": {sources: 3, integer: dotProduct},
	"addc": {sources: 2, execute: (*thread).addWithCarry, usesAccumulator: true},
	"subb": {sources: 2, execute: (*thread).addWithCarry, usesAccumulator: true},
	"mach": {sources: 2, execute: (*thread).finishProduct, usesAccumulator: true},
	"macl": {sources: 2, execute: (*thread).finishProduct, usesAccumulator: true},

	"not": {sources: 1, bitwise: true, integer: func(_ *instruction, a, _, _ uint64) uint64 { return ^a }},
	"and": {sources: 2, bitwise: true, integer: func(_ *instruction, a, b, _ uint64) uint64 { return a & b }},
	"or":  {sources: 2, bitwise: true, integer: func(_ *instruction, a, b, _ uint64) uint64 { return a | b }},
	"xor": {sources: 2, bitwise: true, integer: func(_ *instruction, a, b, _ uint64) uint64 { return a ^ b }},
	"bfn": {sources: 3, bitwise: true}, // its function comes from its truth table

	"shl": {sources: 2, integer: func(in *instruction, a, b, _ uint64) uint64 { return a << in.shiftCount(b) }},
	"shr": {sources: 2, integer: shiftRight},
	"asr": {sources: 2, integer: shiftRightSigned},
	"rol": {sources: 2, integer: rotateLeft},
	"ror": {sources: 2, integer: func(in *instruction, a, b, _ uint64) uint64 { return rotateLeft(in, a, -b, 0) }},

	"bfe":   {sources: 3, integer: extractField},
	"bfi1":  {sources: 2, integer: func(_ *instruction, width, at, _ uint64) uint64 { return (1<<(width&31) - 1) << (at & 31) }},
	"bfi2":  {sources: 3, integer: insertField},
	"bfrev": {sources: 1, integer: func(_ *instruction, a, _, _ uint64) uint64 { return uint64(bits.Reverse32(uint32(a))) }},
	"cbit":  {sources: 1, integer: counting(bits.OnesCount32)},
	"lzd":   {sources: 1, integer: counting(bits.LeadingZeros32)},
	"fbl":   {sources: 1, integer: counting(firstLowBit)},
	"fbh":   {sources: 1, integer: firstHighBit},

	"math.iqot": {sources: 2, integer: quotient},
	"math.irem": {sources: 2, integer: remainder},

	"rndd": {sources: 1, float: exact(math.Floor)},
	"rndu": {sources: 1, float: exact(math.Ceil)},
	"rnde": {sources: 1, float: exact(math.RoundToEven)},
	"rndz": {sources: 1, float: exact(math.Trunc)},
	"frc":  {sources: 1, float: fraction},

	"math.inv":   {sources: 1, float: approximate(func(a, _ float64) float64 { return 1 / a })},
	"math.sqt":   {sources: 1, float: approximate(func(a, _ float64) float64 { return math.Sqrt(a) })},
	"math.rsqt":  {sources: 1, float: approximate(func(a, _ float64) float64 { return 1 / math.Sqrt(a) })},
	"math.exp":   {sources: 1, float: approximate(func(a, _ float64) float64 { return math.Exp2(a) })},
	"math.log":   {sources: 1, float: approximate(func(a, _ float64) float64 { return math.Log2(a) })},
	"math.sin":   {sources: 1, float: approximate(func(a, _ float64) float64 { return math.Sin(a) })},
	"math.cos":   {sources: 1, float: approximate(func(a, _ float64) float64 { return math.Cos(a) })},
	"math.fdiv":  {sources: 2, float: approximate(func(a, b float64) float64 { return a / b })},
	"math.invm":  {sources: 2, execute: (*thread).startMacro, startsMacro: true},
	"math.rsqtm": {sources: 1, execute: (*thread).startMacro, startsMacro: true},
	"madm":       {sources: 3, execute: (*thread).refine},
}

func (in *instruction) shiftCount(count uint64) uint64 {
	if in.dst.size == 8 || in.src[0].size == 8 {
		return count & 63
	}
	return count & 31
}

func shiftRight(in *instruction, a, b, _ uint64) uint64 {
	if in.src[0].size < 8 {
		a = uint64(uint32(a))
	}
	return a >> in.shiftCount(b)
}

func shiftRightSigned(in *instruction, a, b, _ uint64) uint64 {
	return uint64(int64(a) >> in.shiftCount(b))
}

func rotateLeft(in *instruction, a, b, _ uint64) uint64 {
	width := uint64(in.src[0].bits())
	a, b = a&in.src[0].ones(), b%width
	return (a<<b | a>>(width-b)) & in.src[0].ones()
}

func extractField(in *instruction, width, at, v uint64) uint64 {
	spare := 64 - width&31
	v = uint64(int64(in.dst.extend(v))>>(at&31)) << spare
	if in.dst.signed {
		return uint64(int64(v) >> spare)
	}
	return v >> spare
}

func insertField(_ *instruction, mask, v, into uint64) uint64 {
	return v<<bits.TrailingZeros32(uint32(mask))&mask | into&^mask
}

func counting(count func(uint32) int) integerOp {
	return func(_ *instruction, a, _, _ uint64) uint64 { return uint64(count(uint32(a))) }
}

func firstLowBit(v uint32) int {
	if v == 0 {
		return -1
	}
	return bits.TrailingZeros32(v)
}

func firstHighBit(in *instruction, a, _, _ uint64) uint64 {
	if in.src[0].signed && int32(a) < 0 {
		a = ^a
	}
	return uint64(firstLowBit(bits.Reverse32(uint32(a))))
}

func dotProduct(in *instruction, sum, a, b uint64) uint64 {
	left, right := dataType{size: 1, signed: in.src[1].signed}, dataType{size: 1, signed: in.src[2].signed}
	for at := 0; at < 32; at += 8 {
		sum += left.extend(a>>at) * right.extend(b>>at)
	}
	return sum
}

// truthTable returns the function whose result for the bits a, b, c is bit a + 2b + 4c of table.
func truthTable(table uint64) integerOp {
	return func(_ *instruction, a, b, c uint64) uint64 {
		pick := func(by, zero, one uint64) uint64 { return by&one | zero&^by }
		pair := func(row int) uint64 { return pick(a, -(table >> row & 1), -(table >> (row + 1) & 1)) }
		return pick(c, pick(b, pair(0), pair(2)), pick(b, pair(4), pair(6)))
	}
}

// Division by zero does not trap, and no defined kernel uses its result.
func quotient(_ *instruction, a, b, _ uint64) uint64 {
	if b == 0 {
		return math.MaxUint64
	}
	return uint64(int64(a) / int64(b))
}

func remainder(in *instruction, a, b, _ uint64) uint64 { return a - b*quotient(in, a, b, 0) }

func addFloats(f *format, mode rounding, a, b, _ float64) uint64 { return f.fma(a, 1, b, mode) }

func multiplyFloats(f *format, mode rounding, a, b, _ float64) uint64 {
	return f.fma(a, b, math.Copysign(0, a*b), mode)
}

func multiplyAddFloats(f *format, mode rounding, a, b, c float64) uint64 { return f.fma(b, c, a, mode) }

func fraction(f *format, mode rounding, a, _, _ float64) uint64 {
	return addFloats(f, mode, a, -math.Floor(a), 0)
}

// exact makes an operation of a function whose result needs no rounding.
func exact(compute func(float64) float64) floatOp {
	return func(f *format, mode rounding, a, _, _ float64) uint64 { return f.round(compute(a), mode) }
}

// approximate makes an operation of a function that the hardware only comes near. The nearest
// number is within every error bound, so code that is right for any such hardware is right here.
func approximate(compute func(a, b float64) float64) floatOp {
	return func(f *format, mode rounding, a, b, _ float64) uint64 { return f.round(compute(a, b), mode) }
}
