package oracle

import (
	"cmp"
	"math"
	"math/big"

	"github.com/igcfuzz/igcfuzz/ir"
)

// A conversion says how to convert between a float and an integer.
type conversion struct {
	signed   bool // the integer is
	saturate bool
	rounding rounding
}

func (m *machine) floatToFloat(flags ir.Flags, mode rounding, from, to int, x cell) cell {
	values, open := m.floatOperands(flags, from, x)
	result := m.floatResult(flags, to, values[0])
	if open != 0 || !result.isSettled() || to < from && flags&looseFlags != 0 {
		return m.boundedConversion(flags, mode, from, to, x)
	}
	if result.unknown == 0 && !math.IsNaN(values[0]) {
		excess := cmp.Compare(math.Abs(floatValue(result.bits, to)), math.Abs(values[0]))
		result.bits = redirect(result.bits, to, mode, excess)
		result.taint = x.taint & taintProduct // compilers fuse across conversions too
	}
	return result
}

func (m *machine) intToFloat(how conversion, from, to int, x cell) cell {
	if x.unknown != 0 {
		return unknownCell(to, x.taint)
	}
	size, sign := x.bits, uint64(0)
	if how.signed && size&signBit(from) != 0 {
		size, sign = -size&mask(from), signBit(to)
	}
	nearest := floatBits(magnitudeToFloat(size, to), to)
	excess := 1
	if rounded := floatValue(nearest, to); rounded < 0x1p64 {
		excess = cmp.Compare(uint64(rounded), size)
	}
	return cell{bits: redirect(nearest|sign, to, how.rounding, excess)}
}

var roundToInteger = [...]func(float64) float64{
	toNearestEven: math.RoundToEven, towardZero: math.Trunc, towardPositive: math.Ceil, towardNegative: math.Floor,
}

func (m *machine) floatToInt(how conversion, from, to int, x cell) cell {
	if classesOf(x, from)&^classSubnormal == 0 && how.rounding <= towardZero {
		return cell{} // flushed or not
	}
	values, open := m.floatOperands(0, from, x)
	if open != 0 {
		return m.boundedToInt(how, from, to, x)
	}
	return m.valueToInt(how, to, values[0])
}

func (m *machine) valueToInt(how conversion, to int, x float64) cell {
	least, limit := 0.0, math.Ldexp(1, to)
	if how.signed {
		least, limit = -limit/2, limit/2
	}
	whole := roundToInteger[how.rounding](x)
	switch inRange := whole >= least && whole < limit && !math.IsInf(whole, 0); {
	case inRange && to > 64:
		n, _ := big.NewFloat(whole).Int(nil)
		return m.narrow(wideInt{n, bigZero}, to, 0)
	case inRange && whole < 0:
		return cell{bits: uint64(int64(whole)) & mask(to)}
	case inRange:
		return cell{bits: uint64(whole)}
	case !how.saturate:
		return poisonCell(to, 0)
	case math.IsNaN(whole):
		return cell{}
	default:
		return cell{bits: extreme(how.signed, to, whole > 0)}
	}
}

// extreme returns the greatest or the least integer of a type.
func extreme(signed bool, width int, greatest bool) uint64 {
	var least uint64
	if signed {
		least = signBit(width)
	}
	if greatest {
		return ^least & mask(width)
	}
	return least
}

// saturateInt converts between integer types, clamping what does not fit.
func saturateInt(x cell, fromSigned bool, from int, toSigned bool, to int) cell {
	switch n := signExtend(x.bits, from); {
	case x.unknown != 0:
		return unknownCell(to, x.taint)
	case !fromSigned || n >= 0:
		return cell{bits: min(x.bits, extreme(toSigned, to, true)), taint: x.taint}
	default:
		return cell{bits: uint64(max(n, signExtend(extreme(toSigned, to, false), to))) & mask(to), taint: x.taint}
	}
}
