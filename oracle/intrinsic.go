package oracle

import (
	"strings"

	"github.com/igcfuzz/igcfuzz/ir"
)

// findIntrinsic takes a name without its "llvm.".
func findIntrinsic(name string, call *ir.Value) builtin {
	name = withoutTypeSuffixes(name)
	if call.Type.Kind == ir.KindVoid {
		return voidIntrinsic(name, call)
	}
	if f, ok := intIntrinsics[name]; ok {
		return f.builtin(call, true)
	}
	if op, ok := strings.CutPrefix(name, "vector.reduce."); ok {
		return reduction(op, call)
	}
	if strings.HasPrefix(name, "s") || strings.HasPrefix(name, "u") {
		signed := name[0] == 's'
		if f, ok := signedIntrinsics[name[1:]]; ok {
			return f.builtin(call, signed)
		}
		if op, ok := strings.CutSuffix(name[1:], ".with.overflow"); ok {
			return withOverflow(intOps[op], signed, call)
		}
	}
	switch name {
	case "expect", "expect.with.probability", "ssa.copy":
		return when(len(call.Args) > 0 && call.Args[0].Type.Equal(call.Type),
			func(m *machine, in *inst, result []cell) { copy(result, m.arg(in, 0)) })
	case "fptosi.sat", "fptoui.sat":
		how := conversion{signed: name == "fptosi.sat", saturate: true, rounding: towardZero}
		return when(isNarrowInt(call.Type) && takes(call, "n") && isFloat(call.Args[0].Type),
			lanewise(func(m *machine, in *inst, x [3]cell) cell {
				return m.floatToInt(how, in.width, widthOf(in.v.Type), x[0])
			}))
	case "is.fpclass":
		return when(isNarrowInt(call.Type) && takes(call, "ni") && isFloat(call.Args[0].Type),
			lanewise(func(m *machine, in *inst, x [3]cell) cell { return m.inClass(x[0], 0, in.width, floatClass(x[1].bits)) }))
	}
	if isFloat(call.Type) {
		return floatBuiltin(name, call)
	}
	return nil
}

// withoutTypeSuffixes turns "memcpy.p0.p1.i64" into "memcpy".
func withoutTypeSuffixes(name string) string {
	for i := 0; i+2 < len(name); i++ {
		if name[i] == '.' && strings.IndexByte("ifpv", name[i+1]) >= 0 && strings.IndexByte(digits, name[i+2]) >= 0 {
			return name[:i]
		}
	}
	return name
}

func voidIntrinsic(name string, call *ir.Value) builtin {
	switch name {
	case "memcpy", "memcpy.inline", "memmove":
		return when(takes(call, "ppii"), func(m *machine, in *inst, _ []cell) { m.copyMemory(in, name == "memmove") })
	case "memset", "memset.inline":
		return when(takes(call, "piii"), func(m *machine, in *inst, _ []cell) { m.setMemory(in) })
	case "lifetime.start", "lifetime.end":
		return when(takes(call, "p") || takes(call, "ip"),
			func(m *machine, in *inst, _ []cell) { m.markLifetime(in, name == "lifetime.start") })
	case "assume":
		return when(takes(call, "i"), assume)
	case "trap", "debugtrap", "ubsantrap":
		return func(m *machine, _ *inst, _ []cell) { m.undefined(BrokenPromise, "the kernel traps") }
	case "dbg.declare", "dbg.value", "dbg.label", "dbg.assign", "donothing", "sideeffect", "experimental.noalias.scope.decl":
		return doNothing
	default:
		return nil
	}
}

func assume(m *machine, in *inst, _ []cell) {
	if m.known(m.arg(in, 0)[0], "the assumption") == 0 {
		m.undefined(BrokenPromise, "the assumption is false")
	}
}

var intOps = map[string]ir.Op{"add": ir.OpAdd, "sub": ir.OpSub, "mul": ir.OpMul, "and": ir.OpAnd, "or": ir.OpOr, "xor": ir.OpXor}

func withOverflow(op ir.Op, signed bool, call *ir.Value) builtin {
	if op < ir.OpAdd || op > ir.OpMul || len(call.Args) != 2 || call.Args[0].Type.Scalar().Kind != ir.KindInt ||
		call.Type.NumScalars() != 2*call.Args[0].Type.NumScalars() {
		return nil
	}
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

// reduction returns llvm.vector.reduce.NAME.
func reduction(name string, call *ir.Value) builtin {
	n := len(call.Args)
	if n == 0 || call.Args[n-1].Type.Kind != ir.KindVector || !call.Args[n-1].Type.Elem.Equal(call.Type) {
		return nil
	}
	width := call.Type.Bits
	var combine func(m *machine, in *inst, x, y cell) cell
	switch op, isOp := intOps[name]; {
	case isOp && n == 1 && call.Type.Kind == ir.KindInt:
		combine = func(m *machine, _ *inst, x, y cell) cell { return m.intBinary(op, 0, width, x, y) }
	case (name == "smin" || name == "smax" || name == "umin" || name == "umax") && n == 1 && isNarrowInt(call.Type):
		f := signedIntrinsics[name[1:]]
		combine = func(_ *machine, _ *inst, x, y cell) cell { return f.apply(width, width, name[0] == 's', [3]cell{x, y}) }
	case (name == "fmin" || name == "fmax") && n == 1 && isFloat(call.Type):
		f := floatFuncs[name]
		combine = func(m *machine, in *inst, x, y cell) cell { return f.apply(m, in, [3]cell{x, y}) }
	case (name == "fadd" || name == "fmul") && n == 2 && isFloat(call.Type) && call.Args[0].Type.Equal(call.Type):
		op := map[string]ir.Op{"fadd": ir.OpFAdd, "fmul": ir.OpFMul}[name]
		combine = func(m *machine, in *inst, x, y cell) cell { return m.floatBinary(op, in.flags, width, x, y) }
	default:
		return nil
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
