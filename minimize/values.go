package minimize

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// isStatement reports whether v is there for its effect, so that no sweep would remove it.
func isStatement(v *ir.Value) bool {
	return v.Type.Kind == ir.KindVoid && !v.Op.IsTerminator() || v.Op == ir.OpCall && v.Callee.IsDeclaration() && isObservable(v, nil, 0)
}

func listEffects(s *state, _ int) []edit {
	return editEach(s, isStatement, func(_ *workingCopy, v *ir.Value) bool {
		if v.Type.Kind != ir.KindVoid {
			return replace(v, ir.Zero(v.Type))
		}
		v.Block.Remove(v)
		return true
	})
}

// listBareEffects removes the last output but keeps the value that it stored, which may be all that a crash needs.
func listBareEffects(s *state, _ int) []edit {
	if len(instructions(s.Module, isOutput)) != 1 {
		return nil
	}
	return editEach(s, isOutput, func(d *workingCopy, v *ir.Value) bool {
		if v.Args[0].Block == nil {
			return false
		}
		d.spared.values[refOf(v.Args[0])] = true
		v.Block.Remove(v)
		return true
	})
}

func isInsert(v *ir.Value) bool { return v.Op == ir.OpInsertValue || v.Op == ir.OpInsertElement }

func listInsertSkips(s *state, _ int) []edit {
	return editEach(s, isInsert, func(d *workingCopy, v *ir.Value) bool { return d.substitute(v, v.Args[0]) })
}

// substitute is replace, except that it keeps the inserts into v from folding away.
func (d *workingCopy) substitute(v, with *ir.Value) bool {
	inserts := instructions(d.Module, func(user *ir.Value) bool { return isInsert(user) && user.Args[0] == v })
	if !replace(v, with) {
		return false
	}
	for _, insert := range inserts {
		d.keepFromFolding(insert)
	}
	return true
}

// keepFromFolding makes an argument of what v inserts, if v would otherwise be a constant.
func (d *workingCopy) keepFromFolding(v *ir.Value) {
	if !isInsert(v) || slices.ContainsFunc(v.Args, isVariable) || !isArgumentType(v.Args[1].Type) {
		return
	}
	v.Args[1] = d.scalar(v.Block.Func, v.Args[1].Type, distinctive(v.Args[1].Type, v))
}

// argOf returns the argument for v, or nil if v is no parameter of the kernel.
func (d *workingCopy) argOf(v *ir.Value) *kernel.Arg {
	if i := slices.Index(d.Func().Params, v); i >= 0 {
		return &d.Args[i]
	}
	return nil
}

func (d *workingCopy) scalar(f *ir.Func, t *ir.Type, data []byte) *ir.Value {
	return d.argument(f, t, kernel.Arg{Kind: kernel.ArgValue, Bytes: data})
}

// input returns a value that equals v at run time but that the compiler cannot fold. v has a data type.
func (d *workingCopy) input(b ir.Builder, v *ir.Value) *ir.Value {
	f, data := b.Block().Func, d.valueOf(v)
	switch {
	case isArgumentType(v.Type):
		return d.scalar(f, v.Type, data)
	case v.Type.Equal(ir.I1):
		return b.Compare(ir.EQ, d.scalar(f, ir.I32, []byte{data[0] ^ 1, 0, 0, 0}), ir.Zero(ir.I32))
	}
	return b.Load(v.Type, d.buffer(f, data), v.Type.Align())
}

func toInput(d *workingCopy, v *ir.Value) bool {
	return isData(v.Type) && replace(v, d.input(beside(v), v))
}

func listInputs(s *state, _ int) []edit {
	return editEach(s, func(v *ir.Value) bool {
		return isData(v.Type) && (!v.Type.IsAggregate() || v.Op != ir.OpLoad)
	}, toInput)
}

// listSkeleton turns into arguments, all at once, the scalars that go into aggregates and calls.
func listSkeleton(*state, int) []edit {
	return []edit{{apply: func(d *workingCopy) bool {
		var feeds []*ir.Value
		for user := range d.Module.Instructions() {
			for _, arg := range user.Args {
				if (isInsert(user) || user.Op == ir.OpCall && !user.Callee.IsDeclaration()) && arg.Block != nil &&
					isArgumentType(arg.Type) && arg.Type.Kind != ir.KindVector && !slices.Contains(feeds, arg) {
					feeds = append(feeds, arg)
				}
			}
		}
		for _, v := range feeds {
			toInput(d, v)
		}
		return len(feeds) > 0
	}}}
}

