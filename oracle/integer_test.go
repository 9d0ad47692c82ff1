package oracle

import (
	"math/rand/v2"
	"testing"

	"github.com/igcfuzz/igcfuzz/ir"
)

// attempt returns what f does, or false if it ends the run.
func attempt(f func() cell) (c cell, ok bool) {
	defer func() {
		if cause := recover(); cause != nil {
			_ = cause.(halt)
		}
	}()
	return f(), true
}

var flagsOfOp = map[ir.Op]ir.Flags{
	ir.OpAdd: ir.NUW | ir.NSW, ir.OpSub: ir.NUW | ir.NSW, ir.OpMul: ir.NUW | ir.NSW, ir.OpShl: ir.NUW | ir.NSW,
	ir.OpUDiv: ir.Exact, ir.OpSDiv: ir.Exact, ir.OpLShr: ir.Exact, ir.OpAShr: ir.Exact, ir.OpOr: ir.Disjoint,
}

// eachOperation calls check with random binary operations on integers of up to 64 bits.
func eachOperation(check func(op ir.Op, flags ir.Flags, width int, draw func() uint64)) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 60_000 {
		op, width := ir.OpAdd+ir.Op(random.IntN(int(ir.OpXor-ir.OpAdd)+1)), []int{1, 3, 4, 8, 33, 64}[random.IntN(6)]
		check(op, flagsOfOp[op]&ir.Flags(random.Uint32()), width, func() uint64 {
			x := random.Uint64() & mask(width) >> random.IntN(width+1)
			return [...]uint64{x, x, ^x, x << random.IntN(width)}[random.IntN(4)] & mask(width)
		})
	}
}

// The arithmetic of wide integers works on true values, so it is a reference for overflow and the like.
func TestNarrowAndWideIntegersAgree(t *testing.T) {
	m := new(machine)
	eachOperation(func(op ir.Op, flags ir.Flags, width int, draw func() uint64) {
		x, y := cell{bits: draw()}, cell{bits: draw()}
		narrow, narrowOK := attempt(func() cell { return m.intBinary(op, flags, width, x, y) })
		wide, wideOK := attempt(func() cell { return m.wideBinary(op, flags, width, x, y) })
		if narrow != wide || narrowOK != wideOK {
			t.Fatalf("%s i%d %#x, %#x with flags %#x: narrow %+v, wide %+v", op, width, x.bits, y.bits, flags, narrow, wide)
		}
	})
}

func TestKnownBitsHoldForAnyChoiceOfUndef(t *testing.T) {
	m := new(machine)
	eachOperation(func(op ir.Op, flags ir.Flags, width int, draw func() uint64) {
		blur := func(bits uint64) cell { return partlyKnown(bits, draw()&(draw()>>1|1), width, taintUndef) }
		x, y := cell{bits: draw()}, cell{bits: draw()}
		vagueX, vagueY := blur(x.bits), blur(y.bits)
		resize := [...]ir.Op{ir.OpZExt, ir.OpSExt}[op%2]
		narrowing := flags & (ir.NUW | ir.NSW)
		for name, apply := range map[string]func(x, y cell) cell{
			"narrow":      func(x, y cell) cell { return m.intBinary(op, flags, width, x, y) },
			"wide":        func(x, y cell) cell { return m.wideBinary(op, flags, width, x, y) },
			"compare":     func(x, y cell) cell { return m.intCompare(ir.EQ, 0, width, x, y) },
			"extend":      func(x, _ cell) cell { return m.resizeInt(resize, 0, width, 64, x) },
			"trunc":       func(x, _ cell) cell { return m.resizeInt(ir.OpTrunc, narrowing, width, (width+1)/2, x) },
			"wide trunc":  func(x, _ cell) cell { return m.wideResize(ir.OpTrunc, narrowing, width, (width+1)/2, x) },
			"wide extend": func(x, _ cell) cell { return m.wideResize(resize, 0, width, 64, x) },
		} {
			vague, vagueOK := attempt(func() cell { return apply(vagueX, vagueY) })
			exact, exactOK := attempt(func() cell { return apply(x, y) })
			if vagueOK && (!exactOK || exact.isPoison() && !vague.isPoison() || (vague.bits^exact.bits)&^vague.unknown != 0) {
				t.Fatalf("%s %s i%d with flags %#x: %+v, %+v give %+v, but %#x, %#x give %+v",
					name, op, width, flags, vagueX, vagueY, vague, x.bits, y.bits, exact)
			}
		}
	})
}
