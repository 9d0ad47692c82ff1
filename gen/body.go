package gen

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// A value is an SSA value with the leaves that are sure to be defined.
type value struct {
	*ir.Value
	defined leafSet
}

func whole(v *ir.Value) value { return value{v, allLeaves(v.Type)} }

// A request asks for a value of type t in which at least the needed leaves are defined.
type request struct {
	t    *ir.Type
	need leafSet
}

func all(t *ir.Type) request { return request{t, allLeaves(t)} }

func (r request) member(path []int) request {
	return request{r.t.Member(path...), r.need.member(r.t, path)}
}

func (r request) metBy(v value) bool { return v.Type.Equal(r.t) && v.defined.covers(r.need) }

// A binding is a value that later code may use.
type binding struct {
	value
	unobserved bool // nothing uses it yet, so its scope must before it ends
}

// A body is a function under construction. Its builder stands where the next instruction goes.
type body struct {
	*generator
	ir.Builder
	fn *ir.Func

	bindings  []*binding // the values that dominate the builder, oldest first
	objects   []*object  // the variables in scope
	nesting   int        // how many branches and loops surround the builder
	loops     int
	computing bool // inside a leaf's arithmetic
	chained   int  // how many operations wait for the one under construction

	ids     map[string]*ir.Value // work-item ids, computed in the entry block
	table   *ir.Value            // what pointers inside aggregates point into
	callees []*callee            // the functions that this one calls

	caller *body   // nil for the kernel
	self   *callee // likewise
}

func (g *generator) newBody(fn *ir.Func, caller *body) *body {
	return &body{generator: g, Builder: ir.AtEnd(fn.NewBlock("entry")), fn: fn, caller: caller, ids: map[string]*ir.Value{}}
}

func (b *body) isKernel() bool { return b.caller == nil }

// enter moves the builder to block, and block to the end, so that only back edges lead upwards.
func (b *body) enter(block *ir.Block) {
	i := slices.Index(b.fn.Blocks, block)
	b.fn.Blocks = append(slices.Delete(b.fn.Blocks, i, i+1), block)
	b.Builder = ir.AtEnd(block)
}

// inEntry emits code in the entry block, from where it dominates everything still to come.
func (b *body) inEntry(emit func() *ir.Value) *ir.Value {
	saved := b.Builder
	if last := b.fn.Blocks[0].Terminator(); last != nil {
		b.Builder = ir.Before(last)
	}
	defer func() { b.Builder = saved }()
	return emit()
}

// offer lets later code use v, which is already observed.
func (b *body) offer(v value) value {
	if !v.IsConst() && !slices.ContainsFunc(b.bindings, func(known *binding) bool { return known.Value == v.Value }) {
		b.bindings = append(b.bindings, &binding{value: v})
	}
	return v
}

// owe lets later code use v, and has it observed when its scope ends if none does.
func (b *body) owe(v value) {
	b.bindings = append(b.bindings, &binding{value: v, unobserved: true})
}

func (b *body) bindingsThat(test func(value) bool) []*binding {
	var found []*binding
	for _, known := range b.bindings {
		if test(known.value) {
			found = append(found, known)
		}
	}
	return found
}

// take uses one of the candidates, by preference one that nothing uses yet.
func (b *body) take(candidates []*binding) value {
	chosen := pickRecent(b.dice, candidates)
	for _, known := range candidates {
		if known.unobserved && b.percent(70) {
			chosen = known
		}
	}
	chosen.unobserved = false
	return chosen.value
}

// A scope marks the values and variables that existed when it began.
type scope struct{ bindings, objects int }

func (b *body) openScope() scope { return scope{len(b.bindings), len(b.objects)} }

// intrinsic calls llvm.NAME, whose name ends in the given types.
func (b *body) intrinsic(name string, overloads []*ir.Type, result *ir.Type, args ...*ir.Value) *ir.Value {
	name = "llvm." + name
	for _, t := range overloads {
		name += "." + overloadName(t)
	}
	return b.callExternal(name, "", result, args...)
}

func (b *body) callExternal(name, callConv string, result *ir.Type, args ...*ir.Value) *ir.Value {
	params := make([]*ir.Type, len(args))
	for i, arg := range args {
		params[i] = arg.Type
	}
	callee := b.module.Declare(name, callConv, result, params...)
	if ops.Find(name).Convergent {
		callee.Attrs = ir.Attrs{{Name: "convergent"}}
	}
	return b.Call(callee, args...)
}
