package minimize

import (
	"maps"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

var globalPointer = ir.Pointer(ir.SpaceGlobal)

// A ref names a parameter or an instruction in a case and in all that is made from it.
type ref struct {
	fn string
	id int
}

func refOf(v *ir.Value) ref { return ref{v.Block.Func.Name, v.ID} }

// A workingCopy is the copy of a case that edits are changing.
type workingCopy struct {
	*kernel.Case
	base     *state
	lineage  lineage
	spared   idleCode             // what sweep leaves alone
	tidyings []func(*workingCopy) // run last, once the working copy is known to be valid
}

func newWorkingCopy(base *state) *workingCopy {
	idle := base.idle()
	return &workingCopy{
		Case: base.Clone(), base: base, lineage: base.lineage,
		spared: idleCode{values: maps.Clone(idle.values), symbols: slices.Clone(idle.symbols)},
	}
}

// find returns the instruction that at names, or nil if it is gone.
func (d *workingCopy) find(at ref) *ir.Value {
	if f := d.Module.Func(at.fn); f != nil {
		for v := range f.Instructions() {
			if v.ID == at.id {
				return v
			}
		}
	}
	return nil
}

// editAt makes the nth edit of the instruction v. The change gets the working copy of v.
func editAt(v *ir.Value, n int, change func(d *workingCopy, v *ir.Value) bool) edit {
	at := refOf(v)
	return edit{key{at: at, n: n}, func(d *workingCopy) bool {
		copied := d.find(at)
		return copied != nil && change(d, copied)
	}}
}

// editEach makes one edit for each instruction that wanted accepts.
func editEach(s *state, wanted func(*ir.Value) bool, change func(d *workingCopy, v *ir.Value) bool) []edit {
	var edits []edit
	for _, v := range instructions(s.Module, wanted) {
		edits = append(edits, editAt(v, 0, change))
	}
	return edits
}

// instructions returns those that wanted accepts, in a list that outlasts changes to m.
func instructions(m *ir.Module, wanted func(*ir.Value) bool) []*ir.Value {
	var found []*ir.Value
	for v := range m.Instructions() {
		if wanted(v) {
			found = append(found, v)
		}
	}
	return found
}

func callsOf(m *ir.Module, f *ir.Func) []*ir.Value {
	return instructions(m, func(v *ir.Value) bool { return v.Callee == f })
}

// replace removes v and gives its users another value. It does nothing if that is nil or v.
func replace(v, with *ir.Value) bool {
	if with == nil || with == v {
		return false
	}
	v.Block.Func.ReplaceUses(v, with)
	v.Block.Remove(v)
	return true
}

// beside returns a builder that adds just before v, or behind the phis if v is one.
func beside(v *ir.Value) ir.Builder {
	if v.Op == ir.OpPhi {
		return after(v)
	}
	return ir.Before(v)
}

// after returns a builder that adds at the first place where v, which is no terminator, can be used.
func after(v *ir.Value) ir.Builder {
	b := v.Block
	return ir.Before(b.Values[max(slices.Index(b.Values, v)+1, len(b.Phis()))])
}

// argument adds a kernel argument and returns the parameter of f through which it arrives.
func (d *workingCopy) argument(f *ir.Func, t *ir.Type, arg kernel.Arg) *ir.Value {
	d.Args = append(d.Args, arg)
	forgetSignature(d.Func())
	return d.handDown(map[*ir.Func]*ir.Value{d.Func(): d.Func().NewParam("", t)}, f)
}

// handDown returns, in f, the value that known has for the kernel. It adds the parameters that pass it on to known.
func (d *workingCopy) handDown(known map[*ir.Func]*ir.Value, f *ir.Func) *ir.Value {
	if known[f] == nil {
		known[f] = f.NewParam("", known[d.Func()].Type)
		for _, call := range callsOf(d.Module, f) {
			call.Args = append(call.Args, d.handDown(known, call.Block.Func))
		}
	}
	return known[f]
}

// buffer adds a buffer argument and returns its address in f.
func (d *workingCopy) buffer(f *ir.Func, data []byte) *ir.Value {
	d.Buffers = append(d.Buffers, kernel.Buffer{Name: d.freshBufferName(), Data: data})
	return d.argument(f, globalPointer, kernel.Arg{Kind: kernel.ArgBuffer, Buffer: len(d.Buffers) - 1})
}

func (d *workingCopy) freshBufferName() string {
	for n := 0; ; n++ {
		name := numbered("buffer", n)
		if !slices.ContainsFunc(d.Buffers, func(b kernel.Buffer) bool { return b.Name == name }) {
			return name
		}
	}
}

// output adds a buffer with one t for each work-item, and returns the address of this work-item's.
func (d *workingCopy) output(b ir.Builder, t *ir.Type) *ir.Value {
	address := d.buffer(b.Block().Func, make([]byte, t.Size()*d.WorkItems()))
	if d.WorkItems() == 1 {
		return address
	}
	return b.GEP(t, address, d.linearID(b))
}

// forgetSignature drops the metadata that has one entry for each parameter.
func forgetSignature(f *ir.Func) {
	f.Metadata = slices.DeleteFunc(f.Metadata, func(a ir.Attachment) bool { return strings.HasPrefix(a.Name, "kernel_arg_") })
}

// removeParam removes f's unused parameter i, with the arguments that feed it.
func (d *workingCopy) removeParam(f *ir.Func, i int) {
	f.Params = slices.Delete(f.Params, i, i+1)
	forgetSignature(f)
	if f == d.Func() {
		d.Args = slices.Delete(d.Args, i, i+1)
	}
	for _, call := range callsOf(d.Module, f) {
		call.Args = slices.Delete(call.Args, i, i+1)
		if call.Site != nil && i < len(call.Site.Args) {
			site := *call.Site
			site.Args = slices.Delete(slices.Clone(site.Args), i, i+1)
			call.Site = &site
		}
	}
}

// packBuffers keeps the buffers that arguments point to, in the arguments' order.
func (d *workingCopy) packBuffers() {
	old, place := d.Buffers, map[int]int{}
	d.Buffers = nil
	move := func(index *int) {
		if _, ok := place[*index]; !ok {
			place[*index] = len(d.Buffers)
			d.Buffers = append(d.Buffers, old[*index])
		}
		*index = place[*index]
	}
	for i := range d.Args {
		arg := &d.Args[i]
		if arg.Kind == kernel.ArgBuffer {
			move(&arg.Buffer)
		}
		for j := range arg.Pointers {
			move(&arg.Pointers[j].Buffer)
		}
	}
}

// maxChain bounds walks along operands, which a broken working copy may have tied into a cycle.
const maxChain = 64

// baseOf returns the value from which an address is derived.
func baseOf(address *ir.Value) *ir.Value {
	for range maxChain {
		if address.Op != ir.OpGEP && address.Op != ir.OpBitcast && address.Op != ir.OpAddrSpaceCast {
			break
		}
		address = address.Args[0]
	}
	return address
}

func isAccess(v *ir.Value) bool { return v.Op == ir.OpLoad || v.Op == ir.OpStore }

// accessed returns the type that a load or a store moves, and the place of its address in Args.
func accessed(v *ir.Value) (t *ir.Type, address int) {
	if v.Op == ir.OpStore {
		return v.Args[0].Type, 1
	}
	return v.Type, 0
}
