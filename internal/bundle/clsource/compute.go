package clsource

import (
	"fmt"
	"strings"

	"github.com/igcfuzz/igcfuzz/ir"
)

var operators = map[ir.Op]string{
	ir.OpAdd: "+", ir.OpSub: "-", ir.OpMul: "*", ir.OpUDiv: "/", ir.OpSDiv: "/", ir.OpURem: "%", ir.OpSRem: "%",
	ir.OpShl: "<<", ir.OpLShr: ">>", ir.OpAShr: ">>", ir.OpAnd: "&", ir.OpOr: "|", ir.OpXor: "^",
	ir.OpFAdd: "+", ir.OpFSub: "-", ir.OpFMul: "*", ir.OpFDiv: "/",
}

// compute returns the expression for an instruction whose result is no pointer.
func (f *function) compute(v *ir.Value) expr {
	switch {
	case v.Op == ir.OpFRem:
		return call("fmod", f.value(v.Args[0]), f.value(v.Args[1]))
	case v.Op.IsBinary() && v.Type.Scalar().Kind == ir.KindFloat:
		if v.Op == ir.OpFMul {
			f.pragma("FP_CONTRACT OFF")
		}
		return infix(f.value(v.Args[0]), operators[v.Op], f.value(v.Args[1]))
	case v.Op.IsBinary():
		return f.arithmetic(v)
	case v.Op.IsCast():
		return f.convert(v, v.Args[0])
	}
	switch v.Op {
	case ir.OpFNeg:
		return prefix("-", f.value(v.Args[0]))
	case ir.OpFreeze: // what is poison in LLVM has some value here
		return f.value(v.Args[0])
	case ir.OpICmp, ir.OpFCmp:
		e := f.compare(v.Pred, v.Args[0], v.Args[1])
		if isVector(v.Type) {
			return call("convert_"+f.typeName(v.Type), e)
		}
		return e
	case ir.OpSelect:
		return f.selection(v)
	case ir.OpExtractValue:
		return atom("%s%s", f.value(v.Args[0]).at(postfix), f.path(v.Args[0].Type, v.Indices))
	case ir.OpExtractElement:
		lane := atom("%s%s", f.value(v.Args[0]).at(postfix), f.lane(v.Args[0].Type, v.Args[1]))
		if isBool(v.Type) {
			return infix(lane, "!=", atom("0"))
		}
		return lane
	case ir.OpShuffleVector:
		return f.shuffle(v)
	case ir.OpLoad:
		return f.access(v.Args[0], v.Type, v.Align, v.Flags)
	case ir.OpCall:
		return f.call(v)
	}
	panic(refuse("the instruction %s", v.Op))
}

func (f *function) arithmetic(v *ir.Value) expr {
	t, operator := v.Type, operators[v.Op]
	if isBool(t) && v.Op != ir.OpAnd && v.Op != ir.OpOr && v.Op != ir.OpXor {
		panic(refuse("%s on %s", v.Op, t))
	}
	isSigned, shift := v.Op == ir.OpSDiv || v.Op == ir.OpSRem || v.Op == ir.OpAShr, operator == "<<" || operator == ">>"
	bareFirst := !shift && !v.Args[1].IsConst()
	x, y := f.operand(v.Args[0], isSigned, bareFirst), f.operand(v.Args[1], isSigned && !shift, true)
	switch narrow := !isVector(t) && t.Bits < 32 && !isBool(t); {
	case narrow && (v.Op == ir.OpShl || v.Op == ir.OpMul && t.Bits == 16): // as an int it could overflow
		return infix(cast("uint", x), operator, y).as(loose)
	case narrow:
		return infix(x, operator, y).as(loose)
	case isSigned:
		return infix(x, operator, y).as(signed)
	}
	return infix(x, operator, y)
}

func (f *function) convert(v, from *ir.Value) expr {
	name := f.typeName(v.Type)
	to := func(name string, e expr) expr {
		if isVector(v.Type) {
			return call("convert_"+name, e)
		}
		return cast(name, e)
	}
	isSigned := v.Op == ir.OpSExt || v.Op == ir.OpSIToFP
	switch {
	case v.Op == ir.OpTrunc && isBool(v.Type):
		if isVector(v.Type) {
			return prefix("-", to(name, infix(f.exact(from), "&", cast(f.typeName(from.Type.Elem), atom("1")))))
		}
		return infix(infix(f.exact(from), "&", atom("1")), "!=", atom("0"))
	case isBool(v.Type) || v.Op == ir.OpBitcast && (isBool(from.Type) || v.Type.Size() != from.Type.Size()):
		panic(refuse("%s from %s to %s", v.Op, from.Type, v.Type))
	case v.Op == ir.OpBitcast:
		return call("as_"+name, f.exact(from))
	case isBool(from.Type):
		truth := f.value(from) // 1 for a scalar, and -1 for a lane
		if isSigned != isVector(v.Type) {
			truth = prefix("-", truth)
		}
		return to(name, truth)
	case v.Op == ir.OpPtrToInt:
		return cast("ulong", f.value(from)).as(loose)
	case v.Op == ir.OpSExt:
		e := to(name[1:], f.signed(from)).as(signed)
		e.plain = to(name, f.signed(from)).text
		return e
	case isSigned:
		return to(name, f.signed(from))
	case v.Op == ir.OpFPToSI:
		return call("convert_"+name[1:], f.value(from)).as(signed) // unlike C's cast, it is not undefined out of range
	case v.Op == ir.OpFPToUI:
		return call("convert_"+name, f.value(from))
	case v.Op == ir.OpTrunc:
		return to(name, f.value(from))
	}
	return to(name, f.exact(from))
}

