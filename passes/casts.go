package passes

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// maskTruncation does ahead of LLVM's legalizer what that would do to a zext of a trunc. The casts that the
// legalizer adds have no SPIR-V type, and the back end guesses theirs wrongly.
func maskTruncation(b ir.Builder, v *ir.Value) *ir.Value {
	if v.Op != ir.OpZExt || v.Args[0].Op != ir.OpTrunc {
		return nil
	}
	wide, kept := v.Args[0].Args[0], v.Args[0].Type.Scalar().Bits
	if kept > 64 {
		return nil
	}
	mask := ir.ConstInt(wide.Type.Scalar(), ^uint64(0)>>(64-kept))
	if wide.Type.Kind == ir.KindVector {
		mask = ir.ConstAggregate(wide.Type, slices.Repeat([]*ir.Value{mask}, wide.Type.Len)...)
	}
	masked := b.Binary(ir.OpAnd, wide, mask)
	switch from, to := wide.Type.Scalar().Bits, v.Type.Scalar().Bits; {
	case from > to:
		return b.Op(ir.OpTrunc, v.Type, masked)
	case from < to:
		return b.Op(ir.OpZExt, v.Type, masked)
	}
	return masked
}
