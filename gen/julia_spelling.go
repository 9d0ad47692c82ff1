package gen

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// spaceInput is the address space of SPIR-V's built-in variables.
const spaceInput = 7

// respellAsJulia gives the finished kernel the form that GPUCompiler would, and keeps what it
// computes. It returns the features that this adds.
func (g *generator) respellAsJulia(style juliaStyle) Features {
	added := g.passAsJulia(style)
	regions := juliaRegions()
	for _, f := range g.module.Funcs {
		if f.IsDeclaration() {
			continue
		}
		if f.CallConv != ir.SPIRKernel {
			f.CallConv = "fastcc"
		}
		for _, v := range slices.Collect(f.Instructions()) {
			switch v.Op {
			case ir.OpCall:
				if !g.on(fOpt) { // opt would narrow the load, and the translators misread that
					g.loadID(v)
				}
			case ir.OpFreeze: // GPUCompiler removes it; ours never has an undefined operand
				f.ReplaceUses(v, v.Args[0])
				v.Block.Remove(v)
			case ir.OpLoad, ir.OpStore:
				v.Metadata = append(v.Metadata, regions[v.Args[len(v.Args)-1].Type.Space]...)
			default:
			}
		}
	}
	g.module.RemoveUnusedSymbols(g.launch.Kernel)
	return added
}

// loadID replaces a call that asks for an id by a load from the built-in variable.
func (g *generator) loadID(call *ir.Value) {
	op := ops.Find(call.Callee.Name)
	if !slices.Contains([]string{"get_global_id", "get_local_id", "get_group_id"}, op.Name) {
		return
	}
	name, t := "__spirv_"+op.SPIRV, ir.Vector(3, ir.I64)
	i := slices.IndexFunc(g.module.Globals, func(global *ir.Global) bool { return global.Name == name })
	if i < 0 {
		i = len(g.module.Globals)
		g.module.Globals = append(g.module.Globals, &ir.Global{Name: name, Linkage: "external", Space: spaceInput, Type: t})
	}
	b := ir.Before(call)
	call.Block.Func.ReplaceUses(call, b.ExtractElement(b.Load(t, g.module.Globals[i].Addr(), t.Align()), call.Args[0]))
	call.Block.Remove(call)
}

// juliaRegions returns the alias metadata for an access to each address space. It tells apart only
// the spaces, so it is true however the kernel views its memory. A generic pointer gets none.
func juliaRegions() map[int][]ir.Attachment {
	text := func(s string) *ir.Metadata { return &ir.Metadata{Kind: ir.MetadataString, Text: s} }
	offset := &ir.Metadata{Kind: ir.MetadataConst, Const: i64(0)}
	root, domain := tuple(text("jtbaa")), tuple(text("jnoalias"))
	stack, data := tuple(tuple(text("jnoalias_stack"), domain)), tuple(tuple(text("jnoalias_data"), domain))
	region := func(name string, scope, others *ir.Metadata) []ir.Attachment {
		t := tuple(text(name), root, offset)
		return []ir.Attachment{{Name: "tbaa", Node: tuple(t, t, offset)}, {Name: "alias.scope", Node: scope}, {Name: "noalias", Node: others}}
	}
	return map[int][]ir.Attachment{
		ir.SpacePrivate: region("jtbaa_stack", stack, data),
		ir.SpaceGlobal:  region("custom_tbaa_addrspace(1)", data, stack),
		ir.SpaceLocal:   region("custom_tbaa_addrspace(3)", data, stack),
	}
}
