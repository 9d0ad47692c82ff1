// Package ir represents the LLVM IR of spir64 kernels: types and their layout, a builder, a
// parser, a printer and a verifier. It reads typed and opaque pointers and writes opaque ones.
//
// Nothing keeps use lists or caches, so any number of goroutines may read one module. To change
// a module that others can see, Clone it first.
package ir

import (
	"iter"
	"slices"
)

// The calling conventions of the spir64 target.
const (
	SPIRKernel = "spir_kernel"
	SPIRFunc   = "spir_func"
)

// A Module is one LLVM module. Named struct types are not listed: they print where they are used.
type Module struct {
	Triple     string
	DataLayout string
	Globals    []*Global
	Funcs      []*Func
	Metadata   []NamedMetadata
}

// NewModule returns an empty module for the spir64 target.
func NewModule() *Module { return &Module{Triple: Triple, DataLayout: DataLayout} }

// Func returns the function with the given name, or nil.
func (m *Module) Func(name string) *Func {
	for _, f := range m.Funcs {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// Kernels returns the kernels that m defines.
func (m *Module) Kernels() []*Func {
	var kernels []*Func
	for _, f := range m.Funcs {
		if f.CallConv == SPIRKernel && !f.IsDeclaration() {
			kernels = append(kernels, f)
		}
	}
	return kernels
}

// NewFunc adds a function with no blocks yet.
func (m *Module) NewFunc(name, callConv string, result *Type, params ...*Type) *Func {
	f := &Func{Name: name, CallConv: callConv, Result: result}
	for _, t := range params {
		f.NewParam("", t)
	}
	m.Funcs = append(m.Funcs, f)
	return f
}

// Declare returns the function with the given name, declaring it if m has none.
func (m *Module) Declare(name, callConv string, result *Type, params ...*Type) *Func {
	if f := m.Func(name); f != nil {
		return f
	}
	return m.NewFunc(name, callConv, result, params...)
}

// Instructions yields every instruction of every function.
func (m *Module) Instructions() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for _, f := range m.Funcs {
			for v := range f.Instructions() {
				if !yield(v) {
					return
				}
			}
		}
	}
}

// A Global is a global variable.
type Global struct {
	Name     string
	Linkage  string // the keywords after "=", such as "internal unnamed_addr"
	Space    int
	Constant bool
	Type     *Type
	Init     *Value // nil for an external one
	Align    int
	Section  string
	Metadata []Attachment
}

// Addr returns the global's address.
func (g *Global) Addr() *Value { return &Value{Op: OpGlobal, Type: Pointer(g.Space), Global: g} }

// A Func is a function, or its declaration if it has no blocks. Calls use its CallConv.
type Func struct {
	Name        string
	Linkage     string // the keywords after "define", such as "internal" or "dso_local"
	CallConv    string // empty for the default one
	Result      *Type
	ResultAttrs Attrs
	Params      []*Value
	Variadic    bool
	Attrs       Attrs
	Metadata    []Attachment
	Blocks      []*Block // the entry block first

	numValues, numBlocks int
}

// IsDeclaration reports whether f has no body.
func (f *Func) IsDeclaration() bool { return len(f.Blocks) == 0 }

// NumValues returns a bound on the IDs of f's parameters and instructions.
func (f *Func) NumValues() int { return f.numValues }

// NumBlocks returns a bound on the IDs of f's blocks.
func (f *Func) NumBlocks() int { return f.numBlocks }

func (f *Func) number(v *Value) {
	v.ID = f.numValues
	f.numValues++
}

// NewParam adds a last parameter.
func (f *Func) NewParam(name string, t *Type) *Value {
	param := &Value{Op: OpParam, Type: t, Name: name}
	f.number(param)
	f.Params = append(f.Params, param)
	return param
}

// NewBlock adds an empty last block.
func (f *Func) NewBlock(name string) *Block {
	b := &Block{ID: f.numBlocks, Name: name, Func: f}
	f.numBlocks++
	f.Blocks = append(f.Blocks, b)
	return b
}

// Instructions yields f's instructions in printed order. The loop must not add or remove any.
func (f *Func) Instructions() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for _, b := range f.Blocks {
			for _, v := range b.Values {
				if !yield(v) {
					return
				}
			}
		}
	}
}

// ReplaceUses makes every instruction that uses old use replacement instead.
func (f *Func) ReplaceUses(old, replacement *Value) {
	for v := range f.Instructions() {
		for i, arg := range v.Args {
			if arg == old {
				v.Args[i] = replacement
			}
		}
	}
}

// Predecessors returns each block's predecessors by block ID, one entry per edge.
func (f *Func) Predecessors() [][]*Block {
	preds := make([][]*Block, f.numBlocks)
	for _, b := range f.Blocks {
		for _, next := range b.Successors() {
			preds[next.ID] = append(preds[next.ID], b)
		}
	}
	return preds
}

// A Block is a basic block.
type Block struct {
	ID     int    // unique in its function, and below Func.NumBlocks
	Name   string // may be empty or repeated, like a Value's
	Func   *Func
	Values []*Value // phis first, the terminator last
}

// Terminator returns b's last instruction, or nil if b is not finished.
func (b *Block) Terminator() *Value {
	if n := len(b.Values); n > 0 && b.Values[n-1].Op.IsTerminator() {
		return b.Values[n-1]
	}
	return nil
}

// Successors returns the blocks that b branches to, one entry per edge.
func (b *Block) Successors() []*Block {
	if last := b.Terminator(); last != nil {
		return last.Blocks
	}
	return nil
}

// Phis returns the phis that b starts with.
func (b *Block) Phis() []*Value {
	n := 0
	for n < len(b.Values) && b.Values[n].Op == OpPhi {
		n++
	}
	return b.Values[:n:n]
}

// Insert makes v the instruction at index i of b, with a new ID.
func (b *Block) Insert(i int, v *Value) *Value {
	v.Block = b
	b.Func.number(v)
	b.Values = slices.Insert(b.Values, i, v)
	return v
}

// Remove takes v out of b. Its uses are the caller's concern.
func (b *Block) Remove(v *Value) {
	if i := slices.Index(b.Values, v); i >= 0 {
		b.Values = slices.Delete(b.Values, i, i+1)
	}
}

// NewBlockAfter adds an empty block that is printed right after b.
func (b *Block) NewBlockAfter(name string) *Block {
	f := b.Func
	added := f.NewBlock(name)
	f.Blocks = slices.Insert(f.Blocks[:len(f.Blocks)-1], slices.Index(f.Blocks, b)+1, added)
	return added
}

// SplitBefore moves v, which is no phi, and all that follows it to a new block, which it returns.
// It leaves b without a terminator.
func (b *Block) SplitBefore(v *Value, name string) *Block {
	tail, at := b.NewBlockAfter(name), slices.Index(b.Values, v)
	tail.takeOver(b, b.Values[at:])
	b.Values = b.Values[:at]
	return tail
}
