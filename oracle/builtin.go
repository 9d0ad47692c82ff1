package oracle

import (
	"strconv"
	"strings"

	"github.com/igcfuzz/igcfuzz/ir"
)

// A builtin runs a call to a declared function.
type builtin func(m *machine, in *inst, result []cell)

// findBuiltin returns nil unless it knows both the callee's name and the call's types.
func findBuiltin(call *ir.Value) (run builtin, isBarrier bool) {
	if name, ok := strings.CutPrefix(call.Callee.Name, "llvm."); ok {
		return findIntrinsic(name, call), false
	}
	name, params := demangle(call.Callee.Name)
	if q := findQuery(name); q != nil {
		return q.builtin(call), false
	}
	if run := barrierBuiltin(name, call); run != nil {
		return run, true
	}
	if params == "" {
		return nil, false
	}
	return findOpenCL(name, params, call), false
}

// demangle splits an Itanium-mangled name into the function's own name and its parameters' codes.
func demangle(symbol string) (name, params string) {
	rest, ok := strings.CutPrefix(symbol, "_Z")
	text := strings.TrimLeft(rest, digits)
	n, err := strconv.Atoi(rest[:len(rest)-len(text)])
	if !ok || err != nil || n > len(text) {
		return symbol, ""
	}
	return text[:n], text[n:]
}

const digits = "0123456789"

func isNarrowInt(t *ir.Type) bool { return t.Scalar().Kind == ir.KindInt && widthOf(t) <= 64 }

func isFloat(t *ir.Type) bool { return t.Scalar().Kind == ir.KindFloat }

// takes checks a call's arguments against a pattern with one letter for each:
//
//	i  an integer of at most 64 bits
//	p  a pointer
//	r  the result's type, or its scalar type
//	n  as many integers or floats as the result has, of at most 64 bits
//	=  the type of the argument before
func takes(call *ir.Value, pattern string) bool {
	if len(call.Args) != len(pattern) {
		return false
	}
	for i, arg := range call.Args {
		t, ok := arg.Type, false
		switch pattern[i] {
		case 'i':
			ok = t.Kind == ir.KindInt && t.Bits <= 64
		case 'p':
			ok = t.Kind == ir.KindPointer
		case 'r':
			ok = t.Equal(call.Type) || t.Equal(call.Type.Scalar())
		case 'n':
			ok = (isNarrowInt(t) || isFloat(t)) && t.NumScalars() == call.Type.NumScalars()
		case '=':
			ok = t.Equal(call.Args[i-1].Type)
		}
		if !ok {
			return false
		}
	}
	return true
}

// when returns run if the call has the types that it needs.
func when(fits bool, run builtin) builtin {
	if fits {
		return run
	}
	return nil
}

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
