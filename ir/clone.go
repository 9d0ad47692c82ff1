package ir

import "slices"

// Clone returns a copy of m that can be changed without changing m. Functions, blocks and
// instructions keep their positions and IDs, so what names a place in m names it in the copy.
func (m *Module) Clone() *Module {
	c := cloner{
		globals: make(map[*Global]*Global, len(m.Globals)),
		funcs:   make(map[*Func]*Func, len(m.Funcs)),
	}
	clone := &Module{Triple: m.Triple, DataLayout: m.DataLayout, Metadata: slices.Clone(m.Metadata)}
	for _, g := range m.Globals {
		copied := *g
		copied.Metadata = slices.Clone(g.Metadata)
		c.globals[g] = &copied
		clone.Globals = append(clone.Globals, &copied)
	}
	for _, f := range m.Funcs {
		copied := *f
		copied.Metadata = slices.Clone(f.Metadata)
		c.funcs[f] = &copied
		clone.Funcs = append(clone.Funcs, &copied)
	}
	for _, g := range clone.Globals {
		if g.Init != nil {
			g.Init = c.constant(g.Init)
		}
	}
	for _, f := range clone.Funcs {
		c.body(f)
	}
	return clone
}

type cloner struct {
	globals map[*Global]*Global
	funcs   map[*Func]*Func
}

// constant returns v itself unless it mentions a global.
func (c *cloner) constant(v *Value) *Value {
	if len(c.globals) == 0 {
		return v
	}
	if v.Op == OpGlobal {
		return c.globals[v.Global].Addr()
	}
	result := v
	for i, arg := range v.Args {
		if cloned := c.constant(arg); cloned != arg {
			if result == v {
				copied := *v
				copied.Args = slices.Clone(v.Args)
				result = &copied
			}
			result.Args[i] = cloned
		}
	}
	return result
}

// body gives f, a shallow copy, parameters and blocks of its own.
func (c *cloner) body(f *Func) {
	values := make([]*Value, f.numValues)
	blocks := make([]*Block, f.numBlocks)
	copyValues := func(list []*Value, b *Block) []*Value {
		storage, copies := make([]Value, len(list)), make([]*Value, len(list))
		for i, v := range list {
			storage[i] = *v
			storage[i].Block = b
			values[v.ID], copies[i] = &storage[i], &storage[i]
		}
		return copies
	}
	f.Params = copyValues(f.Params, nil)
	f.Blocks = slices.Clone(f.Blocks)
	for i, b := range f.Blocks {
		copied := &Block{ID: b.ID, Name: b.Name, Func: f}
		copied.Values = copyValues(b.Values, copied)
		blocks[b.ID], f.Blocks[i] = copied, copied
	}
	for v := range f.Instructions() {
		v.Args, v.Blocks = slices.Clone(v.Args), slices.Clone(v.Blocks)
		v.Indices, v.Metadata = slices.Clone(v.Indices), slices.Clone(v.Metadata)
		if copied := c.funcs[v.Callee]; copied != nil {
			v.Callee = copied
		}
		for i, arg := range v.Args {
			if arg.IsConst() {
				v.Args[i] = c.constant(arg)
			} else {
				v.Args[i] = values[arg.ID]
			}
		}
		for i, b := range v.Blocks {
			v.Blocks[i] = blocks[b.ID]
		}
	}
}
