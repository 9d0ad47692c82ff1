package passes

import "github.com/igcfuzz/igcfuzz/ir"

// Flatten turns each insertvalue with several indices into extractvalue and insertvalue pairs with
// one index each, as Julia's GPUCompiler does to work around IGC. It reports whether there was any.
//
//	%r = insertvalue %T %a, i32 %x, 1, 0
//
// becomes
//
//	%0 = extractvalue %T %a, 1
//	%1 = insertvalue %U %0, i32 %x, 0
//	%r = insertvalue %T %a, %U %1, 1
//
// A step whose operands are all constant is folded, as LLVM's instruction builder folds it there.
func Flatten(m *ir.Module) bool {
	return rewrite(m, func(b ir.Builder, v *ir.Value) *ir.Value {
		if v.Op != ir.OpInsertValue || len(v.Indices) < 2 {
			return nil
		}
		return insertByLevels(b, v.Args[0], v.Args[1], v.Indices)
	})
}

func insertByLevels(b ir.Builder, aggregate, member *ir.Value, path []int) *ir.Value {
	if len(path) > 1 {
		member = insertByLevels(b, extract(b, aggregate, path[0]), member, path[1:])
	}
	if !aggregate.IsConst() || !member.IsConst() {
		return b.InsertValue(aggregate, member, path[0])
	}
	members := make([]*ir.Value, aggregate.Type.NumMembers())
	for i := range members {
		members[i] = aggregate.ConstMember(i)
	}
	members[path[0]] = member
	return ir.ConstAggregate(aggregate.Type, members...)
}

// extract returns member i of an aggregate, with no instruction if that is a constant.
func extract(b ir.Builder, aggregate *ir.Value, i int) *ir.Value {
	if member := aggregate.ConstMember(i); member != nil {
		return member
	}
	return b.ExtractValue(aggregate, i)
}
