package clsource

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
)

// A pointer is an address, with the type that C knows to lie there. LLVM's have none, so an
// access of another type goes by way of bytes.
type pointer struct {
	expr     // the address, or the object itself if isObject
	isObject bool
	space    int
	elem     *ir.Type
	punned   bool // elem is i8 only for want of the true type
	packed   bool // the object may be less aligned than its type
	inBuffer bool // it is one of a row of such objects, so C may step from it

	byte string // the object of a punned pointer that is a sum, written with a subscript

	// A punned pointer may lie a known number of bytes into a typed object.
	within *pointer
	skip   int64
}

func (p pointer) object() expr {
	if p.isObject {
		return p.expr
	} else if p.byte != "" {
		return atom("%s", p.byte)
	}
	return prefix("*", p.expr)
}

func (p pointer) address() expr {
	if p.isObject {
		return prefix("&", p.expr)
	}
	return p.expr
}

func (f *function) bytes(p pointer) expr {
	switch {
	case p.elem.Equal(ir.I8):
		return p.address()
	case p.isObject && f.isBareArray(p.elem):
		return cast(f.pointerName(p.space, ir.I8), p.expr)
	}
	return cast(f.pointerName(p.space, ir.I8), p.address())
}

func punned(address expr, space int) pointer {
	return pointer{expr: address, space: space, elem: ir.I8, punned: true}
}

func sum(base, bytes expr, space int) pointer {
	p := punned(infix(base, "+", bytes), space)
	p.byte = base.at(postfix) + "[" + bytes.text + "]"
	return p
}

// named returns the pointer that a variable of the type pointerName(space, elem) holds.
func named(name string, space int, elem *ir.Type) pointer {
	if elem == nil {
		return punned(atom("%s", name), space)
	}
	return pointer{expr: atom("%s", name), space: space, elem: elem}
}

// pointee guesses what a parameter points to from its first use, or returns nil.
func (p *printer) pointee(f *ir.Func, param *ir.Value) *ir.Type {
	var guess *ir.Type
	for v := range f.Instructions() {
		switch {
		case v.Op == ir.OpLoad && v.Args[0] == param:
			guess = v.Type
		case v.Op == ir.OpStore && v.Args[1] == param:
			guess = v.Args[0].Type
		case v.Op == ir.OpGEP && v.Args[0] == param:
			guess = v.Elem
		case v.Op == ir.OpCall && !v.Callee.IsDeclaration() && slices.Contains(v.Args, param):
			guess = p.pointee(v.Callee, v.Callee.Params[slices.Index(v.Args, param)])
		}
		if guess != nil {
			break
		}
	}
	for guess != nil && p.isBareArray(guess) {
		guess = guess.Elem
	}
	if p.untyped || guess == nil || guess.Kind == ir.KindPointer || isBool(guess) {
		return nil
	}
	return guess
}

func (f *function) pointer(v *ir.Value) pointer {
	if p, ok := f.pointers[v]; ok {
		return p
	}
	space, name := v.Type.Space, f.typeName(v.Type)
	switch v.Op {
	case ir.OpGlobal:
		if v.Global.Space == ir.SpaceLocal {
			f.declareLocal(v.Global)
		}
		return pointer{expr: atom("%s", f.symbols[v.Global.Name]), isObject: true, space: space, elem: v.Global.Type}
	case ir.OpZero, ir.OpUndef, ir.OpPoison:
		return punned(cast(name, atom("0")), space)
	case ir.OpGEP:
		return f.offset(v)
	case ir.OpBitcast, ir.OpFreeze:
		return f.pointer(v.Args[0])
	case ir.OpAddrSpaceCast:
		return punned(cast(name, f.value(v.Args[0])), space)
	case ir.OpIntToPtr:
		return punned(cast(name, cast("ulong", f.exact(v.Args[0]))), space)
	}
	return punned(f.compute(v), space)
}

// enter returns the pointer to a member.
func (f *function) enter(p pointer, index string, member *ir.Type) pointer {
	selector := f.member(p.elem, index)
	text := p.object().at(postfix) + selector
	if field, ok := strings.CutPrefix(selector, "."); ok && !p.isObject {
		text = p.at(postfix) + "->" + field
	}
	return pointer{expr: atom("%s", text), isObject: true, space: p.space, elem: member, packed: p.packed || p.elem.Packed}
}

// descend enters the members that hold an address until it is at the start of a type that it wants.
func (f *function) descend(p pointer, wanted func(*ir.Type) bool) (pointer, bool) {
	skip := 0
	if p.within != nil {
		p, skip = *p.within, int(p.skip)
	}
	for skip != 0 || !wanted(p.elem) {
		if !p.elem.IsAggregate() || skip < 0 || skip >= p.elem.Size() {
			return p, false
		}
		i := sort.Search(p.elem.NumMembers(), func(i int) bool { return p.elem.Offset(i) > skip }) - 1
		p, skip = f.enter(p, fmt.Sprint(i), p.elem.Member(i)), skip-p.elem.Offset(i)
	}
	return p, !p.punned && !f.untyped
}

func isZero(v *ir.Value) bool { return v.Op == ir.OpConstInt && v.Bits == 0 }

