package gen

import (
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// This file writes float formulas that a compiler may rearrange. They go to an output and nowhere else.

// formulaForms are the rows that take any floats and give one of the same type. A remainder of an infinity may
// never end under fast math.
var formulaForms = slices.DeleteFunc(slices.Concat(forms[fInexactMath], forms[fFloatBuiltins]), func(f form) bool {
	return strings.Trim(f.letters, "F") != "" || f.Domain != ops.Total || f.op != ir.OpInvalid || f.Name == "fmod" || f.Name == "remainder"
})

// relax makes the kernel one for -cl-fast-relaxed-math, if that is on. No float is tame then, not even one
// that is only chosen, so formulas have all of its floats.
func (g *generator) relax() {
	if g.on(fRelaxedMath) {
		g.relaxed = g.floatTypes()
		g.features = usable(g.features.minus(setOf(fHalf, fFloat, fDouble)).minus(setOf(extended...)))
	}
}

// A formula is an expression under construction.
type formula struct {
	t     *ir.Type
	flags ir.Flags
	terms []*ir.Value // so far, since rules look for one that occurs twice
}

func (b *body) outputFormula() {
	f := &formula{t: pick(b.dice, append(b.floatTypes(), b.relaxed...)...), flags: ir.Fast}
	if b.relaxed == nil {
		b.note(fFloatFlags)
		f.flags = pick(b.dice, ir.NoNaNs|ir.NoInfs, ir.NoSignedZeros|ir.AllowReciprocal|ir.Contract, ir.Fast&^(ir.Reassoc|ir.ApproxFunc))
	}
	if b.maybe(fVectorMath, 30) {
		f.t = b.vectorOf(f.t)
	}
	x := b.term(f, b.between(1, 3))
	b.write(b.outputSlot(f.t).place(), whole(x))
}

func (b *body) term(f *formula, depth int) *ir.Value {
	flagged := func(v *ir.Value) *ir.Value {
		v.Flags |= f.flags
		return v
	}
	operand := func() *ir.Value {
		switch {
		case len(f.terms) > 0 && b.percent(25):
			return pick(b.dice, f.terms...)
		case b.percent(25):
			return splat(f.t, pick[uint64](b.dice, 0, 1, 1, 1, 1)*powerOfTwo(f.t.Scalar(), pick(b.dice, 0, 0, 1, -1))|pick[uint64](b.dice, 0, 0, 1)<<(f.t.Scalar().Bits-1))
		}
		return b.term(f, b.IntN(depth))
	}
	var m menu[func() *ir.Value]
	m.add(depth == 0, 1, func() *ir.Value { return b.load(b.slot(inputs, f.t, b.percent(25)).place()) })
	// Arithmetic on whole numbers is exact, and so is judged however it is regrouped.
	m.add(depth == 0, 2, func() *ir.Value {
		return b.Op(ir.OpSIToFP, f.t, b.masked(b.load(b.slot(inputs, like(f.t, ir.I32), false).place()), 15))
	})
	m.add(depth > 0, 8, func() *ir.Value {
		return flagged(b.Binary(pick(b.dice, ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFMul), b.term(f, depth-1), operand()))
	})
	m.add(depth > 0, 2, func() *ir.Value { return flagged(b.Binary(ir.OpFDiv, operand(), b.term(f, depth-1))) })
	m.add(depth > 0, 1, func() *ir.Value { return flagged(b.Op(ir.OpFNeg, f.t, b.term(f, depth-1))) })
	m.add(depth > 0, 1, func() *ir.Value {
		x, y := b.term(f, depth-1), operand()
		return b.Select(flagged(b.Compare(b.somePredicate(f.t), x, y)), x, pick(b.dice, y, operand()))
	})
	m.add(depth > 0, 4, func() *ir.Value {
		row := pick(b.dice, formulaForms...)
		if b.percent(50) { // those that rules mention
			name := pick(b.dice, "sqrt", "rsqrt", "exp2", "log2", "pow", "fabs", "fmin", "fmax", "mad", "floor")
			row = pick(b.dice, slices.DeleteFunc(slices.Clone(formulaForms), func(f form) bool { return f.Name != name })...)
		}
		args := []*ir.Value{b.term(f, depth-1)}
		if !row.Takes(f.t.Scalar().Bits, f.t.NumScalars()) || !b.canJudge(row, f.t) {
			return args[0]
		}
		for range len(row.letters) - 2 {
			args = append(args, operand())
		}
		if row.isIntrinsic() {
			return flagged(b.applyIntrinsic(row, f.t, args))
		}
		return flagged(b.callOpenCL(row.spelling, f.t, args...))
	})
	x := m.choose(b.dice)()
	f.terms = append(f.terms, x)
	return x
}
