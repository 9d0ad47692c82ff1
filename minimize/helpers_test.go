package minimize_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/minimize"
	"github.com/igcfuzz/igcfuzz/oracle"
)

func generate(t must.T, seed uint64, spec string) *kernel.Case {
	t.Helper()
	features := must.Get(gen.ParseFeatures(spec, gen.DefaultFeatures()))(t)
	return must.Get(gen.Generate(seed, features))(t).Case
}

// load parses a plain module and gives it a launch of one work-group.
func load(t *testing.T, source string, workItems int) *kernel.Case {
	t.Helper()
	return testers.Launch(t, []byte(source), oracle.Plan{Global: []int{workItems}, Local: []int{workItems}, Seed: 1})
}

func each(holds func(*kernel.Case) bool) minimize.Predicate {
	return func(_ context.Context, candidates []*kernel.Case) ([]bool, error) {
		answers := make([]bool, len(candidates))
		for i, c := range candidates {
			answers[i] = holds(c)
		}
		return answers, nil
	}
}

func shrink(t must.T, c *kernel.Case, holds func(*kernel.Case) bool, options minimize.Options) (*kernel.Case, minimize.Stats) {
	t.Helper()
	if !holds(c) {
		t.Fatalf("the predicate does not hold at the start:\n%s", c.Marshal())
	}
	small, stats, err := minimize.Minimize(context.Background(), c, each(holds), options)
	must.Do(t, err)
	if !holds(small) {
		t.Fatalf("the predicate does not hold of the result:\n%s", small.Marshal())
	}
	return small, stats
}

func has(wanted func(*ir.Value) bool) func(*kernel.Case) bool {
	return func(c *kernel.Case) bool { return slices.ContainsFunc(slices.Collect(c.Module.Instructions()), wanted) }
}

func hasOp(op ir.Op) func(*kernel.Case) bool {
	return has(func(v *ir.Value) bool { return v.Op == op })
}

// storesNestedInsert imitates the dropped-store bug: an aggregate is stored in which a variable went
// deeper than some other field lies.
var storesNestedInsert = has(func(v *ir.Value) bool {
	if v.Op != ir.OpStore {
		return false
	}
	for from := v.Args[0]; from.Op == ir.OpInsertValue; from = from.Args[0] {
		shallower := func(leaf ir.Leaf) bool { return len(leaf.Path) < len(from.Indices) }
		if !from.Args[1].IsConst() && slices.ContainsFunc(from.Type.Leaves(), shallower) {
			return true
		}
	}
	return false
})

// bury adds at least n instructions to the kernel of a case of one work-item: a loop and a diamond
// in front, and throughout it arithmetic that feeds its own operands and a further output.
func bury(t *testing.T, c *kernel.Case, n int, seed uint64) {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	goal := minimize.Measure(c).Instructions + n
	f := c.Func()
	original := slices.Collect(f.Instructions())
	out, x := f.NewParam("extra", ir.Pointer(ir.SpaceGlobal)), f.NewParam("x", ir.I32)
	c.Buffers = append(c.Buffers, kernel.Buffer{Name: "extra", Data: make([]byte, 4*n)})
	c.Args = append(c.Args, kernel.Arg{Kind: kernel.ArgBuffer, Buffer: len(c.Buffers) - 1}, kernel.Arg{Kind: kernel.ArgValue, Bytes: []byte{0x57, 0x13, 0, 0}})
	mixed := addPreamble(f, x)
	ops := []ir.Op{ir.OpAdd, ir.OpSub, ir.OpXor, ir.OpMul}
	for slot := uint64(0); minimize.Measure(c).Instructions < goal; slot++ {
		v := original[random.IntN(len(original))]
		if v.Op == ir.OpPhi {
			continue
		}
		b, value := ir.Before(v), mixed
		for range 4 {
			operands := []*ir.Value{x, mixed, ir.ConstInt(ir.I32, random.Uint64()|1)}
			value = b.Binary(ops[random.IntN(len(ops))], value, operands[random.IntN(len(operands))])
		}
		if last := len(v.Args) - 1; (v.Op == ir.OpInsertValue || v.Op == ir.OpCall) && v.Args[last].Type.Equal(ir.I32) && !v.Args[last].IsConst() {
			v.Args[last] = b.Binary(ir.OpXor, v.Args[last], value)
		}
		b.Store(value, b.GEP(ir.I32, out, ir.ConstInt(ir.I64, slot%uint64(n))), 4)
	}
	must.Get(oracle.Fill(c))(t)
}

// addPreamble puts a loop and a diamond before f's entry block, and returns what they compute from x.
func addPreamble(f *ir.Func, x *ir.Value) *ir.Value {
	number := func(n uint64) *ir.Value { return ir.ConstInt(ir.I32, n) }
	old := f.Blocks
	f.Blocks = nil
	entry, loop, fork, arm, join := f.NewBlock(""), f.NewBlock(""), f.NewBlock(""), f.NewBlock(""), f.NewBlock("")
	f.Blocks = append(f.Blocks, old...)
	trips := ir.AtEnd(entry).Binary(ir.OpAnd, x, number(7))
	ir.AtEnd(entry).Br(loop)

	b := ir.AtEnd(loop)
	i, sum := b.Phi(ir.I32), b.Phi(ir.I32)
	next, grown := b.Binary(ir.OpAdd, i, number(1)), b.Binary(ir.OpXor, b.Binary(ir.OpMul, sum, x), i)
	b.CondBr(b.Compare(ir.ULT, next, trips), loop, fork)
	i.AddIncoming(number(0), entry)
	i.AddIncoming(next, loop)
	sum.AddIncoming(x, entry)
	sum.AddIncoming(grown, loop)

	ir.AtEnd(fork).CondBr(ir.AtEnd(fork).Compare(ir.UGT, grown, x), arm, join)
	other := ir.AtEnd(arm).Binary(ir.OpSub, grown, trips)
	ir.AtEnd(arm).Br(join)
	mixed := ir.AtEnd(join).Phi(ir.I32)
	mixed.AddIncoming(grown, fork)
	mixed.AddIncoming(other, arm)
	ir.AtEnd(join).Br(old[0])
	return mixed
}
