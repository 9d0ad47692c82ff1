package oracle

import (
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// A builtin runs a call to a declared function.
type builtin func(m *machine, in *inst, result []cell)

// findBuiltin returns nil unless the oracle models the row at the call's types.
func findBuiltin(call *ir.Value, as ops.Builtin) builtin {
	run := model(call, as)
	if run != nil && mayBranch(as) {
		return notingPoison(run)
	}
	return run
}

// mayBranch reports whether a compiler's library computes a built-in, by code that may branch on its operands.
// One that only picks lanes is often given some that are undefined, and need not look at them.
func mayBranch(as ops.Builtin) bool {
	picks := slices.Contains([]string{"select", "bitselect", "shuffle", "shuffle2"}, as.Name)
	return as.ULP > 0 || as.Effect == ops.Pure && !as.Intrinsic && !picks
}

func model(call *ir.Value, as ops.Builtin) builtin {
	types := append(make([]*ir.Type, 0, 8), call.Type)
	for _, arg := range call.Args {
		types = append(types, arg.Type)
	}
	if !ops.Fits(as, types) {
		return nil
	}
	if run := anyWidthBuiltin(call, as); run != nil {
		return run
	}
	if slices.ContainsFunc(types, func(t *ir.Type) bool { return t.Scalar().Kind == ir.KindInt && widthOf(t) > 64 }) {
		return nil
	}
	if answer, ok := workItemAnswers[as.Name]; ok {
		return workItemQuery{answer, lanesOf(as)}.builtin(call)
	}
	if f, ok := intFuncs[as.Name]; ok {
		return f.builtin(call, as.Signed)
	}
	if f, ok := floatFuncs[as.Name]; ok {
		return lanewise(f.apply)
	}
	if run, ok := plainBuiltins[as.Name]; ok {
		return run
	}
	return spelledBuiltin(call, as)
}

// notingPoison sets Result.PoisonedCall.
func notingPoison(run builtin) builtin {
	isPoison := func(c cell) bool { return c.unknown != 0 && c.taint&(taintUndef|taintPoison) != 0 }
	return func(m *machine, in *inst, result []cell) {
		for i := range in.operands {
			if slices.ContainsFunc(m.arg(in, i), isPoison) {
				m.poisonedCall = in
			}
		}
		run(m, in, result)
	}
}

func fits(call *ir.Value, as ops.Builtin) bool {
	types := []*ir.Type{call.Type}
	for _, arg := range call.Args {
		types = append(types, arg.Type)
	}
	return ops.Fits(as, types)
}

// plainBuiltins need to know nothing of a call but its operands.
var plainBuiltins = map[string]builtin{
	"barrier":         openCLBarrier,
	"control_barrier": controlBarrier,
	"fence":           doNothing, // it orders work-items only by way of a branch on a contended atomic
	"prefetch":        doNothing,
	"donothing":       doNothing,
	"to_global":       castIfIn(ir.SpaceGlobal),
	"to_local":        castIfIn(ir.SpaceLocal),
	"to_private":      castIfIn(ir.SpacePrivate),
	"assume":          assume,
	"trap":            func(m *machine, _ *inst, _ []cell) { m.undefined(BrokenPromise, "the kernel traps") },
	"memcpy":          func(m *machine, in *inst, _ []cell) { m.copyMemory(in, false) },
	"memmove":         func(m *machine, in *inst, _ []cell) { m.copyMemory(in, true) },
	"memset":          func(m *machine, in *inst, _ []cell) { m.setMemory(in) },
	"lifetime.start":  func(m *machine, in *inst, _ []cell) { m.markLifetime(in, true) },
	"lifetime.end":    func(m *machine, in *inst, _ []cell) { m.markLifetime(in, false) },
	"any":             func(m *machine, in *inst, result []cell) { result[0] = m.anyOrAll(in, false) },
	"all":             func(m *machine, in *inst, result []cell) { result[0] = m.anyOrAll(in, true) },
	"select":          lanewise(selectBuiltin),
	"bitselect":       lanewise(bitSelect),
	"fma":             multiplyAddBuiltin(true),
	"mad":             multiplyAddBuiltin(false),
	"ldexp":           lanewise(scale),
	"fdim":            lanewise(difference),
	"nextafter":       lanewise(nextAfter),
	"nan":             lanewise(makeNaN),
	"is.fpclass":      lanewise(testClass),
}

// spelledBuiltin returns a built-in that depends on how the call spells it, or on its types.
func spelledBuiltin(call *ir.Value, as ops.Builtin) builtin {
	switch as.Name {
	case "convert":
		return convertBuiltin(strings.TrimPrefix(as.Spelling, "convert_"), as.Signed, call)
	case "fptoi.sat":
		how := conversion{signed: as.Signed, saturate: true, rounding: towardZero}
		return lanewise(func(m *machine, in *inst, x [3]cell) cell {
			return m.floatToInt(how, in.width, widthOf(call.Type), x[0])
		})
	case "vload", "vstore":
		return transferBuiltin(as.Spelling, call)
	case "shuffle", "shuffle2":
		return shuffleBuiltin(call)
	case "reduce.min", "reduce.max", "reduce.fmin", "reduce.fmax", "reduce.fadd", "reduce.fmul":
		return reduction(call, as)
	case "fract", "modf", "frexp", "remquo", "sincos", "lgamma_r":
		return twoResultBuiltin(call, as.Name)
	case "ilogb":
		if widthOf(call.Type) == 32 {
			return lanewise(integerPart(binaryExponent))
		}
	}
	if as.ULP > 0 {
		return inexactBuiltin(call, as.Row)
	}
	return floatTest(as.Name, call)
}

func isFloat(t *ir.Type) bool { return t.Scalar().Kind == ir.KindFloat }

func doNothing(*machine, *inst, []cell) {}

// lanewise applies f to each lane of up to three arguments. A scalar argument serves every lane.
func lanewise(f func(m *machine, in *inst, x [3]cell) cell) builtin {
	return func(m *machine, in *inst, result []cell) {
		var x [3]cell
		for lane := range result {
			for i := range in.operands {
				arg := m.arg(in, i)
				x[i] = arg[min(lane, len(arg)-1)]
			}
			result[lane] = f(m, in, x)
		}
	}
}
