package gen

import (
	"math/bits"

	"github.com/igcfuzz/igcfuzz/ir"
)

// A chain is integer arithmetic of one type under construction.
type chain struct {
	*body
	t     *ir.Type
	width int
}

// peephole returns the end of one to three steps, each a shape that compilers match as a whole.
func (b *body) peephole(t *ir.Type, effort int) *ir.Value {
	b.note(fPeephole)
	c := chain{b, t, t.Scalar().Bits}
	steps := []func(x *ir.Value) *ir.Value{
		c.narrowAndWiden, c.narrowAndWiden, c.widenAndNarrow, c.widenAndNarrow, c.negateAndCompare, c.shiftAndMask, c.shiftAndMask,
		c.insertField, c.rotate, c.clamp, c.carry, c.logic, c.multiplyAdd, c.pack, c.withConstant, c.withConstant,
	}
	x := b.variableArgument(t, effort)
	for range pick(b.dice, 1, 1, 2, 2, 3) {
		x = pick(b.dice, steps...)(x)
	}
	return x
}

func (c chain) other() *ir.Value { return c.argument(c.t, 0) }

func (c chain) edge() *ir.Value { return splat(c.t, c.edgeInteger(c.t.Scalar())) }

// distance returns a number of bits below the width, often whole bytes.
func (c chain) distance() int {
	return pick(c.dice, c.between(1, c.width-1), c.between(1, c.width-1), c.width/2, c.width-1, max(1, 8*c.IntN(c.width/8)))
}

func (c chain) shift(op ir.Op, x *ir.Value, by int) *ir.Value {
	return c.Binary(op, x, splat(x.Type, uint64(by)))
}

func (c chain) shiftRight() ir.Op { return pick(c.dice, ir.OpLShr, ir.OpAShr) }

func (c chain) negated(x *ir.Value) *ir.Value {
	if c.percent(65) {
		return c.Binary(ir.OpSub, splat(x.Type, 0), x)
	}
	return c.Binary(ir.OpXor, x, splat(x.Type, ^uint64(0)))
}

// sibling returns the chain at one of the kernel's integer types that passes a test, if it draws one.
func (c chain) sibling(test func(width int) bool) chain {
	for range 4 {
		if t := c.integerType(); test(t.Bits) {
			return chain{c.body, like(c.t, t), t.Bits}
		}
	}
	return c
}

func (c chain) withConstant(x *ir.Value) *ir.Value {
	if c.percent(15) {
		return c.Binary(ir.OpSub, c.edge(), x)
	}
	return c.Binary(pick(c.dice, wrappingOps...), x, c.edge())
}

func (c chain) narrowAndWiden(x *ir.Value) *ir.Value {
	narrow := c.sibling(func(width int) bool { return width < c.width })
	if narrow.width == c.width {
		return c.lowBits(x, c.distance(), c.percent(50))
	}
	x = c.widen(x, narrow.t)
	switch c.IntN(5) {
	case 0:
		x = c.negated(x)
	case 1:
		x = c.Binary(pick(c.dice, wrappingOps...), x, narrow.other())
	case 2:
		x = narrow.shiftAndMask(x)
	}
	return c.widen(x, c.t)
}

// widenAndNarrow computes in a wider type, and keeps the high half, the low half or what a clamp leaves.
func (c chain) widenAndNarrow(x *ir.Value) *ir.Value {
	wide := c.sibling(func(width int) bool { return width > c.width })
	x = c.widen(x, wide.t)
	if c.percent(20) {
		x = c.negated(x)
	}
	x = c.Binary(pick(c.dice, ir.OpAdd, ir.OpSub, ir.OpMul), x, c.widen(c.other(), wide.t))
	switch least := uint64(1) << (c.width - 1); c.IntN(4) {
	case 0:
		x = wide.limited(x, ir.SLT, splat(wide.t, -least), splat(wide.t, least-1))
	case 1:
		x = wide.limited(x, pick(c.dice, ir.SLT, ir.ULT), splat(wide.t, 0), splat(wide.t, 2*least-1))
	case 2:
		x = c.shift(c.shiftRight(), x, pick(c.dice, 1, min(c.width, wide.width-1), wide.distance()))
	}
	return c.widen(x, c.t)
}

