package visa

import (
	"math"
	"math/big"

	"github.com/igcfuzz/igcfuzz/internal/blame/ieee"
)

// roundings are the modes that bits 5:4 of %cr0 select.
var roundings = [4]big.RoundingMode{big.ToNearestEven, big.ToPositiveInf, big.ToNegativeInf, big.ToZero}

func (v value) real() float64 {
	if v.typ.size == 0 {
		return 0
	}
	return ieee.Value(v.unsigned(), 8*v.typ.size)
}

func (op *operation) format() ieee.Format {
	return ieee.Format{Bits: 8 * op.to.size, Rounding: roundings[op.rounding]}
}

// convertFloat converts where the source, the destination or both are floats.
func (op *operation) convertFloat(v value) uint64 {
	switch {
	case v.typ == op.to:
		return op.clamp(v.bits)
	case !v.typ.float:
		return op.clamp(op.format().FromInteger(uint64(v.integer()), v.typ.signed))
	case op.to.float:
		return op.clamp(op.format().FromFloat(v.real()))
	}
	return ieee.ToInteger(v.real(), 8*op.to.size, op.to.signed)
}

// clamp saturates a float result to [0, 1] if the instruction asks for that.
func (op *operation) clamp(bits uint64) uint64 {
	if !op.saturates() {
		return bits
	}
	if x := (value{bits: bits, typ: op.to}).real(); x > 0 {
		return op.format().FromFloat(min(x, 1))
	}
	return 0
}

// functions give the nearest number where the hardware only comes near it.
var functions = map[string]func(float64) float64{
	"rndd": math.Floor, "rndu": math.Ceil, "rnde": math.RoundToEven, "rndz": math.Trunc,
	"frc": func(x float64) float64 { return x - math.Floor(x) },
	"inv": func(x float64) float64 { return 1 / x }, "sqrt": math.Sqrt, "sqrtm": math.Sqrt,
	"rsqrt": func(x float64) float64 { return 1 / math.Sqrt(x) }, "sin": math.Sin, "cos": math.Cos, "exp": math.Exp2,
	"log": func(x float64) float64 { return math.Log(x) / math.Ln2 },
}

func (op *operation) float() (uint64, bool) {
	a, b, format := op.a.real(), op.b.real(), op.format()
	var result uint64
	switch op.in.opcode {
	case "add":
		result = format.MultiplyAdd(a, 1, b)
	case "mul":
		result = format.Multiply(a, b)
	case "mad":
		result = format.MultiplyAdd(a, b, op.c.real())
	case "div", "divm":
		result = format.FromFloat(a / b)
	case "pow":
		result = format.FromFloat(math.Pow(math.Abs(a), b))
	case "min", "max":
		if math.IsNaN(a) || !math.IsNaN(b) && (b < a) == (op.in.opcode == "min") {
			a = b
		}
		result = format.FromFloat(a)
	default:
		function := functions[op.in.opcode]
		if function == nil {
			return 0, false
		}
		result = format.FromFloat(function(a))
	}
	return op.clamp(result), op.to.float
}