// index returns a getelementptr's index, which is signed.
func (f *function) index(v *ir.Value) expr {
	return f.operand(v, !counts(v, 4), true)
}

// counts reports whether a value is made of work-item ids and small numbers, and so is not negative.
func counts(v *ir.Value, depth int) bool {
	switch v.Op {
	case ir.OpConstInt:
		return v.Bits < 1<<7
	case ir.OpCall:
		return effect(v) == ops.Queries
	case ir.OpAdd, ir.OpMul:
		return depth > 0 && v.Type.Bits == 64 && counts(v.Args[0], depth-1) && counts(v.Args[1], depth-1)
	}
	return v.Op == ir.OpZExt && v.Args[0].Type.Bits <= 32 && depth == 4
}

func (f *function) offset(v *ir.Value) pointer {
	base := f.pointer(v.Args[0])
	if p, ok := f.typedOffset(v, base); ok {
		return p
	}
	constant, t := int64(0), v.Elem
	var terms []expr
	for i, index := range v.Args[1:] {
		if i > 0 && t.Kind == ir.KindStruct {
			constant, t = constant+int64(t.Offset(int(index.Bits))), t.Fields[index.Bits]
			continue
		}
		if i > 0 {
			t = t.Elem
		}
		switch {
		case index.Op == ir.OpConstInt:
			constant += index.SignedInt() * int64(t.Size())
		case t.Size() == 1:
			terms = append(terms, f.index(index))
		default:
			terms = append(terms, infix(f.index(index), "*", atom("%dl", t.Size())))
		}
	}
	if len(terms) == 0 {
		return f.advance(base, constant)
	}
	if constant != 0 {
		terms = append(terms, expr{text: fmt.Sprint(constant), level: unary})
	}
	for _, term := range terms[1:] { // summed first, so that no address on the way is out of bounds
		terms[0] = infix(terms[0], "+", term)
	}
	return sum(f.bytes(base), terms[0], base.space)
}

func (f *function) advance(p pointer, bytes int64) pointer {
	if p.within != nil {
		p, bytes = *p.within, bytes+p.skip
	}
	moved := punned(f.bytes(p), p.space)
	if bytes != 0 {
		moved = sum(moved.expr, expr{text: fmt.Sprint(bytes), level: unary}, p.space)
	}
	moved.within, moved.skip = &p, bytes
	return moved
}

// typedOffset writes a getelementptr with subscripts and members, if C allows that.
func (f *function) typedOffset(v *ir.Value, base pointer) (pointer, bool) {
	indices := v.Args[1:]
	p, ok := f.descend(base, v.Elem.Equal)
	switch {
	case len(indices) == 0:
		return base, true
	case isZero(indices[0]):
		indices = indices[1:]
	case ok && p.inBuffer:
		p.expr, p.isObject = atom("%s[%s]", p.address().at(postfix), f.index(indices[0]).text), true
		indices = indices[1:]
	default:
		p, ok = f.descend(base, func(t *ir.Type) bool { return t.Kind == ir.KindArray && t.Elem.Equal(v.Elem) })
	}
	for _, index := range indices {
		if !ok || !p.elem.IsAggregate() || index.Op == ir.OpConstInt && uint64(index.SignedInt()) >= uint64(p.elem.NumMembers()) {
			return p, false
		}
		if index.Op == ir.OpConstInt {
			p = f.enter(p, fmt.Sprint(index.Bits), p.elem.Member(int(index.Bits)))
		} else {
			f.subscripts = append(f.subscripts, subscript{v, index, p.elem.Len})
			p = f.enter(p, f.index(index).text, p.elem.Elem)
		}
	}
	return p, ok
}

// access returns the object that a load or a store names.
func (f *function) access(address *ir.Value, t *ir.Type, align int, flags ir.Flags) expr {
	inMemory(t)
	base, align := f.pointer(address), cmp.Or(align, t.Align())
	p, typed := f.descend(base, t.Equal)
	qualifier := ""
	if flags&ir.Volatile != 0 {
		qualifier = "volatile "
	}
	switch {
	case typed && qualifier == "" && (p.packed || align >= t.Align()):
		return p.object()
	case typed && !p.packed && align >= t.Align() && t.Kind != ir.KindPointer:
		return prefix("*", cast(qualifier+f.pointerName(p.space, t), p.address()))
	case t.Equal(ir.I8) && qualifier == "" && base.elem.Equal(ir.I8):
		return base.object()
	case t.Equal(ir.I8) && qualifier == "":
		return prefix("*", f.bytes(base))
	case base.within != nil && base.skip == 0:
		base = *base.within
	}
	return prefix("*", cast(qualifier+f.space(base.space)+" "+f.punName(t, align)+" *", base.address()))
}

// pass returns v as a pointer to elem, for a function that will take it at its word.
func (f *function) pass(v *ir.Value, elem *ir.Type) expr {
	if elem == nil {
		return f.value(v)
	}
	p, typed := f.descend(f.pointer(v), elem.Equal)
	if typed && !p.packed {
		return p.address()
	}
	f.punEscapes = true
	return cast(f.pointerName(v.Type.Space, elem), f.pointer(v).address())
}