func (c chain) limited(x *ir.Value, less ir.Pred, low, high *ir.Value) *ir.Value {
	x = c.Select(c.Compare(less, x, low), low, x)
	return c.Select(c.Compare(less, x, high), x, high)
}

func (c chain) clamp(x *ir.Value) *ir.Value {
	return c.limited(x, pick(c.dice, ir.SLT, ir.ULT, ir.SGT, ir.UGT), c.edge(), pick(c.dice, c.edge, c.other)())
}

func (c chain) negateAndCompare(x *ir.Value) *ir.Value {
	negated := c.negated(x)
	against := pick(c.dice, c.edge, c.other, func() *ir.Value { return splat(c.t, 0) })()
	test := c.Compare(c.somePredicate(c.t), pick(c.dice, x, negated), against)
	if c.percent(60) {
		return c.Select(test, negated, x)
	}
	return c.Binary(pick(c.dice, wrappingOps...), negated, c.widen(test, c.t))
}

func (c chain) shiftAndMask(x *ir.Value) *ir.Value {
	switch c.IntN(4) {
	case 0:
		return c.shift(c.shiftRight(), c.shift(ir.OpShl, x, c.distance()), c.distance())
	case 1:
		return c.shift(pick(c.dice, ir.OpShl, c.shiftRight()), c.Binary(ir.OpAnd, x, splat(c.t, c.field())), c.distance())
	default:
		return c.Binary(ir.OpAnd, c.shift(pick(c.dice, ir.OpShl, ir.OpLShr, ir.OpAShr), x, c.distance()), splat(c.t, c.field()))
	}
}

// field returns a run of ones.
func (c chain) field() uint64 { return (1<<c.distance() - 1) << (c.IntN(2) * c.distance()) }

func (c chain) insertField(x *ir.Value) *ir.Value {
	mask := c.field()
	field := c.Binary(ir.OpAnd, c.shift(ir.OpShl, c.other(), bits.TrailingZeros64(mask)), splat(c.t, mask))
	return c.Binary(pick(c.dice, ir.OpOr, ir.OpXor, ir.OpAdd), c.Binary(ir.OpAnd, x, splat(c.t, ^mask)), field)
}

// rotate is a rotation or a funnel shift, or with an arithmetic shift only looks like one.
func (c chain) rotate(x *ir.Value) *ir.Value {
	by, low := c.distance(), x
	left, right := splat(c.t, uint64(by)), splat(c.t, uint64(c.width-by))
	if c.maybe(fVariableShift, 60) {
		n := c.other()
		left, right = c.masked(n, uint64(c.width-1)), c.masked(c.Binary(ir.OpSub, splat(c.t, 0), n), uint64(c.width-1))
	} else if isVector(c.t) && c.percent(50) {
		left, right = right, left
	}
	if c.percent(25) {
		low = c.other()
	}
	return c.Binary(ir.OpOr, c.Binary(ir.OpShl, x, left), c.Binary(pick(c.dice, ir.OpLShr, ir.OpLShr, ir.OpAShr), low, right))
}

// carry uses the carry of a sum or the borrow of a difference: to saturate, or as a number.
func (c chain) carry(x *ir.Value) *ir.Value {
	y := c.other()
	result, less, limit := c.Binary(ir.OpAdd, x, y), pick(c.dice, ir.ULT, ir.ULT, ir.ULE, ir.SLT), ^uint64(0)
	left, right := result, pick(c.dice, x, y)
	if c.percent(50) {
		result.Op, left, right, limit = ir.OpSub, x, y, 0
	}
	test := c.Compare(less, left, right)
	if c.percent(50) {
		return c.Select(test, splat(c.t, limit), result)
	}
	return c.Binary(pick(c.dice, ir.OpAdd, ir.OpSub, ir.OpXor), result, c.widen(test, c.t))
}

