package minimize

import (
	"bytes"
	"slices"
	"sort"
	"strconv"

	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// tidyings lead to the canonical form. None changes a case's rank, and none undoes an earlier one.
var tidyings = []func(*workingCopy){
	(*workingCopy).orderCode,
	(*workingCopy).orderParams,
	(*workingCopy).countArguments,
	(*workingCopy).trimBuffers,
	(*workingCopy).patternBuffers,
	(*workingCopy).rename,
}

// untidy returns 1 for each of the tidyings that would change s, and 0 for the others.
func (s *state) untidy() []int {
	if s.untidiness == nil {
		text := s.Marshal()
		for _, tidy := range tidyings {
			d := &workingCopy{Case: s.Clone(), base: s}
			tidy(d)
			s.untidiness = append(s.untidiness, count(!bytes.Equal(text, d.Marshal())))
		}
	}
	return s.untidiness
}

// listCanonical offers every tidying, since one may give the next something to do.
func listCanonical(*state, int) []edit {
	var edits []edit
	for n, tidy := range tidyings {
		edits = append(edits, edit{key{n: n}, func(d *workingCopy) bool {
			d.tidyings = append(d.tidyings, tidy)
			return true
		}})
	}
	return edits
}

// orderCode puts the kernel last, blocks in reverse postorder, and each computation just before its first use.
func (d *workingCopy) orderCode() {
	place := func(f *ir.Func) int { return count(!f.IsDeclaration()) + count(f.Name == d.Kernel) }
	slices.SortStableFunc(d.Module.Funcs, func(a, b *ir.Func) int { return place(a) - place(b) })
	for _, f := range d.Module.Funcs {
		if f.IsDeclaration() {
			continue
		}
		orderBlocks(f)
		for _, b := range f.Blocks {
			orderValues(b)
			for _, phi := range b.Phis() {
				orderEdges(phi)
			}
		}
	}
}

func orderBlocks(f *ir.Func) {
	order, dom := f.ReversePostorder(), ir.Dominators(f)
	f.Blocks = slices.Concat(order, slices.DeleteFunc(f.Blocks, dom.Reachable))
}

func orderEdges(phi *ir.Value) {
	args, blocks := phi.Args, phi.Blocks
	phi.Args, phi.Blocks = nil, nil
	for _, b := range phi.Block.Func.Blocks {
		for i, from := range blocks {
			if from == b {
				phi.AddIncoming(args[i], b)
			}
		}
	}
}

func orderValues(b *ir.Block) {
	old, usedHere, placed := b.Values, map[*ir.Value]bool{}, map[*ir.Value]bool{}
	for _, v := range old[len(b.Phis()):] {
		for _, arg := range v.Args {
			usedHere[arg] = true
		}
	}
	b.Values = nil
	var place func(v *ir.Value)
	place = func(v *ir.Value) {
		if v.Block != b || placed[v] {
			return
		}
		placed[v] = true
		if v.Op != ir.OpPhi {
			for _, arg := range v.Args {
				place(arg)
			}
		}
		b.Values = append(b.Values, v)
	}
	for _, v := range old {
		if !usedHere[v] || slices.Contains([]ir.Op{ir.OpPhi, ir.OpAlloca, ir.OpLoad, ir.OpCall}, v.Op) {
			place(v)
		}
	}
}

// orderParams puts pointers first, and otherwise follows the order of first use.
func (d *workingCopy) orderParams() {
	for _, f := range slices.Backward(d.Module.Funcs) {
		if !f.IsDeclaration() && !slices.ContainsFunc(f.Params, func(p *ir.Value) bool { return p.Attrs.Has("sret") }) {
			d.permuteParams(f, paramOrder(f))
		}
	}
	d.permuteParams(d.Func(), paramOrder(d.Func()))
	d.packBuffers()
}

func paramOrder(f *ir.Func) []int {
	var order []int
	add := func(v *ir.Value) {
		if i := slices.Index(f.Params, v); i >= 0 && !slices.Contains(order, i) {
			order = append(order, i)
		}
	}
	for v := range f.Instructions() {
		for _, arg := range v.Args {
			add(arg)
		}
	}
	for _, param := range f.Params {
		add(param)
	}
	slices.SortStableFunc(order, func(a, b int) int { return count(isPointer(f.Params[b])) - count(isPointer(f.Params[a])) })
	return order
}

func (d *workingCopy) permuteParams(f *ir.Func, order []int) {
	if slices.IsSorted(order) {
		return
	}
	forgetSignature(f)
	f.Params = pick(f.Params, order)
	if f == d.Func() {
		d.Args = pick(d.Args, order)
	}
	for _, call := range callsOf(d.Module, f) {
		call.Args = pick(call.Args, order)
		if call.Site != nil {
			call.Site = &ir.CallSite{Result: call.Site.Result, Func: call.Site.Func, Args: pick(call.Site.Args, order)}
		}
	}
}

// pick returns the items at the given places, with zero values for places past the end.
func pick[T any](items []T, places []int) []T {
	picked := make([]T, len(places))
	for i, place := range places {
		if place < len(items) {
			picked[i] = items[place]
		}
	}
	return picked
}

// countArguments gives the scalar arguments the values 1, 2, 3, skipping those that the kernel cannot take.
func (d *workingCopy) countArguments() {
	next := 1
	for i, param := range d.Func().Params {
		if !isArgumentType(param.Type) {
			continue
		}
		old := d.Args[i].Bytes
		if d.Args[i].Bytes = encode(counting(param.Type, next)); !d.base.bounds(d.Case) {
			d.Args[i].Bytes = old
		}
		next += param.Type.NumScalars()
	}
}

// trimBuffers cuts each buffer behind the last byte that the kernel touches.
func (d *workingCopy) trimBuffers() {
	for i := range d.Buffers {
		data := d.Buffers[i].Data
		fits := func(size int) bool {
			d.Buffers[i].Data = data[:size]
			return d.Validate() == nil && d.base.bounds(d.Case)
		}
		size := len(data)
		if size > 1 && fits(size-1) {
			size = 1 + sort.Search(size-2, func(n int) bool { return fits(n + 1) })
		}
		d.Buffers[i].Data = data[:size]
	}
}

// pattern returns bytes that are all different nearby, and that make ordinary floats at any alignment.
func pattern(size int) []byte {
	data := make([]byte, size)
	for i := range data {
		data[i] = byte(0x11 + i%0x61)
	}
	return data
}

func (d *workingCopy) patternBuffers() {
	for i, buffer := range d.Buffers {
		if d.Buffers[i].Data = pattern(len(buffer.Data)); !d.base.bounds(d.Case) {
			d.Buffers[i].Data = buffer.Data
		}
	}
	_, _ = oracle.Fill(d.Case) // a case that cannot be filled is rejected later
}

func numbered(prefix string, n int) string { return prefix + strconv.Itoa(n) }

// rename names everything by its place, and drops the notes, which describe the original.
func (d *workingCopy) rename() {
	d.Notes = nil
	k, helpers := d.Func(), 0
	for i, g := range d.Module.Globals {
		if g.Init != nil {
			g.Name = numbered("g", i)
		}
	}
	for _, f := range d.Module.Funcs {
		if f == k {
			f.Name, d.Kernel = "k", "k"
		} else if !f.IsDeclaration() {
			f.Name = numbered("f", helpers)
			helpers++
		}
		renameLocals(f)
	}
	for i := range d.Buffers {
		d.Buffers[i].Name = numbered("buffer", i)
	}
	for i, arg := range slices.Backward(d.Args) {
		if arg.Kind == kernel.ArgBuffer {
			d.Buffers[arg.Buffer].Name = k.Params[i].Name
		}
	}
}

func renameLocals(f *ir.Func) {
	counts := map[string]int{}
	next := func(prefix string) string {
		counts[prefix]++
		return numbered(prefix, counts[prefix]-1)
	}
	for _, param := range f.Params {
		switch {
		case f.IsDeclaration():
			param.Name = ""
		case isPointer(param):
			param.Name = next("p")
		default:
			param.Name = next("a")
		}
	}
	for _, b := range f.Blocks {
		b.Name = next("b")
	}
	for v := range f.Instructions() {
		if v.Type.Kind != ir.KindVoid {
			v.Name = next("v")
		}
	}
}