// listAddresses replaces an address with a buffer of its own.
func listAddresses(s *state, _ int) []edit {
	var edits []edit
	for _, f := range s.Module.Funcs {
		uses := countUses(f)
		for v := range f.Instructions() {
			for i, arg := range v.Args {
				own := f == s.Func() && arg.Op == ir.OpParam && uses[arg.ID] == 1 && arg.Type.Equal(globalPointer)
				if isPointer(arg) && !own && (isAccess(v) || v.Op != ir.OpGEP && v.Op != ir.OpPhi && arg.Type.Equal(globalPointer)) {
					edits = append(edits, editAt(v, i, func(d *workingCopy, v *ir.Value) bool { return d.readdress(v, i) }))
				}
			}
		}
	}
	return edits
}

// blindBufferSize is a guess at how much is touched through an address that is passed on.
// The canonical form trims what is not.
const blindBufferSize = 1024

func (d *workingCopy) readdress(v *ir.Value, i int) bool {
	t, address := accessed(v)
	switch {
	case i >= len(v.Args):
		return false
	case !isAccess(v) || i != address:
		v.Args[i] = d.buffer(v.Block.Func, pattern(blindBufferSize))
	case v.Op == ir.OpStore && t.NumScalars() <= maxDataScalars:
		v.Args[i] = d.output(ir.Before(v), t)
	case isData(t):
		v.Args[i] = d.buffer(v.Block.Func, d.valueOf(v))
	default:
		return false
	}
	return true
}

// listFolds replaces with a constant the values that cannot become an argument, and so a constant in two steps.
func listFolds(s *state, _ int) []edit {
	return editEach(s, func(v *ir.Value) bool {
		return v.Type.Kind != ir.KindVoid && !isPointer(v) && (!isArgumentType(v.Type) || v.Block.Func != s.Func())
	}, func(d *workingCopy, v *ir.Value) bool {
		if !isData(v.Type) {
			return d.substitute(v, ir.Zero(v.Type))
		}
		return d.substitute(v, decode(v.Type, d.valueOf(v)))
	})
}

// maxSources bounds the edits that forward one value.
const maxSources = 3

// sources returns the values that might stand in for v: what it passes on, or is computed from.
func sources(v *ir.Value) []*ir.Value {
	var found []*ir.Value
	add := func(source *ir.Value) {
		if source != nil && source != v && source.Type.Equal(v.Type) && !slices.Contains(found, source) &&
			(!source.IsConst() || isPointer(source) || v.Op == ir.OpPhi || v.Op == ir.OpSelect) {
			found = append(found, source)
		}
	}
	add(passedOn(v))
	for i, arg := range v.Args {
		if !isInsert(v) || i > 0 {
			add(arg)
		}
	}
	for _, arg := range v.Args {
		if !arg.Type.Equal(v.Type) {
			for _, earlier := range arg.Args {
				add(earlier)
			}
		}
	}
	return found[:min(len(found), maxSources)]
}

// passedOn returns the member that an extractvalue finds inserted, or the value that a load most likely finds stored.
func passedOn(v *ir.Value) *ir.Value {
	var found *ir.Value
	switch v.Op {
	case ir.OpExtractValue:
		for from, n := v.Args[0], 0; from.Op == ir.OpInsertValue && n < maxChain; from, n = from.Args[0], n+1 {
			if slices.Equal(from.Indices, v.Indices) {
				return from.Args[1]
			}
		}
	case ir.OpLoad:
		for store := range v.Block.Func.Instructions() {
			if store == v {
				break
			}
			if store.Op == ir.OpStore && store.Args[0].Type.Equal(v.Type) && baseOf(store.Args[1]) == baseOf(v.Args[0]) &&
				(found == nil || store.Args[1] == v.Args[0]) {
				found = store.Args[0]
			}
		}
	default:
	}
	return found
}

func listForwards(s *state, _ int) []edit {
	var edits []edit
	for v := range s.Module.Instructions() {
		for n := range sources(v) {
			edits = append(edits, editAt(v, n, func(d *workingCopy, v *ir.Value) bool {
				found := sources(v)
				return n < len(found) && d.substitute(v, found[n])
			}))
		}
		if v.Op == ir.OpAddrSpaceCast || v.Op == ir.OpExtractValue && v.Args[0].Op == ir.OpExtractValue {
			edits = append(edits, editAt(v, -1, shortCut))
		}
	}
	return edits
}

// shortCut joins two extractvalues, or lets loads and stores use an address from before its cast.
func shortCut(_ *workingCopy, v *ir.Value) bool {
	from := v.Args[0]
	if v.Op == ir.OpExtractValue {
		if from.Op != ir.OpExtractValue {
			return false
		}
		v.Args[0], v.Indices = from.Args[0], slices.Concat(from.Indices, v.Indices)
		return true
	}
	replace(v, from)
	for user := range v.Block.Func.Instructions() {
		if user.Op == ir.OpGEP {
			user.Type = user.Args[0].Type
		}
	}
	return true
}