// logic is a function of three operands, bit by bit, which newer GPUs do in one instruction.
func (c chain) logic(x *ir.Value) *ir.Value {
	operands := []*ir.Value{x, c.other(), c.other()}
	for i := range c.between(2, 4) {
		y := operands[(i+1)%len(operands)]
		if c.percent(30) {
			y = c.negated(y)
		}
		x = c.Binary(pick(c.dice, ir.OpAnd, ir.OpOr, ir.OpXor), x, y)
	}
	return x
}

// multiplyAdd is a sum of three terms or of a product, with operands that may be negated or narrow.
func (c chain) multiplyAdd(x *ir.Value) *ir.Value {
	term := func() *ir.Value {
		switch y := c.other(); c.IntN(4) {
		case 0:
			return c.negated(y)
		case 1:
			return c.narrowAndWiden(y)
		default:
			return y
		}
	}
	return c.Binary(pick(c.dice, ir.OpAdd, ir.OpSub), c.Binary(pick(c.dice, ir.OpMul, ir.OpAdd, ir.OpSub), x, term()), term())
}

// pack takes the bytes of two operands apart, and puts them together again or sums their products.
func (c chain) pack(x *ir.Value) *ir.Value {
	y, dot, signed := c.other(), c.percent(50), c.percent(50)
	byteOf := func(x *ir.Value, i int) *ir.Value { return c.lowBits(c.shift(ir.OpLShr, x, 8*i), 8, dot && signed) }
	n := min(4, c.width/8)
	if dot {
		sum := c.other()
		for i := range n {
			sum = c.Binary(ir.OpAdd, sum, c.Binary(ir.OpMul, byteOf(x, i), byteOf(y, i)))
		}
		return sum
	}
	packed := byteOf(y, c.IntN(n))
	for i := 1; i < n; i++ {
		packed = c.Binary(ir.OpOr, packed, c.shift(ir.OpShl, byteOf(x, c.IntN(n)), 8*i))
	}
	return c.Binary(ir.OpXor, packed, x)
}

func isOdd(t *ir.Type) bool { return isInteger(t) && (t.Bits < 8 || t.Bits&(t.Bits-1) != 0) }

// oddWidth computes in an integer type that no register has.
func (b *body) oddWidth(t *ir.Type, effort int) *ir.Value {
	odd := ir.Int(pick(b.dice, 2, 4, 7, 12, 17, 24, 24, 31, 33, 40, 48, 63))
	x, y := b.resize(b.variableArgument(t, effort), odd), b.resize(b.argument(t, 0), odd)
	if b.percent(30) {
		return b.resize(b.Compare(b.somePredicate(odd), x, y), t)
	}
	return b.resize(b.Binary(pick(b.dice, wrappingOps...), x, y), t)
}

// dotProduct adds four products of bytes to a number, which a GPU does in one instruction. Now and
// then a byte is extended the other way, or pairs with another lane, and then it must not.
func (b *body) dotProduct(effort int) *ir.Value {
	b.note(fDotProduct)
	var factors [2][4]*ir.Value
	for i, share := range b.split(effort, 2) {
		t, extension := ir.I32, pick(b.dice, ir.OpZExt, ir.OpSExt)
		if bytes := ir.Vector(4, ir.I8); b.canOperateOn(bytes) {
			t = bytes
		}
		packed := b.variableArgument(t, share)
		for lane := range factors[i] {
			var x *ir.Value
			if isVector(t) {
				x = b.ExtractElement(packed, i32(lane))
			} else {
				x = b.Op(ir.OpTrunc, ir.I8, b.Binary(ir.OpLShr, packed, i32(8*lane)))
			}
			if b.percent(4) {
				factors[i][lane] = b.resize(x, ir.I32)
			} else {
				factors[i][lane] = b.Op(extension, ir.I32, x)
			}
		}
	}
	if b.percent(20) {
		shuffle(b.dice, factors[1][:])
	}
	terms := []*ir.Value{b.argument(ir.I32, 0)}
	for lane, x := range factors[0] {
		terms = append(terms, b.Binary(ir.OpMul, x, factors[1][lane]))
	}
	if b.percent(50) {
		shuffle(b.dice, terms)
	}
	sum := terms[0]
	for _, term := range terms[1:] {
		sum = b.Binary(ir.OpAdd, sum, term)
	}
	return sum
}
