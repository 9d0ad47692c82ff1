package ir

import (
	"slices"
	"strconv"
	"strings"
)

// Kind is the kind of a type.
type Kind uint8

// The kinds of type.
const (
	KindVoid Kind = iota
	KindInt
	KindFloat // half, float or double, by Bits
	KindPointer
	KindVector
	KindArray
	KindStruct
)

// The address spaces of the spir64 target.
const (
	SpacePrivate  = 0
	SpaceGlobal   = 1
	SpaceConstant = 2
	SpaceLocal    = 3
	SpaceGeneric  = 4
)

// A Type is an LLVM type. Types are immutable and come from the constructors below, which work
// out the layout. They are not interned: compare them with Equal. Pointers are always opaque.
type Type struct {
	Kind   Kind
	Bits   int     // KindInt, KindFloat
	Space  int     // KindPointer
	Len    int     // KindVector, KindArray
	Elem   *Type   // KindVector, KindArray
	Fields []*Type // KindStruct
	Packed bool    // KindStruct
	Name   string  // a named struct's name, without "%"; Event has one too

	layout layout
}

// The common scalar types.
var (
	Void   = newType(Type{Kind: KindVoid})
	I1     = newType(Type{Kind: KindInt, Bits: 1})
	I8     = newType(Type{Kind: KindInt, Bits: 8})
	I16    = newType(Type{Kind: KindInt, Bits: 16})
	I32    = newType(Type{Kind: KindInt, Bits: 32})
	I64    = newType(Type{Kind: KindInt, Bits: 64})
	Half   = newType(Type{Kind: KindFloat, Bits: 16})
	Float  = newType(Type{Kind: KindFloat, Bits: 32})
	Double = newType(Type{Kind: KindFloat, Bits: 64})
)

// Event is target("spirv.Event"), the handle of an asynchronous copy. It passes for a private pointer.
var Event = newType(Type{Kind: KindPointer, Name: "spirv.Event"})

var spirPointers = func() (pointers [SpaceGeneric + 1]*Type) {
	for space := range pointers {
		pointers[space] = newType(Type{Kind: KindPointer, Space: space})
	}
	return pointers
}()

func newType(t Type) *Type {
	t.layout = layOut(&t)
	return &t
}

// Int returns the integer type of the given width.
func Int(bits int) *Type {
	for _, t := range [...]*Type{I32, I64, I8, I16, I1} {
		if t.Bits == bits {
			return t
		}
	}
	return newType(Type{Kind: KindInt, Bits: bits})
}

// Pointer returns the pointer type of an address space.
func Pointer(space int) *Type {
	if space >= 0 && space < len(spirPointers) {
		return spirPointers[space]
	}
	return newType(Type{Kind: KindPointer, Space: space})
}

// Vector returns <n x elem>.
func Vector(n int, elem *Type) *Type { return newType(Type{Kind: KindVector, Len: n, Elem: elem}) }

// Array returns [n x elem].
func Array(n int, elem *Type) *Type { return newType(Type{Kind: KindArray, Len: n, Elem: elem}) }

// Struct returns { fields }.
func Struct(fields ...*Type) *Type { return NamedStruct("", false, fields...) }

// PackedStruct returns <{ fields }>.
func PackedStruct(fields ...*Type) *Type { return NamedStruct("", true, fields...) }

// NamedStruct returns %name = type { fields }, or a literal struct if name is empty.
func NamedStruct(name string, packed bool, fields ...*Type) *Type {
	return newType(Type{Kind: KindStruct, Name: name, Packed: packed, Fields: fields})
}

// Equal reports whether LLVM takes t and u for the same type.
func (t *Type) Equal(u *Type) bool {
	if t == u {
		return true
	}
	if t == nil || u == nil {
		return false
	}
	return t.Kind == u.Kind && t.Bits == u.Bits && t.Space == u.Space && t.Len == u.Len &&
		t.Packed == u.Packed && t.Name == u.Name &&
		t.Elem.Equal(u.Elem) && slices.EqualFunc(t.Fields, u.Fields, (*Type).Equal)
}

// IsAggregate reports whether t is a struct or an array.
func (t *Type) IsAggregate() bool { return t.Kind == KindStruct || t.Kind == KindArray }

// Scalar returns a vector's element type, and any other type itself.
func (t *Type) Scalar() *Type {
	if t.Kind == KindVector {
		return t.Elem
	}
	return t
}

// NumMembers returns how many fields, elements or lanes t has; a scalar has none.
func (t *Type) NumMembers() int {
	if t.Kind == KindStruct {
		return len(t.Fields)
	}
	return t.Len
}

// Member returns the type reached by following path through fields, elements and lanes,
// or nil if there is no such member.
func (t *Type) Member(path ...int) *Type {
	for _, i := range path {
		switch {
		case i < 0 || i >= t.NumMembers():
			return nil
		case t.Kind == KindStruct:
			t = t.Fields[i]
		default:
			t = t.Elem
		}
	}
	return t
}

// String returns the type as LLVM prints it where it is used.
func (t *Type) String() string {
	switch t.Kind {
	case KindInt:
		return "i" + strconv.Itoa(t.Bits)
	case KindFloat:
		switch t.Bits {
		case 16:
			return "half"
		case 32:
			return "float"
		}
		return "double"
	case KindPointer:
		if t.Name != "" {
			return `target("` + t.Name + `")`
		}
		if t.Space == SpacePrivate {
			return "ptr"
		}
		return "ptr addrspace(" + strconv.Itoa(t.Space) + ")"
	case KindVector:
		return "<" + strconv.Itoa(t.Len) + " x " + t.Elem.String() + ">"
	case KindArray:
		return "[" + strconv.Itoa(t.Len) + " x " + t.Elem.String() + "]"
	case KindStruct:
		if t.Name != "" {
			return "%" + quoteName(t.Name)
		}
		return t.body((*Type).String)
	default:
		return "void"
	}
}

// body prints a struct's fields, whether it is named or not.
func (t *Type) body(spell func(*Type) string) string {
	text := "{}"
	if len(t.Fields) > 0 {
		fields := make([]string, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = spell(field)
		}
		text = "{ " + strings.Join(fields, ", ") + " }"
	}
	if t.Packed {
		return "<" + text + ">"
	}
	return text
}
