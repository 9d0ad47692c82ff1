package minimize

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// A reshape replaces some types wherever they occur, and says where their members go.
type reshape struct {
	match        func(*ir.Type) *ir.Type // the replacement, or nil for a type that is not replaced as a whole
	members      []int                   // the old index of each new member; nil if they stay
	unwraps      bool                    // the replacement is the old type's first member
	unwrapsField int                     // this field is replaced with its first member
}

func replacing(from, to *ir.Type) *reshape {
	return &reshape{unwrapsField: wholeType, match: func(t *ir.Type) *ir.Type {
		if t.Equal(from) {
			return to
		}
		return nil
	}}
}

// typ returns what t becomes: t itself if it does not change.
func (r *reshape) typ(t *ir.Type) *ir.Type {
	if t == nil {
		return nil
	}
	if to := r.match(t); to != nil {
		return to
	}
	if elem := r.typ(t.Elem); elem != t.Elem {
		if t.Kind == ir.KindVector {
			return ir.Vector(t.Len, elem)
		}
		return ir.Array(t.Len, elem)
	}
	for i, field := range t.Fields {
		if to := r.typ(field); to != field {
			t = withField(t, i, to)
		}
	}
	return t
}

// The indices that are not numbers.
const (
	variableIndex = -1
	omittedIndex  = -2
)

// pathOf returns the type that v indexes into and its indices, or nil if v has none.
func pathOf(v *ir.Value) (*ir.Type, []int) {
	if v.Op == ir.OpExtractValue || v.Op == ir.OpInsertValue {
		return v.Args[0].Type, v.Indices
	}
	if v.Op != ir.OpGEP || len(v.Args) < 2 {
		return nil, nil
	}
	var path []int
	for _, index := range v.Args[2:] {
		if index.Op == ir.OpConstInt && index.SignedInt() >= 0 {
			path = append(path, int(index.SignedInt()))
		} else {
			path = append(path, variableIndex)
		}
	}
	return v.Elem, path
}

// path returns what each index of a path into t becomes, or false if the member is gone.
func (r *reshape) path(t *ir.Type, path []int) ([]int, bool) {
	moved := slices.Clone(path)
	for n, i := range path {
		if t == nil {
			return nil, false
		}
		switch matched := r.match(t) != nil; {
		case !matched:
		case r.unwraps && i <= 0:
			moved[n] = omittedIndex
		case r.unwraps:
			return nil, false
		case i == variableIndex:
		case r.members != nil:
			if moved[n] = slices.Index(r.members, i); moved[n] < 0 {
				return nil, false
			}
		case i == r.unwrapsField && n+1 < len(path):
			moved[n+1] = omittedIndex
		}
		t = t.Member(max(i, 0))
	}
	return moved, true
}

func withoutOmitted(path []int) []int {
	return slices.DeleteFunc(path, func(i int) bool { return i == omittedIndex })
}

// constant converts the constant v, scalar by scalar, to the type that it becomes.
func (r *reshape) constant(v *ir.Value, to *ir.Type) *ir.Value {
	matched := r.match(v.Type) != nil
	switch {
	case v.Type.Equal(to):
		return v
	case v.Op == ir.OpUndef || v.Op == ir.OpPoison:
		return &ir.Value{Op: v.Op, Type: to}
	case v.Op == ir.OpConstInt && to.Kind == ir.KindInt:
		return ir.ConstInt(to, v.Bits)
	case v.Op == ir.OpConstFloat && v.Bits != 0 && isData(to):
		return counting(to, 1+int(v.Bits%97))
	case v.Op != ir.OpConstAggregate:
		return ir.Zero(to)
	case matched && r.unwraps:
		return v.Args[0]
	}
	old := v.Args
	if matched && r.members != nil {
		old = pick(old, r.members)
	}
	members := make([]*ir.Value, len(old))
	for i, member := range old {
		if matched && i == r.unwrapsField {
			if member = member.ConstMember(0); member == nil {
				return ir.Zero(to)
			}
		}
		members[i] = r.constant(member, to.Member(i))
	}
	return ir.ConstAggregate(to, members...)
}

func (r *reshape) attrs(attrs ir.Attrs) ir.Attrs {
	if !slices.ContainsFunc(attrs, func(a ir.Attr) bool { return r.typ(a.Type) != a.Type }) {
		return attrs
	}
	attrs = attrs.Without("align", "dereferenceable")
	for i := range attrs {
		attrs[i].Type = r.typ(attrs[i].Type)
	}
	return attrs
}

// reshape applies r to the whole case. It changes nothing if an instruction names a member that r drops.
func (d *workingCopy) reshape(r *reshape) bool {
	if slices.ContainsFunc(d.Func().Params, r.spoilsArgument) {
		return false
	}
	all := slices.Collect(d.Module.Instructions())
	paths := make([][]int, len(all))
	for i, v := range all {
		var ok bool
		if paths[i], ok = r.path(pathOf(v)); !ok {
			return false
		}
	}
	d.reshapeLineage(r)
	d.reshapeLaunch(r)
	for i, v := range all {
		r.operands(v, paths[i])
	}
	r.declarations(d.Module)
	for _, v := range all {
		v.Type, v.Elem = r.typ(v.Type), r.typ(v.Elem)
	}
	for _, v := range all {
		d.repair(v)
	}
	return true
}

