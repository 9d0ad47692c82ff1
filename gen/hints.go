package gen

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// This file adds what front ends tell a compiler about finished code. All of it is true.

func tuple(elems ...*ir.Metadata) *ir.Metadata { return &ir.Metadata{Elems: elems} }
func number(n int) *ir.Metadata                { return &ir.Metadata{Kind: ir.MetadataConst, Const: i32(n)} }

// selfNamed returns a tuple that starts with itself, and so equals no other.
func selfNamed(elems ...*ir.Metadata) *ir.Metadata {
	node := &ir.Metadata{Distinct: true}
	node.Elems = append([]*ir.Metadata{node}, elems...)
	return node
}

// hintLoop says on a loop's back edge how to unroll it.
func (b *body) hintLoop(backEdge *ir.Value) {
	b.note(fLoopHints)
	kind := pick(b.dice, "disable", "enable", "count", "count", "count")
	hint := tuple(&ir.Metadata{Kind: ir.MetadataString, Text: "llvm.loop.unroll." + kind})
	if kind == "count" {
		hint.Elems = append(hint.Elems, number(pick(b.dice, 2, 2, 3, 4, 8)))
	}
	backEdge.Metadata = []ir.Attachment{{Name: "llvm.loop", Node: selfNamed(hint)}}
}

// flagTame marks arithmetic on tame floats as free of NaN and infinities.
func (b *body) flagTame(v *ir.Value) *ir.Value {
	if b.maybe(fFloatFlags, 80) {
		b.note(fFloatFlags)
		v.Flags |= pick(b.dice, ir.NoNaNs, ir.NoInfs, ir.NoNaNs|ir.NoInfs) | pick(b.dice, 0, ir.Contract)
	}
	return v
}

// flagLoose lets a compiler vary a loose result in the ways that the oracle bounds.
func (b *body) flagLoose(v *ir.Value) *ir.Value {
	if isFloat(v.Type.Scalar()) && b.maybe(fFloatFlags, 80) {
		b.note(fFloatFlags)
		v.Flags |= pick(b.dice, ir.NoSignedZeros, ir.AllowReciprocal, ir.NoSignedZeros|ir.AllowReciprocal) | pick(b.dice, 0, ir.Contract)
	}
	return v
}

func (g *generator) annotate() {
	if g.subGroupSize > 0 {
		g.kernel.fn.Metadata = []ir.Attachment{{Name: requiredSize, Node: tuple(number(g.subGroupSize))}}
	}
	if g.on(fSPIRVSpelling) {
		g.respellAsSPIRV()
	}
	if g.on(fWorkGroupSize) {
		g.note(fWorkGroupSize)
		size := tuple(number(g.launch.Local[0]), number(g.launch.Local[1]), number(g.launch.Local[2]))
		g.kernel.fn.Metadata = append(g.kernel.fn.Metadata, ir.Attachment{Name: "reqd_work_group_size", Node: size})
	}
	for i, arg := range g.launch.Args {
		if arg.Kind == kernel.ArgBuffer && g.maybe(fAccessHints, 70) {
			g.note(fAccessHints)
			param := g.kernel.fn.Params[i]
			param.Attrs = ir.Attrs{{Name: "noalias"}} // no buffer is passed twice
			if use := strings.TrimRight(g.launch.Buffers[arg.Buffer].Name, "0123456789"); use == inputs.name {
				param.Attrs = append(param.Attrs, ir.Attr{Name: "readonly"})
			}
		}
	}
	if g.features.hasAny(anyOf{fAccessHints, fWrapFlags, fAssumptions, fAliasScopes, fCacheControls}) {
		scopes := aliasScopes()
		for _, v := range slices.Collect(g.module.Instructions()) {
			if v.Op == ir.OpLoad || v.Op == ir.OpStore {
				g.annotateAccess(v, scopes)
			}
			g.annotateInstruction(v)
		}
	}
}

// aliasScopes returns the metadata for an access to each address space, which overlaps no other. A generic pointer gets none.
func aliasScopes() map[int][]ir.Attachment {
	domain, spaces := selfNamed(), []int{ir.SpacePrivate, ir.SpaceGlobal, ir.SpaceLocal}
	scopes, attachments := []*ir.Metadata{selfNamed(domain), selfNamed(domain), selfNamed(domain)}, map[int][]ir.Attachment{}
	for i, space := range spaces {
		attachments[space] = []ir.Attachment{{Name: "alias.scope", Node: tuple(scopes[i])}, {Name: "noalias", Node: tuple(scopes[(i+1)%3], scopes[(i+2)%3])}}
	}
	return attachments
}

