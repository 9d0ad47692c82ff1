package clsource

import (
	"fmt"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/ir"
)

var (
	intNames   = map[int]string{8: "char", 16: "short", 32: "int", 64: "long"}
	floatNames = map[int]string{16: "half", 32: "float", 64: "double"}
	spaceNames = []string{"private", "global", "constant", "local", "generic"}
)

func isBool(t *ir.Type) bool { return t.Scalar().Equal(ir.I1) }

func isVector(t *ir.Type) bool { return t.Kind == ir.KindVector }

func (p *printer) space(space int) string {
	if space >= len(spaceNames) {
		panic(refuse("address space %d", space))
	}
	p.version2 = p.version2 || space == ir.SpaceGeneric
	return spaceNames[space]
}

func lanes(t *ir.Type) string {
	if !isVector(t) {
		return ""
	}
	if !slices.Contains([]int{2, 3, 4, 8, 16}, t.Len) || t.Elem.Kind == ir.KindPointer {
		panic(refuse("the type %s", t))
	}
	return fmt.Sprint(t.Len)
}

// signedName names the signed integers of a width, with as many lanes as t.
func signedName(bits int, t *ir.Type) string {
	if intNames[bits] == "" {
		panic(refuse("the type %s", t))
	}
	return intNames[bits] + lanes(t)
}

// typeName returns the type that holds a value. Integers are unsigned, since those wrap. A vector of i1 is a
// mask of chars, each 0 or -1.
func (p *printer) typeName(t *ir.Type) string {
	switch scalar := t.Scalar(); {
	case t.Kind == ir.KindVoid:
		return "void"
	case t.Equal(ir.I1):
		return "bool"
	case isBool(t):
		return signedName(8, t)
	case scalar.Kind == ir.KindInt:
		return "u" + signedName(scalar.Bits, t)
	case scalar.Kind == ir.KindFloat:
		if scalar.Bits != 32 {
			p.pragma(fmt.Sprintf("EXTENSION cl_khr_fp%d : enable", scalar.Bits))
		}
		return floatNames[scalar.Bits] + lanes(t)
	case t.Kind == ir.KindPointer && t.Name == "":
		return p.pointerName(t.Space, ir.I8)
	case t.IsAggregate() && t.Size() > 0:
		return p.structName(t)
	}
	panic(refuse("the type %s", t))
}

func (p *printer) pointerName(space int, elem *ir.Type) string {
	if elem.Kind == ir.KindPointer {
		return p.typeName(elem) + p.space(space) + " *"
	}
	return p.space(space) + " " + p.typeName(elem) + " *"
}

func (p *printer) structName(t *ir.Type) string {
	if name, ok := p.types[t.String()]; ok {
		return name
	}
	var fields []string
	if t.Kind == ir.KindArray {
		fields = []string{p.declare(t.Elem, fmt.Sprintf("e[%d]", t.Len))}
	}
	for i, field := range t.Fields {
		fields = append(fields, p.declare(field, fmt.Sprint("m", i)))
	}
	packed := ""
	if t.Packed {
		packed = " __attribute__((packed))"
	}
	name := fresh(p.taken, "S")
	p.types[t.String()] = name
	p.typedefs = append(p.typedefs, fmt.Sprintf("typedef struct%s { %s; } %s;", packed, strings.Join(fields, "; "), name))
	return name
}

// punName returns a type like t that may alias any other, and needs no more than the given alignment.
func (p *printer) punName(t *ir.Type, align int) string {
	base := p.typeName(t)
	name, attributes := "any_"+base, "may_alias"
	if t.Kind == ir.KindPointer {
		name = "any_" + p.space(t.Space) + "_pointer"
	}
	if align < t.Align() {
		name, attributes = fmt.Sprintf("%s_align%d", name, align), fmt.Sprintf("may_alias, aligned(%d)", align)
	}
	if p.types[name] == "" {
		p.types[name] = name
		p.typedefs = append(p.typedefs, fmt.Sprintf("typedef %s __attribute__((%s));", join(base, name), attributes))
	}
	return name
}

func (p *printer) isBareArray(t *ir.Type) bool {
	return t.Kind == ir.KindArray && !p.wrapped[t.String()]
}

// declare declares name as a t that lies in memory.
func (p *printer) declare(t *ir.Type, name string) string {
	inMemory(t)
	if p.isBareArray(t) && t.Len > 0 {
		return p.declare(t.Elem, fmt.Sprintf("%s[%d]", name, t.Len))
	}
	return join(p.typeName(t), name)
}

func inMemory(t *ir.Type) {
	if isVector(t) && isBool(t) {
		panic(refuse("%s in memory", t))
	}
}

func (p *printer) variable(t *ir.Type, name string, align int) string {
	if align > t.Align() {
		return fmt.Sprintf("%s __attribute__((aligned(%d)))", p.declare(t, name), align)
	}
	return p.declare(t, name)
}

func join(typeName, name string) string {
	if strings.HasSuffix(typeName, "*") {
		return typeName + name
	}
	return typeName + " " + name
}

// member returns what selects a member of a t, given its index as text.
func (p *printer) member(t *ir.Type, index string) string {
	switch {
	case t.Kind == ir.KindStruct:
		return ".m" + index
	case p.isBareArray(t):
		return "[" + index + "]"
	}
	return ".e[" + index + "]"
}

func (p *printer) path(t *ir.Type, indices []int) (text string) {
	for _, i := range indices {
		text, t = text+p.member(t, fmt.Sprint(i)), t.Member(i)
	}
	return text
}

func (p *printer) findArrayValues() {
	note := func(t *ir.Type) {
		if t != nil && t.Kind == ir.KindArray {
			p.wrapped[t.String()] = true
		}
	}
	for _, f := range p.m.Funcs {
		note(f.Result)
		for _, param := range f.Params {
			note(param.Type)
			note(byValue(param))
		}
	}
	for v := range p.m.Instructions() {
		note(v.Type)
		for _, arg := range v.Args {
			note(arg.Type)
		}
	}
}

// byValue returns the type of which a pointer parameter stands for a copy, or nil.
func byValue(param *ir.Value) *ir.Type {
	attr, _ := param.Attrs.Find("byval")
	return attr.Type
}
