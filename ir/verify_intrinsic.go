package ir

import (
	"errors"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
)

func checkIntrinsic(f *Func) error {
	if !strings.HasPrefix(f.Name, "llvm.") {
		return nil
	}
	if !f.IsDeclaration() {
		return errors.New("an intrinsic cannot have a body")
	}
	intrinsic, types := ops.Find(f.Name), []*Type{f.Result}
	for _, param := range f.Params {
		types = append(types, param.Type)
	}
	if intrinsic.Types != "" && (f.Variadic || !ops.Fits(intrinsic, types) || intrinsic.Name == "bswap" && f.Result.Scalar().Bits%16 != 0) {
		return errors.New("the intrinsic cannot have these parameters and this result")
	}
	return nil
}

// isImmediate reports whether the argument for f's parameter i has to be written as a number.
func isImmediate(f *Func, i int) bool {
	if f.Params[i].Attrs.Has("immarg") {
		return true
	}
	return i == len(f.Params)-1 && strings.HasPrefix(f.Name, "llvm.") && strings.HasSuffix(ops.Find(f.Name).Types, "#")
}

// checkLifetime checks the one-operand markers of LLVM 22. It repairs the older two-operand ones itself.
func checkLifetime(call *Value) error {
	if strings.HasPrefix(call.Callee.Name, "llvm.lifetime.") && len(call.Args) == 1 &&
		call.Args[0].Op != OpAlloca && call.Args[0].Op != OpPoison {
		return errors.New("a lifetime marker takes an alloca")
	}
	return nil
}