func (g *generator) annotateAccess(v *ir.Value, scopes map[int][]ir.Attachment) {
	operand := len(v.Args) - 1
	space := v.Args[operand].Type.Space
	if g.on(fAliasScopes) && scopes[space] != nil {
		g.note(fAliasScopes)
		v.Metadata = append(v.Metadata, scopes[space]...)
	}
	switch {
	case space == ir.SpaceGlobal && g.maybe(fCacheControls, 60):
		// The decoration for a load, and next that for a store. Of the controls, the first three lose no data.
		const decoration = 6442
		g.note(fCacheControls)
		controls := tuple(tuple(number(decoration+operand), number(g.IntN(2)), number(g.IntN(3)), number(operand)))
		v.Metadata = append(v.Metadata, ir.Attachment{Name: "spirv.DecorationCacheControlINTEL", Node: controls})
	case g.maybe(fAccessHints, 25):
		g.note(fAccessHints)
		v.Metadata = append(v.Metadata, ir.Attachment{Name: "nontemporal", Node: tuple(number(1))})
	}
}

func (g *generator) annotateInstruction(v *ir.Value) {
	before := func(next *ir.Value) *body { return &body{generator: g, Builder: ir.Before(next)} }
	switch {
	case v.Op == ir.OpCondBr && g.maybe(fAssumptions, 40):
		v.Args[0] = before(v).intrinsic("expect", []*ir.Type{ir.I1}, ir.I1, v.Args[0], ir.ConstInt(ir.I1, uint64(g.IntN(2))))
	case !isInteger(v.Type):
		return
	}
	most, known := g.greatest(v)
	if !known {
		return
	}
	g.bounds[v] = most
	signed := most < 1<<(v.Type.Bits-1)
	if slices.Contains([]ir.Op{ir.OpAdd, ir.OpMul, ir.OpShl}, v.Op) && g.maybe(fWrapFlags, 85) {
		g.note(fWrapFlags)
		if v.Flags |= ir.NUW; signed && most > 0 {
			v.Flags = v.Flags&^pick(g.dice, 0, ir.NUW) | ir.NSW
		}
	}
	if signed && v.Op != ir.OpPhi && g.maybe(fAssumptions, 30) {
		b := before(v.Block.Values[slices.Index(v.Block.Values, v)+1])
		b.intrinsic("assume", nil, ir.Void, b.Compare(pick(g.dice, ir.ULE, ir.SLE), v, ir.ConstInt(v.Type, most)))
	}
}

// greatest returns a bound on an integer, taken as unsigned. If a sum, a product or a shift has one, it does not wrap.
func (g *generator) greatest(v *ir.Value) (most uint64, known bool) {
	if !isInteger(v.Type) {
		return 0, false
	}
	if most, known = g.bounds[v]; known {
		return most, true
	}
	limit := uint64(math.MaxUint64) >> (64 - v.Type.Bits)
	operand := func(i int) uint64 {
		arg := v.Args[i]
		if bound, ok := g.bounds[arg]; ok {
			return bound
		} else if arg.Op == ir.OpConstInt {
			return arg.Bits
		}
		return math.MaxUint64 >> (64 - arg.Type.Bits)
	}
	var over uint64
	switch v.Op {
	case ir.OpCall:
		return uint64(g.launch.WorkItems()), v.Callee.IsDeclaration() && ops.Find(v.Callee.Name).Shape == ops.Scaffolding
	case ir.OpZExt, ir.OpTrunc:
		most = operand(0)
	case ir.OpSExt:
		most = operand(0)
		over = most >> (v.Args[0].Type.Bits - 1)
	case ir.OpAnd:
		most = min(operand(0), operand(1))
	case ir.OpSelect:
		most = max(operand(1), operand(2))
	case ir.OpAdd:
		most, over = bits.Add64(operand(0), operand(1), 0)
	case ir.OpMul:
		over, most = bits.Mul64(operand(0), operand(1))
	case ir.OpShl:
		over, most = bits.Mul64(operand(0), 1<<min(operand(1), 63))
	case ir.OpLShr:
		if most = operand(0); v.Args[1].Op == ir.OpConstInt {
			most >>= v.Args[1].Bits
		}
	default:
		return 0, false
	}
	return most, over == 0 && most < limit
}

// ruleOut branches to an unreachable block on a condition that is false, as the launch shows and the code does not.
func (b *body) ruleOut() {
	b.note(fUnreachable)
	never, stay := b.fn.NewBlock("never"), b.fn.NewBlock("stay")
	b.CondBr(b.Compare(pick(b.dice, ir.UGE, ir.SGE, ir.EQ), b.globalIndex(), i64(b.launch.WorkItems())), never, stay)
	b.enter(never)
	b.Op(ir.OpUnreachable, ir.Void)
	b.enter(stay)
}
