package clsource

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/x448/float16"

	"github.com/igcfuzz/igcfuzz/ir"
)

// How tightly an expression binds. Operators that people do not rank by heart share a level, and so get parentheses.
const (
	ternary = iota
	binary
	additive
	multiplicative
	unary
	postfix
)

// A form says how an integer expression's C type relates to its value's.
type form uint8

const (
	plain  form = iota // the type that typeName gives
	signed             // the signed type of that width
	loose              // any scalar integer type: only the low bits are right
)

// An expr is C for one value. Evaluating it changes nothing, unless it is a call that becomes a statement at once.
type expr struct {
	text  string
	level int
	form  form
	not   string // for a comparison, its opposite
	plain string // for a signed one, a shorter way to the plain form than a cast
}

func atom(format string, args ...any) expr {
	return expr{text: fmt.Sprintf(format, args...), level: postfix}
}

// at returns e as an operand that must bind at least so tightly.
func (e expr) at(level int) string {
	if e.level < level {
		return "(" + e.text + ")"
	}
	return e.text
}

func (e expr) as(f form) expr { e.form = f; return e }

func prefix(operator string, e expr) expr {
	if operator == "-" && strings.HasPrefix(e.text, "-") {
		e.level = ternary
	}
	return expr{text: operator + e.at(unary), level: unary}
}

func cast(typeName string, e expr) expr { return prefix("("+typeName+")", e) }

func infix(x expr, operator string, y expr) expr {
	level, left, right := binary, unary, unary
	switch operator {
	case "+", "-":
		level, left, right = additive, additive, multiplicative
	case "*", "/", "%":
		level, left = multiplicative, multiplicative
	case "==", "!=", "<", "<=", ">", ">=":
		left, right = additive, additive
	}
	return expr{text: x.at(left) + " " + operator + " " + y.at(right), level: level}
}

func not(e expr) expr {
	if e.not != "" {
		return expr{text: e.not, level: binary, not: e.text}
	}
	return prefix("!", e)
}

func choose(cond, yes, no expr) expr {
	return expr{text: cond.at(binary) + " ? " + yes.at(binary) + " : " + no.at(binary)}
}

func call(name string, args ...expr) expr {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = arg.text
	}
	return atom("%s(%s)", name, strings.Join(texts, ", "))
}

// value returns v as an expression that can be assigned to a variable of its type.
func (f *function) value(v *ir.Value) expr {
	var e expr
	switch known, ok := f.exprs[v]; {
	case v.Type.Kind == ir.KindPointer:
		return f.bytes(f.pointer(v))
	case ok:
		e = known
	default:
		e = f.constant(v)
	}
	if isVector(v.Type) && e.form == signed {
		return call("as_"+f.typeName(v.Type), e)
	}
	return e
}

// exact returns v with just the type that typeName gives.
func (f *function) exact(v *ir.Value) expr {
	e := f.value(v)
	switch {
	case e.form == plain:
		return e
	case e.plain != "":
		return expr{text: e.plain, level: unary}
	case v.Op == ir.OpConstInt && v.Type.Bits >= 32:
		return atom("%s%s", digits(v.Bits), map[int]string{32: "u", 64: "ul"}[v.Type.Bits])
	}
	return cast(f.typeName(v.Type), e)
}

// signed returns an integer or a vector of them with the signed type of its width.
func (f *function) signed(v *ir.Value) expr {
	if isBool(v.Type) {
		panic(refuse("signed arithmetic on %s", v.Type))
	}
	name := signedName(v.Type.Scalar().Bits, v.Type)
	switch e := f.exprs[v]; {
	case e.form == signed:
		return e
	case isVector(v.Type):
		return call("as_"+name, f.value(v)).as(signed)
	case v.Op == ir.OpConstInt && name == "int" && v.SignedInt() != math.MinInt32:
		return f.value(v).as(signed)
	}
	return cast(name, f.value(v)).as(signed)
}

// operand returns an integer as signed or unsigned. Beside a typed operand a small constant needs no type of its own.
func (f *function) operand(v *ir.Value, isSigned, bare bool) expr {
	switch {
	case bare && v.Op == ir.OpConstInt && !isBool(v.Type) && (isSigned || v.SignedInt() >= 0) && v.SignedInt() > math.MinInt32 && v.SignedInt() <= math.MaxInt32:
		return f.value(v)
	case isSigned:
		return f.signed(v)
	}
	return f.exact(v)
}

func digits(n uint64) string {
	if n < 1<<16 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%#x", n)
}

func (f *function) constant(v *ir.Value) expr {
	t, name := v.Type, f.typeName(v.Type)
	switch v.Op {
	case ir.OpConstInt:
		switch n := v.SignedInt(); {
		case isBool(t):
			return atom("%t", n != 0)
		case n < 0 && n > math.MinInt32:
			return prefix("-", atom("%d", -n)).as(loose)
		}
		return atom("%s", digits(v.Bits)).as(loose)
	case ir.OpConstFloat:
		return floatLiteral(v, name)
	case ir.OpUndef, ir.OpPoison: // any value will do, and to read an unset variable is undefined
		return f.constant(ir.Zero(t))
	case ir.OpZero, ir.OpConstAggregate:
		if t.IsAggregate() {
			return atom("(%s)%s", name, f.initializer(v))
		}
		var members []string
		for i := range t.Len {
			member := f.value(v.ConstMember(i))
			if isBool(t) {
				member = atom("%d", v.ConstMember(i).SignedInt())
			}
			if members = append(members, member.text); v.Op == ir.OpZero {
				break
			}
		}
		return expr{text: "(" + name + ")(" + strings.Join(members, ", ") + ")", level: unary}
	}
	return f.compute(v)
}

func floatLiteral(v *ir.Value, name string) expr {
	x, suffix, bits := math.Float64frombits(v.Bits), "", 64
	switch v.Type.Bits {
	case 16:
		x, suffix, bits = float64(float16.Frombits(uint16(v.Bits)).Float32()), "h", 32
	case 32:
		x, suffix, bits = float64(math.Float32frombits(uint32(v.Bits))), "f", 32
	}
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return atom("as_%s((u%s)%#x)", name, intNames[v.Type.Bits], v.Bits)
	}
	text := strconv.FormatFloat(x, 'g', -1, bits)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return expr{text: text + suffix, level: unary}
}

// initializer returns what may follow "=" in the declaration of a variable that starts as v.
func (f *function) initializer(v *ir.Value) string {
	if !v.Type.IsAggregate() || !v.IsConst() {
		return f.value(v).text
	}
	if v.Op != ir.OpConstAggregate {
		if leaves := v.Type.Leaves(); len(leaves) > 0 && isVector(leaves[0].Type) {
			return "{}" // a lone 0 would be too few lanes
		}
		return "{0}"
	}
	members := make([]string, len(v.Args))
	for i, member := range v.Args {
		members[i] = f.initializer(member)
	}
	text := "{" + strings.Join(members, ", ") + "}"
	if v.Type.Kind == ir.KindArray && !f.isBareArray(v.Type) {
		return "{" + text + "}"
	}
	return text
}
