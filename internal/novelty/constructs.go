package novelty

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// A construct is one operation as IGC may tell it from others: at some types, fed in some way, or under some build.
// Constructs of one class are the same operation seen from the same side. Both are hashes, and the same in every process.
type construct struct{ class, form hash }

// A Sketch is what the model needs to know of a kernel.
type Sketch struct {
	constructs   []construct
	instructions int
}

// The sides from which an operation is seen.
const (
	alone   = iota
	typed   // with its types, lanes and flags
	built   // under the build's options
	fed     // with the operation that gives it an operand
	uniform // with which operands are constant, uniform or divergent
	sized   // no operation, but the kernel's size under the build's options
)

// SketchOf returns a kernel's constructs.
func SketchOf(c *kernel.Case) Sketch {
	var s Sketch
	add := func(side int, operation, form hash) {
		class := operation.number(side)
		s.constructs = append(s.constructs, construct{class, class.number(int(form))})
	}
	build, divergent := seed.text(c.Build.Options).number(c.Build.SIMD), divergence(c)
	for v := range c.Module.Instructions() {
		s.instructions++
		operation, form, sources := operationOf(v), formOf(v), seed
		for i, arg := range v.Args[:min(len(v.Args), 3)] {
			add(fed, operation, scalarOf(arg.Type).number(i).number(int(operationOf(arg))))
			sources = sources.flag(arg.IsConst()).flag(divergent[arg])
		}
		add(alone, operation, 0)
		add(typed, operation, form)
		add(built, operation, build.number(int(scalarOf(v.Type))))
		add(uniform, operation, sources.number(int(scalarOf(v.Type))))
	}
	add(sized, seed, build.number(bits.Len(uint(s.instructions*s.instructions))))
	slices.SortFunc(s.constructs, func(a, b construct) int { return cmp.Compare(a.form, b.form) })
	s.constructs = slices.Clone(slices.Compact(s.constructs))
	return s
}

func operationOf(v *ir.Value) hash {
	h := seed.number(int(v.Op))
	if v.Op == ir.OpCall && v.Callee.IsDeclaration() {
		if row := ops.Find(v.Callee.Name).Row; row != nil {
			return h.text(row.Name)
		}
	}
	return h
}

func formOf(v *ir.Value) hash {
	h := typeOf(v.Type).text(string(v.Pred)).number(int(v.Flags)).number(v.Align)
	if v.Op == ir.OpCall && v.Callee.IsDeclaration() {
		return h.text(v.Callee.Name)
	}
	if v.Op != ir.OpCall && v.Op != ir.OpPhi {
		for _, arg := range v.Args[:min(len(v.Args), 2)] {
			h = h.number(int(typeOf(arg.Type)))
		}
	}
	return h
}

// scalarOf takes all structs for one type, and all arrays: their variety is endless.
func scalarOf(t *ir.Type) hash {
	t = t.Scalar()
	return seed.number(int(t.Kind)).number(t.Bits).number(t.Space)
}

func typeOf(t *ir.Type) hash {
	if t.Kind == ir.KindVector {
		return scalarOf(t).number(t.Len)
	}
	return scalarOf(t)
}

// divergence guesses in one pass which values differ between work-items.
func divergence(c *kernel.Case) map[*ir.Value]bool {
	divergent := map[*ir.Value]bool{}
	for v := range c.Module.Instructions() {
		opaque := v.Op == ir.OpAlloca
		if v.Op == ir.OpCall {
			row := ops.Find(v.Callee.Name).Row
			opaque = row == nil || row.Effect != ops.Pure
		}
		if opaque || slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return divergent[arg] }) {
			divergent[v] = true
		}
	}
	return divergent
}

// A hash is stored from night to night, so it cannot be maphash's.
type hash uint32

const seed hash = 2166136261

func (h hash) number(n int) hash { return hash(bits.RotateLeft32(uint32(h^hash(n))*16777619, 13)) }

func (h hash) flag(set bool) hash {
	if set {
		return h.number(1)
	}
	return h.number(0)
}

func (h hash) text(s string) hash {
	for i := range len(s) {
		h = h.number(int(s[i]))
	}
	return h
}
