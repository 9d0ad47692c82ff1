package ir

import (
	"errors"
	"strconv"
	"strings"
)

// A namedType is a "%name = type ...". It is built when first needed by value, since a type's layout
// needs its fields and definitions come in any order.
type namedType struct {
	bodyAt   int
	built    *Type
	building bool
}

func (p *parser) parseTypeDefinition() {
	tok := p.next()
	p.expect("=")
	p.expect("type")
	if p.findType(tok).bodyAt != p.tok.pos {
		p.failAt(tok.pos, "the type %s is defined twice", tok.text)
	}
	if p.accept("opaque") {
		return
	}
	p.skipBaseType()
	p.parseTypeSuffixes()
	if len(p.namedTypes) > maxCheckedTypes {
		return
	}
	// Report a bad definition even if nothing uses it, but an unsupported one only where it is used.
	after, syntax := p.lexer, (*SyntaxError)(nil)
	if err := catch(func() { p.resolveType(tok) }); errors.As(err, &syntax) {
		panic(syntax)
	}
	p.lexer, p.depth = after, 0
}

// maxCheckedTypes bounds the time spent on failing to build types that nothing may use.
const maxCheckedTypes = 256

// findType searches on from where the last search stopped, so all searches together read the file once.
func (p *parser) findType(tok token) *namedType {
	name, scan := p.name(tok), p.lexer
	for scan.seek(p.typeScan); p.namedTypes[name] == nil; {
		candidate := scan.next()
		if candidate.kind == tokenEOF {
			p.failAt(tok.pos, "the type %s is not defined", tok.text)
		}
		if candidate.kind == tokenLocal && scan.accept("=") && scan.accept("type") && p.namedTypes[p.name(candidate)] == nil {
			p.namedTypes[p.name(candidate)] = &namedType{bodyAt: scan.tok.pos}
			p.typeScan = scan.tok.pos
		}
	}
	return p.namedTypes[name]
}

func (p *parser) resolveType(tok token) *Type {
	named := p.findType(tok)
	if named.built != nil {
		return named.built
	}
	if named.building {
		p.failAt(tok.pos, "the type %s contains itself", tok.text)
	}
	named.building = true
	defer func() { named.building = false }()
	p.seek(named.bodyAt)
	if p.is("opaque") {
		p.unsupportedAt(tok.pos, "values of the opaque type %s", tok.text)
	}
	if p.tok.kind == tokenLocal {
		p.expected("the type's fields")
	}
	named.built = p.parseType()
	if t := named.built; t.Kind == KindStruct {
		named.built = NamedStruct(p.name(tok), t.Packed, t.Fields...)
	}
	return named.built
}

func (p *parser) parseType() *Type {
	pos := p.tok.pos
	t, isFunc := p.parseResultType()
	if isFunc || t.Kind == KindVoid {
		p.failAt(pos, "expected the type of a value, found void or a function type")
	}
	return t
}

// parseResultType also reads void, and a function type, of which it returns the result.
// What a typed pointer points to is never built: it may be opaque, recursive or unsupported.
func (p *parser) parseResultType() (t *Type, isFunc bool) {
	first := p.tok
	text := p.skipBaseType()
	if text == "ptr" {
		t = Pointer(p.parseAddressSpace())
	}
	pointer, isFunc := p.parseTypeSuffixes()
	switch {
	case pointer != nil:
		return pointer, isFunc
	case t != nil:
		return t, isFunc
	case first.text == "target" && strings.Trim(text, `()" `) == Event.Name:
		return Event, isFunc
	case first.kind == tokenWord:
		return p.scalarType(first), isFunc
	}
	if t = p.typeCache[text]; t == nil {
		after := p.lexer
		t = p.buildType(first)
		p.typeCache[text], p.lexer = t, after
	}
	return t, isFunc
}

func (p *parser) skipBaseType() string {
	switch {
	case p.is("{") || p.is("[") || p.is("<"):
		return p.bracketed()
	case p.accept("target"):
		return p.parenthesised()
	case p.tok.kind != tokenWord && p.tok.kind != tokenLocal:
		p.expected("a type")
	}
	return p.next().text
}

// parseTypeSuffixes reads "*", "addrspace(N)*" and parameter lists. It returns the last pointer type
// among them, and whether a parameter list ends them.
func (p *parser) parseTypeSuffixes() (pointer *Type, isFunc bool) {
	for {
		switch {
		case p.is("*") || p.is("addrspace"):
			pointer, isFunc = Pointer(p.parseAddressSpace()), false
			p.expect("*")
		case p.is("("):
			p.bracketed()
			isFunc = true
		default:
			return pointer, isFunc
		}
	}
}

func (p *parser) parseAddressSpace() int {
	if !p.accept("addrspace") {
		return SpacePrivate
	}
	p.expect("(")
	space := p.count("an address space", maxAddressSpace)
	p.expect(")")
	return space
}

func (p *parser) scalarType(tok token) *Type {
	switch tok.text {
	case "void":
		return Void
	case "half":
		return Half
	case "float":
		return Float
	case "double":
		return Double
	case "target":
		p.unsupportedAt(tok.pos, "target extension types, such as images and samplers")
	}
	if unsupportedTypes[tok.text] {
		p.unsupportedAt(tok.pos, "the type %s", tok.text)
	}
	digits, isInt := strings.CutPrefix(tok.text, "i")
	bits, err := strconv.Atoi(digits)
	if !isInt || !isDigits(digits) || bits == 0 {
		p.failAt(tok.pos, "expected a type, found %.40q", tok.text)
	}
	if err != nil || bits > maxIntBits {
		p.unsupportedAt(tok.pos, "integers wider than %d bits", maxIntBits)
	}
	return Int(bits)
}

// buildType reads the named or bracketed type that starts with first.
func (p *parser) buildType(first token) *Type {
	if first.kind == tokenLocal {
		return p.resolveType(first)
	}
	p.tok = first
	p.enter()
	defer p.leave()
	var t *Type
	switch {
	case p.accept("["):
		t = Array(p.parseSequence("an array length", maxTypeMembers, "]"))
	case p.accept("{"):
		t = Struct(p.parseFields()...)
	case p.accept("<") && p.accept("{"):
		t = PackedStruct(p.parseFields()...)
		p.expect(">")
	case p.is("vscale"):
		p.unsupportedAt(first.pos, "scalable vectors")
	default:
		t = Vector(p.parseSequence("a vector length", maxVectorLen, ">"))
		if t.Len == 0 || t.Elem.NumMembers() > 0 || t.Elem.IsAggregate() {
			p.failAt(first.pos, "a vector holds one or more integers, floats or pointers")
		}
	}
	if t.Depth() > maxDepth {
		p.unsupportedAt(first.pos, "nesting deeper than %d levels", maxDepth)
	}
	if t.layout.members > maxTypeMembers {
		p.unsupportedAt(first.pos, "a type with more than %d members in all", maxTypeMembers)
	}
	return t
}

func (p *parser) parseSequence(what string, limit int, closer string) (int, *Type) {
	n := p.count(what, limit)
	p.expect("x")
	elem := p.parseType()
	p.expect(closer)
	return n, elem
}

func (p *parser) parseFields() []*Type {
	var fields []*Type
	for p.more(len(fields), "}") {
		fields = append(fields, p.parseType())
	}
	return fields
}
