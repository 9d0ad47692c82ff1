package minimize

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// isOutput reports whether v is a store that the host may see.
func isOutput(v *ir.Value) bool {
	if v.Op != ir.OpStore {
		return false
	}
	space := baseOf(v.Args[1]).Type.Space
	return space == ir.SpaceGlobal || space == ir.SpaceGeneric
}

// windowKey names a run of instructions by its first one and its length.
func windowKey(window []*ir.Value) key { return key{at: refOf(window[0]), n: len(window)} }

// listSlices keeps a few outputs, with what they depend on.
func listSlices(s *state, fan int) []edit {
	outputs := instructions(s.Module, isOutput)
	if len(outputs) < 2 {
		return nil
	}
	var edits []edit
	for _, window := range windows(outputs, fan) {
		edits = append(edits, edit{windowKey(window), func(d *workingCopy) bool {
			d.removeOutputs(window)
			return true
		}})
	}
	return edits
}

func (d *workingCopy) removeOutputs(except []*ir.Value) {
	for _, v := range instructions(d.Module, isOutput) {
		if !slices.ContainsFunc(except, func(kept *ir.Value) bool { return refOf(kept) == refOf(v) }) {
			v.Block.Remove(v)
		}
	}
	d.spareNothing()
}

// listObservations makes one intermediate value the only output.
func listObservations(s *state, fan int) []edit {
	values := instructions(s.Module, func(v *ir.Value) bool { return isData(v.Type) && v.Op != ir.OpLoad })
	var edits []edit
	for _, window := range windows(values, 4*fan) {
		edits = append(edits, editAt(window[len(window)-1], 0, func(d *workingCopy, v *ir.Value) bool {
			d.removeOutputs(nil)
			d.observe(after(v), v)
			return true
		}))
	}
	return edits
}

func (d *workingCopy) observe(b ir.Builder, v *ir.Value) {
	v = storable(b, v)
	b.Store(v, d.output(b, v.Type), v.Type.Align())
}

// storable widens an i1, whose byte in memory is unspecified.
func storable(b ir.Builder, v *ir.Value) *ir.Value {
	if v.Type.Equal(ir.I1) {
		return b.Op(ir.OpZExt, ir.I8, v)
	}
	return v
}

// isComputation reports whether v's value follows from its operands alone.
func isComputation(v *ir.Value) bool {
	if v.Block == nil || v.Op == ir.OpPhi || !isData(v.Type) && !v.Type.Scalar().Equal(ir.I1) {
		return false
	}
	return !slices.ContainsFunc(v.Args, isPointer) &&
		(v.Op != ir.OpCall || !v.Callee.IsDeclaration() || slices.ContainsFunc(v.Args, isVariable))
}

func isVariable(v *ir.Value) bool { return !v.IsConst() }

// listAggregateExcerpts keeps only the code that builds a few aggregates or vectors.
func listAggregateExcerpts(s *state, fan int) []edit {
	inside := func(v *ir.Value, _ int) bool {
		return isComputation(v) && v.Type.NumMembers() > 0 || v.Op == ir.OpInsertValue && v.Type.NumScalars() <= maxDataScalars
	}
	ends := map[*ir.Value]bool{}
	for user := range s.Module.Instructions() {
		for _, arg := range user.Args {
			ends[arg] = ends[arg] || !inside(user, 0)
		}
	}
	return listExcerpts(s, fan, inside, func(v *ir.Value) bool { return inside(v, 0) && ends[v] })
}

// listScalarExcerpts keeps only the last steps towards a few values.
func listScalarExcerpts(s *state, fan int) []edit {
	const steps = 3
	if s.rank.coarse[byInstructions] <= 4*steps {
		return nil
	}
	inside := func(v *ir.Value, depth int) bool { return isComputation(v) && depth < steps }
	return listExcerpts(s, fan, inside, isComputation)
}

func listExcerpts(s *state, fan int, inside func(v *ir.Value, depth int) bool, isRoot func(*ir.Value) bool) []edit {
	var edits []edit
	for _, window := range windows(instructions(s.Module, isRoot), fan) {
		edits = append(edits, edit{windowKey(window), func(d *workingCopy) bool {
			e := excerpt{workingCopy: d, inside: inside, copies: map[*ir.Value]*ir.Value{}}
			return e.build(window)
		}})
	}
	return edits
}

// An excerpt replaces the kernel's body with one block, for one work-item, that recomputes some
// values from any function and stores them. What they need from outside it becomes an input.
type excerpt struct {
	*workingCopy
	inside func(v *ir.Value, depth int) bool
	copies map[*ir.Value]*ir.Value
	end    ir.Builder
}

func (e *excerpt) build(window []*ir.Value) bool {
	f := e.Func()
	body := f.NewBlock("")
	e.end = ir.Before(ir.AtEnd(body).Ret())
	e.resize(1, singleItem, singleItem)
	for _, root := range slices.Backward(window) {
		if v := e.find(refOf(root)); e.copies[v] == nil || e.copies[v].Block == nil {
			delete(e.copies, v)
			if copied := e.copy(v, 0); isData(copied.Type) || copied.Type.IsAggregate() {
				e.observe(e.end, copied)
			}
		}
	}
	f.Blocks = []*ir.Block{body}
	e.spareNothing()
	e.replacePointerMembers()
	return true
}

// replacePointerMembers makes integers of the pointers in what is stored, since their bytes cannot be compared.
func (e *excerpt) replacePointerMembers() {
	for _, store := range slices.Clone(e.end.Block().Values) {
		if store.Op != ir.OpStore || !store.Args[0].Type.IsAggregate() {
			continue
		}
		for _, leaf := range store.Args[0].Type.Leaves() {
			if leaf.Type.Kind != ir.KindPointer {
				continue
			}
			last := len(leaf.Path) - 1
			if holder := store.Args[0].Type.Member(leaf.Path[:last]...); holder.Kind == ir.KindArray {
				e.reshape(replacing(holder, ir.Array(holder.Len, ir.I32)))
			} else {
				e.reshape(replacing(holder, withField(holder, leaf.Path[last], ir.I32)))
			}
		}
	}
}

func (e *excerpt) copy(v *ir.Value, depth int) *ir.Value {
	if v.IsConst() {
		return v
	}
	if e.copies[v] == nil {
		e.copies[v] = ir.Undef(v.Type) // in unreachable code, a value may be its own operand
		e.copies[v] = e.translate(v, depth)
	}
	return e.copies[v]
}

func (e *excerpt) translate(v *ir.Value, depth int) *ir.Value {
	switch {
	case e.inside(v, depth):
		copied := *v
		copied.Args = make([]*ir.Value, len(v.Args))
		for i, arg := range v.Args {
			copied.Args[i] = e.copy(arg, depth+1)
		}
		e.keepFromFolding(e.end.Add(&copied))
		return &copied
	case !isData(v.Type):
		return ir.Zero(v.Type)
	case v.Type.IsAggregate() && v.Op != ir.OpLoad:
		// A load that the kernel did not have could bring in another bug.
		return decode(v.Type, e.valueOf(v))
	}
	return e.input(e.end, v)
}
