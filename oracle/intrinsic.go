package oracle

import (
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// anyWidthBuiltin returns the built-ins that also take integers of more than 64 bits.
func anyWidthBuiltin(call *ir.Value, as ops.Builtin) builtin {
	switch as.Name {
	case "expect", "expect.with.probability", "ssa.copy":
		return func(m *machine, in *inst, result []cell) { copy(result, m.arg(in, 0)) }
	case "add.with.overflow", "sub.with.overflow", "mul.with.overflow":
		return withOverflow(binaryOps[strings.TrimSuffix(as.Name, ".with.overflow")], as.Signed)
	case "reduce.add", "reduce.mul", "reduce.and", "reduce.or", "reduce.xor":
		return reduction(call, as)
	}
	return nil
}

func assume(m *machine, in *inst, _ []cell) {
	if m.known(m.arg(in, 0)[0], "the assumption") == 0 {
		m.undefined(BrokenPromise, "the assumption is false")
	}
}

var binaryOps = map[string]ir.Op{
	"add": ir.OpAdd, "sub": ir.OpSub, "mul": ir.OpMul, "and": ir.OpAnd, "or": ir.OpOr, "xor": ir.OpXor,
	"fadd": ir.OpFAdd, "fmul": ir.OpFMul,
}

func withOverflow(op ir.Op, signed bool) builtin {
	noWrap := ir.NUW
	if signed {
		noWrap = ir.NSW
	}
	return func(m *machine, in *inst, result []cell) {
		xs, ys := m.arg(in, 0), m.arg(in, 1)
		for i, x := range xs {
			y := ys[i]
			result[i] = m.intBinary(op, 0, in.width, x, y)
			result[len(xs)+i] = unknownCell(1, x.taint|y.taint)
			if x.unknown|y.unknown == 0 {
				result[len(xs)+i] = boolCell(m.intBinary(op, noWrap, in.width, x, y).isPoison())
			}
		}
	}
}

// reduction returns one of llvm.vector.reduce.*.
func reduction(call *ir.Value, as ops.Builtin) builtin {
	name, n, width := strings.TrimPrefix(as.Name, "reduce."), len(call.Args), call.Type.Bits
	combine := func(m *machine, in *inst, x, y cell) cell {
		switch op, isOp := binaryOps[name]; {
		case isOp && isFloat(call.Type):
			return m.floatBinary(op, in.flags, width, x, y)
		case isOp:
			return m.intBinary(op, 0, width, x, y)
		case isFloat(call.Type):
			return floatFuncs[name].apply(m, in, [3]cell{x, y})
		}
		return intFuncs[name].apply(width, width, as.Signed, [3]cell{x, y})
	}
	return func(m *machine, in *inst, result []cell) {
		// A starting value, where there is one, comes before the vector.
		total := m.arg(in, 0)[0]
		for _, lane := range m.arg(in, n-1)[2-n:] {
			total = combine(m, in, total, lane)
		}
		result[0] = total
	}
}
