package passes

import (
	"slices"
	"strconv"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// maxInlined bounds the instructions that inlining may add, since it can double them at each level.
const maxInlined = 1 << 15

// isHelper reports whether all of f's callers are in its module, so that its signature may change.
func isHelper(f *ir.Func) bool {
	return !f.IsDeclaration() && !f.Variadic && f.CallConv != ir.SPIRKernel
}

// callsBuiltin reports whether v calls one of the named rows of the table of operations.
func callsBuiltin(v *ir.Value, names ...string) bool {
	return v.Op == ir.OpCall && slices.Contains(names, ops.Find(v.Callee.Name).Name)
}

func callsOf(m *ir.Module, callee *ir.Func) (calls []*ir.Value) {
	for v := range m.Instructions() {
		if v.Callee == callee {
			calls = append(calls, v)
		}
	}
	return calls
}

// removeUncalled removes those of the candidates that nothing calls.
func removeUncalled(m *ir.Module, candidates map[*ir.Func]bool) {
	for v := range m.Instructions() {
		delete(candidates, v.Callee)
	}
	m.Funcs = slices.DeleteFunc(m.Funcs, func(f *ir.Func) bool { return candidates[f] })
}

// An inliner works from the leaves of the call graph upwards.
type inliner struct {
	started, callFree, inlined map[*ir.Func]bool
	budget                     int
}

func inlineCalls(m *ir.Module) bool {
	in := inliner{started: map[*ir.Func]bool{}, callFree: map[*ir.Func]bool{}, inlined: map[*ir.Func]bool{}, budget: maxInlined}
	for _, f := range m.Funcs {
		in.visit(f)
	}
	changed := len(in.inlined) > 0
	removeUncalled(m, in.inlined)
	return changed
}

func (in *inliner) visit(f *ir.Func) {
	if in.started[f] {
		return
	}
	in.started[f] = true
	callFree := true
	for _, call := range slices.Collect(f.Instructions()) {
		if call.Op != ir.OpCall || !isHelper(call.Callee) {
			continue
		}
		callee := call.Callee
		if in.visit(callee); !in.callFree[callee] || inlinedSize(callee) > in.budget {
			callFree = false // recursive, or too large
			continue
		}
		in.inlined[callee], in.budget = true, in.budget-inlinedSize(callee)
		inline(call)
	}
	in.callFree[f] = callFree
}

// inlinedSize bounds the instructions that one inlined call of f adds.
func inlinedSize(f *ir.Func) int {
	const perCopiedByte = 4
	size := f.NumValues()
	for _, param := range f.Params {
		if byval, ok := param.Attrs.Find("byval"); ok {
			size += perCopiedByte * byval.Type.Size()
		}
	}
	return size
}

func inline(call *ir.Value) {
	// In unreachable code a call can be its own argument, and then nothing could replace it.
	f, returns := call.Block.Func, 0
	if f.RemoveUnreachableBlocks(); !slices.Contains(f.Blocks, call.Block) {
		return
	}
	for v := range call.Callee.Instructions() {
		if v.Op == ir.OpRet {
			returns++
		}
	}
	// The phi that joins several returns would be a new aggregate phi.
	if result := ir.Inline(call); returns > 1 && result != nil && isAggregatePhi(result) {
		f.ReplaceUses(result, splitPhi(result))
	}
}

// eachHelper makes a pass of a change to one function and its calls.
func eachHelper(change func(m *ir.Module, f *ir.Func) bool) func(*ir.Module) bool {
	return func(m *ir.Module) (changed bool) {
		for _, f := range m.Funcs {
			changed = isHelper(f) && change(m, f) || changed
		}
		return changed
	}
}

// editSite gives a call attributes of its own to change, with an entry for each argument.
func editSite(call *ir.Value) *ir.CallSite {
	site := ir.CallSite{}
	if call.Site != nil {
		site = *call.Site
	}
	args := make([]ir.Attrs, len(call.Args))
	copy(args, site.Args)
	site.Args, call.Site = args, &site
	return &site
}

func splitArguments(m *ir.Module, f *ir.Func) bool {
	if !slices.ContainsFunc(f.Params, func(p *ir.Value) bool { return p.Type.IsAggregate() }) {
		return false
	}
	for _, call := range callsOf(m, f) {
		site, args := editSite(call), call.Args
		attrs := site.Args
		call.Args, site.Args = nil, nil
		for i, arg := range args {
			leaves := takeApart(ir.Before(call), arg)
			call.Args, site.Args = append(call.Args, leaves...), append(site.Args, make([]ir.Attrs, len(leaves))...)
			if !arg.Type.IsAggregate() {
				site.Args[len(site.Args)-1] = attrsAt(len(site.Args)-1, attrs[i])
			}
		}
	}
	params, b := f.Params, ir.Before(f.Blocks[0].Values[0])
	f.Params = nil
	for _, param := range params {
		if !param.Type.IsAggregate() {
			param.Attrs, f.Params = attrsAt(len(f.Params), param.Attrs), append(f.Params, param)
			continue
		}
		f.ReplaceUses(param, assemble(b, param.Type, func(_ int, leaf ir.Leaf) *ir.Value { return f.NewParam(param.Name, leaf.Type) }))
	}
	return true
}

// attrsAt returns a parameter's attributes once it has moved to place i, where sret may not stand.
func attrsAt(i int, attrs ir.Attrs) ir.Attrs {
	if i > 1 {
		return attrs.Without("sret")
	}
	return attrs
}

// withoutMemoryClaims drops what a function promises about the memory it touches.
func withoutMemoryClaims(attrs ir.Attrs) ir.Attrs {
	return attrs.Without("memory", "readnone", "readonly", "writeonly", "inaccessiblememonly", "speculatable")
}

func newVariable(f *ir.Func, t *ir.Type) *ir.Value { return ir.Before(f.Blocks[0].Values[0]).Alloca(t) }

// returnThroughMemory uses a plain pointer, because IGC rewrites functions that have an sret one.
func returnThroughMemory(m *ir.Module, f *ir.Func) bool {
	t := f.Result
	if !t.IsAggregate() {
		return false
	}
	for _, call := range callsOf(m, f) {
		caller, block := call.Block.Func, call.Block
		slot, site := newVariable(caller, t), editSite(call)
		site.Result, site.Func = nil, withoutMemoryClaims(site.Func)
		for i, attrs := range site.Args {
			site.Args[i] = attrs.Without("returned")
		}
		after := ir.Before(block.Values[slices.Index(block.Values, call)+1])
		caller.ReplaceUses(call, access{t: t, address: slot, align: t.Align()}.loadLeaves(after))
		call.Type, call.Flags, call.Metadata, call.Args = ir.Void, 0, nil, append(call.Args, slot)
	}
	for _, param := range f.Params {
		param.Attrs = param.Attrs.Without("returned")
	}
	f.Result, f.ResultAttrs, f.Attrs = ir.Void, nil, withoutMemoryClaims(f.Attrs)
	result := access{t: t, address: f.NewParam("result", ir.Pointer(ir.SpacePrivate)), align: t.Align()}
	for _, block := range f.Blocks {
		if ret := block.Terminator(); ret.Op == ir.OpRet {
			result.storeLeaves(ir.Before(ret), ret.Args[0])
			ret.Args = nil
		}
	}
	return true
}

func copyByvalArguments(m *ir.Module, f *ir.Func) (changed bool) {
	for i, param := range f.Params {
		byval, ok := param.Attrs.Find("byval")
		if !ok || param.Type.Space != ir.SpacePrivate {
			continue
		}
		for _, call := range callsOf(m, f) {
			own, site := newVariable(call.Block.Func, byval.Type), editSite(call)
			own.Align = max(own.Align, statedAlign(param.Attrs), statedAlign(site.Args[i]))
			memcpy := m.Declare("llvm.memcpy.p0.p0.i64", "", ir.Void, own.Type, own.Type, ir.I64, ir.I1)
			ir.Before(call).Call(memcpy, own, call.Args[i], ir.ConstInt(ir.I64, uint64(byval.Type.Size())), ir.Zero(ir.I1))
			site.Args[i], site.Func = site.Args[i].Without(byvalClaims...), withoutMemoryClaims(site.Func)
			call.Args[i], call.Flags = own, call.Flags&^ir.Tail
		}
		param.Attrs, f.Attrs, changed = param.Attrs.Without(byvalClaims...), withoutMemoryClaims(f.Attrs), true
	}
	return changed
}

// byvalClaims are byval and the attributes that described the original rather than the copy.
var byvalClaims = []string{"byval", "readonly", "readnone"}

func statedAlign(attrs ir.Attrs) int {
	attr, _ := attrs.Find("align")
	align, _ := strconv.Atoi(attr.Value)
	return align
}