var (
	relations = map[string]string{"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
	opposites = map[string]string{"eq": "ne", "ne": "eq", "lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}
)

func (f *function) compare(pred ir.Pred, a, b *ir.Value) expr {
	relation := string(pred[len(pred)-2:])
	var x, y expr
	switch a.Type.Scalar().Kind {
	case ir.KindFloat:
		return compareFloats(pred, relation, f.value(a), f.value(b))
	case ir.KindPointer:
		if x, y = f.value(a), f.value(b); len(pred) > 2 { // C orders only pointers into one object
			name := map[byte]string{'u': "ulong", 's': "long"}[pred[0]]
			x, y = cast(name, x), cast(name, y)
		}
	default:
		if isBool(a.Type) && len(pred) > 2 {
			panic(refuse("icmp %s on %s", pred, a.Type))
		}
		x, y = f.operand(a, pred[0] == 's', !b.IsConst()), f.operand(b, pred[0] == 's', true)
	}
	e := infix(x, relations[relation], y)
	e.not = infix(x, relations[opposites[relation]], y).text
	return e
}

func compareFloats(pred ir.Pred, relation string, x, y expr) expr {
	switch pred {
	case ir.Never, ir.Always:
		panic(refuse("fcmp %s", pred))
	case ir.ORD:
		return call("isordered", x, y)
	case ir.UNO:
		return call("isunordered", x, y)
	case ir.ONE:
		return call("islessgreater", x, y)
	case ir.UEQ:
		return not(call("islessgreater", x, y))
	}
	if pred[0] == 'u' && pred != ir.UNE {
		return not(infix(x, relations[opposites[relation]], y))
	}
	return infix(x, relations[relation], y)
}

func (f *function) selection(v *ir.Value) expr {
	cond, yes, no := v.Args[0], v.Args[1], v.Args[2]
	switch {
	case isVector(cond.Type):
		mask := call("convert_"+signedName(max(v.Type.Elem.Bits, 8), v.Type), f.value(cond))
		return call("select", f.value(no), f.value(yes), mask)
	case v.Type.Kind == ir.KindInt && !isBool(v.Type):
		x, y := f.operand(yes, false, true), f.operand(no, false, true)
		e := choose(f.value(cond), x, y)
		if v.Type.Bits < 32 || x.form == loose && y.form == loose {
			e.form = loose
		}
		return e
	}
	return choose(f.value(cond), f.value(yes), f.value(no))
}

func laneLetter(t *ir.Type, lane int) string {
	if t.Len <= 4 {
		return "xyzw"[lane : lane+1]
	}
	return fmt.Sprintf("%x", lane)
}

func swizzle(t *ir.Type, letters string) string {
	if t.Len <= 4 {
		return "." + letters
	}
	return ".s" + letters
}

// lane returns what selects one lane. Out of range, that is poison in LLVM but undefined in C.
func (f *function) lane(t *ir.Type, index *ir.Value) string {
	if index.Op == ir.OpConstInt {
		return swizzle(t, laneLetter(t, int(index.Bits%uint64(t.Len))))
	}
	return "[" + infix(f.exact(index), "%", atom("%d", t.Len)).text + "]"
}

func (f *function) shuffle(v *ir.Value) expr {
	t := v.Args[0].Type
	var members []string
	letters, first := "", true
	for i := range v.Type.Len {
		lane := int(v.Args[2].ConstMember(i).Bits) // 0 for poison
		letter := laneLetter(t, lane%t.Len)
		members = append(members, f.value(v.Args[lane/t.Len]).at(postfix)+swizzle(t, letter))
		letters, first = letters+letter, first && lane < t.Len
	}
	if name := f.typeName(v.Type); !first {
		return expr{text: "(" + name + ")(" + strings.Join(members, ", ") + ")", level: unary}
	}
	return atom("%s%s", f.value(v.Args[0]).at(postfix), swizzle(t, letters))
}