// spoilsArgument reports whether a by-value struct would become something that OpenCL does not pass that way.
func (r *reshape) spoilsArgument(param *ir.Value) bool {
	byval, ok := param.Attrs.Find("byval")
	return ok && byval.Type.Kind == ir.KindStruct && r.typ(byval.Type).Kind != ir.KindStruct
}

func (d *workingCopy) reshapeLineage(r *reshape) {
	next := lineage{}
	for _, t := range aggregatesOf(d.Module) {
		o, matched := d.lineage.of(t), r.match(t) != nil
		if matched && r.members != nil {
			members := make([]int, len(r.members))
			for i, old := range r.members {
				members[i] = o.member(old)
			}
			o.members = members
		}
		if !matched || !r.unwraps {
			next[spell(r.typ(t))] = o
		}
	}
	d.lineage = next
}

func (r *reshape) declarations(m *ir.Module) {
	for _, g := range m.Globals {
		if to := r.typ(g.Type); to != g.Type {
			g.Type, g.Align = to, to.Align()
			if g.Init != nil {
				g.Init = r.constant(g.Init, to)
			}
		}
	}
	for _, f := range m.Funcs {
		if f.IsDeclaration() {
			continue
		}
		f.Result = r.typ(f.Result)
		for _, param := range f.Params {
			param.Type, param.Attrs = r.typ(param.Type), r.attrs(param.Attrs)
		}
	}
}

// operands rewrites v's constants, indices and alignment, while all values still have their old types.
func (r *reshape) operands(v *ir.Value, path []int) {
	if isAccess(v) {
		if t, _ := accessed(v); v.Align == 0 || v.Align >= t.Align() {
			v.Align = r.typ(t).Align()
		} else {
			v.Align = min(v.Align, r.typ(t).Align())
		}
	}
	if v.Op == ir.OpAlloca && r.typ(v.Elem) != v.Elem {
		v.Align = r.typ(v.Elem).Align()
	}
	if v.Op == ir.OpCall && v.Callee.IsDeclaration() {
		r.byteCount(v)
		return
	}
	if v.Site != nil {
		site := &ir.CallSite{Result: v.Site.Result, Func: v.Site.Func}
		for _, attrs := range v.Site.Args {
			site.Args = append(site.Args, r.attrs(attrs))
		}
		v.Site = site
	}
	for i, arg := range v.Args {
		if arg.IsConst() {
			v.Args[i] = r.constant(arg, r.typ(arg.Type))
		}
	}
	if v.Op == ir.OpGEP && len(path) > 0 {
		v.Args = append(v.Args[:2:2], gepIndices(v.Args[2:], path)...)
	} else {
		v.Indices = withoutOmitted(path)
	}
}

func gepIndices(old []*ir.Value, path []int) []*ir.Value {
	var indices []*ir.Value
	for n, i := range path {
		if i == variableIndex {
			indices = append(indices, old[n])
		} else if i != omittedIndex {
			indices = append(indices, ir.ConstInt(ir.I32, uint64(i)))
		}
	}
	return indices
}

// byteCount keeps a memcpy, a memset or a lifetime marker covering the whole of a variable that changes size.
func (r *reshape) byteCount(call *ir.Value) {
	for _, address := range call.Args {
		if address.Op != ir.OpAlloca {
			continue
		}
		for i, arg := range call.Args {
			if arg.Op == ir.OpConstInt && arg.Type.Bits >= 32 && arg.Bits == uint64(address.Elem.Size()) {
				call.Args[i] = ir.ConstInt(arg.Type, uint64(r.typ(address.Elem).Size()))
				return
			}
		}
	}
}

// repair mends an instruction that has lost its purpose or its fit now that types have changed.
func (d *workingCopy) repair(v *ir.Value) {
	switch {
	case v.Op == ir.OpExtractValue && len(v.Indices) == 0,
		v.Op == ir.OpExtractElement && v.Args[0].Type.Kind != ir.KindVector,
		(v.Op.IsCast() || v.Op == ir.OpShuffleVector && v.Type.Kind != ir.KindVector) && v.Type.Equal(v.Args[0].Type):
		replace(v, v.Args[0])
	case v.Op == ir.OpInsertValue && len(v.Indices) == 0, v.Op == ir.OpInsertElement && v.Type.Kind != ir.KindVector:
		replace(v, v.Args[1])
	case v.Op == ir.OpInsertValue:
		if t := v.Type.Member(v.Indices...); t != nil && !t.Equal(v.Args[1].Type) && isArgumentType(t) {
			v.Args[1] = d.scalar(v.Block.Func, t, distinctive(t, v))
		}
	case v.Op == ir.OpExtractElement || v.Op == ir.OpInsertElement:
		if lane := &v.Args[len(v.Args)-1]; (*lane).Op == ir.OpConstInt {
			*lane = ir.ConstInt((*lane).Type, (*lane).Bits%uint64(v.Args[0].Type.Len))
		}
	case v.Op == ir.OpTrunc && v.Type.Scalar().Bits > v.Args[0].Type.Scalar().Bits:
		v.Op, v.Flags = ir.OpZExt, 0
	case (v.Op == ir.OpZExt || v.Op == ir.OpSExt) && v.Type.Scalar().Bits < v.Args[0].Type.Scalar().Bits:
		v.Op, v.Flags = ir.OpTrunc, 0
	}
}
