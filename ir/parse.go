package ir

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Parse reads the text form of a module, as LLVM 14 to 22 print it. It does not verify the module.
// An error is a *SyntaxError or an *UnsupportedError, which cites filename.
//
// Typed pointers become opaque. Debug information, comdats, use-list orders and llvm.used are
// dropped. Constant expressions that LLVM no longer has become instructions. Exception
// handling, function pointers, inline assembly, aliases, operand bundles, target types but Event,
// scalable vectors and floats other than half, float and double are unsupported. So are a text above
// 64 MiB or with more than 2^21 values, nesting deeper than 64 levels, a type with more than 2^24
// members in all, and vectors or integers wider than 1024 lanes or bits.
func Parse(filename string, src []byte) (*Module, error) {
	if len(src) > maxSourceSize {
		return nil, &UnsupportedError{File: filename, Construct: fmt.Sprintf("a file larger than %d MiB", maxSourceSize>>20)}
	}
	p := &parser{
		lexer:      lexer{file: filename, src: strings.TrimPrefix(string(src), "\ufeff")},
		module:     &Module{},
		namedTypes: map[string]*namedType{},
		typeCache:  map[string]*Type{},
		symbols:    map[string]*symbol{},
		groups:     map[string]Attrs{},
		nodes:      map[string]*numberedNode{},
	}
	if err := catch(p.parseModule); err != nil {
		return nil, err
	}
	return p.module, nil
}

type parser struct {
	lexer
	module *Module
	depth  int // of nested types, constants and metadata
	values int // counted against maxValues

	namedTypes map[string]*namedType
	typeScan   int              // how far the search for type definitions has come
	typeCache  map[string]*Type // by source text
	symbols    map[string]*symbol
	groups     map[string]Attrs
	groupUses  []groupUse
	nodes      map[string]*numberedNode
	tuples     []*Metadata
	bytes      [256]*Value // the i8 constants, which strings share

	body                      // the function being read
	inMetadata           bool // constants may name functions
	oldConstants         bool // some constant expression has to become an instruction
	droppedScopeMarkings bool // calls of llvm.experimental.noalias.scope.decl were dropped
}

// A symbol is an @name, which may be used before it is defined.
type symbol struct {
	name      string
	fn        *Func
	global    *Global
	firstUse  int
	addressAt int    // where it is first used as a value, or 0
	firstCall *Value // gives an undeclared intrinsic its type
	defined   bool
	isFunc    bool
}

func (p *parser) enter() {
	if p.depth++; p.depth > maxDepth {
		p.unsupportedAt(p.tok.pos, "nesting deeper than %d levels", maxDepth)
	}
}

func (p *parser) leave() { p.depth-- }

func (p *parser) spend(values int) {
	if p.values += values; p.values > maxValues {
		p.unsupportedAt(p.tok.pos, "more than %d values in one file", maxValues)
	}
}

func (p *parser) parseModule() {
	if strings.HasPrefix(p.src, "BC\xc0\xde") || strings.HasPrefix(p.src, "\x03\x02\x23\x07") {
		p.failAt(0, "expected LLVM IR as text, found bitcode or SPIR-V")
	}
	if strings.HasPrefix(p.src, "\xff\xfe") || strings.HasPrefix(p.src, "\xfe\xff") {
		p.failAt(0, "the file is in UTF-16; save it as UTF-8")
	}
	for p.seek(0); p.tok.kind != tokenEOF; {
		p.parseEntity()
	}
	p.resolveSymbols()
	p.resolveGroups()
	p.resolveMetadata()
	if p.oldConstants {
		p.module.expandOldConstants()
	}
}

func (p *parser) parseEntity() {
	switch {
	case p.tok.kind == tokenLocal:
		p.parseTypeDefinition()
	case p.tok.kind == tokenGlobal:
		p.parseGlobal()
	case p.tok.kind == tokenMetadata:
		p.parseMetadataDefinition()
	case p.is("define") || p.is("declare"):
		p.parseFunc()
	case p.accept("attributes"):
		p.parseGroup()
	case p.accept("target"):
		field := &p.module.Triple
		if !p.accept("triple") {
			p.expect("datalayout")
			field = &p.module.DataLayout
		}
		p.expect("=")
		*field = p.str()
	case p.accept("source_filename"):
		p.expect("=")
		p.str()
	case p.tok.text[0] == '$':
		if p.next(); p.tok.kind == tokenString {
			p.next()
		}
		p.expect("=")
		p.expect("comdat")
		p.expectKind(tokenWord, "a comdat kind")
	case p.is("uselistorder") || p.is("uselistorder_bb"):
		p.skipLine()
	case p.is("module"):
		p.unsupportedAt(p.tok.pos, "inline assembly")
	default:
		p.expected("a definition or a declaration")
	}
}

func (p *parser) skipLine() {
	line, _, _ := strings.Cut(p.src[p.tok.pos:], "\n")
	p.seek(p.tok.pos + len(line))
}

var typedPointerSuffix = regexp.MustCompile(`(\.p\d+)i8\b`)

func (p *parser) symbol(tok token) *symbol {
	name := p.name(tok)
	if strings.HasPrefix(name, "llvm.") && !strings.HasPrefix(name, "llvm.genx.") && strings.Contains(name, "i8") {
		name = typedPointerSuffix.ReplaceAllString(name, "$1")
	}
	s := p.symbols[name]
	if s == nil {
		s = &symbol{name: name, fn: &Func{Name: name}, global: &Global{Name: name}, firstUse: tok.pos}
		p.symbols[name] = s
	}
	return s
}

func (p *parser) defineSymbol(tok token) *symbol {
	s := p.symbol(tok)
	if s.defined {
		p.failAt(tok.pos, "%s is defined twice", tok.text)
	}
	s.defined = true
	return s
}

func (p *parser) resolveSymbols() {
	var open []*symbol
	for _, s := range p.symbols {
		if !s.defined || s.isFunc && s.addressAt > 0 || !s.isFunc && s.firstCall != nil {
			open = append(open, s)
		}
	}
	slices.SortFunc(open, func(a, b *symbol) int { return a.firstUse - b.firstUse })
	for _, s := range open {
		switch {
		case s.isFunc:
			p.unsupportedAt(s.addressAt, "function pointers (the address of @%s)", quoteName(s.name))
		case s.defined:
			p.unsupportedAt(s.firstUse, "indirect calls (of the variable @%s)", quoteName(s.name))
		case s.firstCall == nil || s.addressAt > 0 || !strings.HasPrefix(s.name, "llvm."):
			p.failAt(s.firstUse, "@%s is not defined", quoteName(s.name))
		}
		s.fn.Result = s.firstCall.Type // LLVM lets intrinsics go undeclared
		for _, arg := range s.firstCall.Args {
			s.fn.NewParam("", arg.Type)
		}
		p.module.Funcs = append(p.module.Funcs, s.fn)
	}
}

// parseLinkage returns the keywords before a symbol's type, less "external", which goes without saying.
func (p *parser) parseLinkage() (linkage string, external bool) {
	var words []string
	for linkageWords[p.tok.text] {
		word := p.next().text
		external = external || word == "external" || word == "extern_weak"
		if word != "external" {
			words = append(words, word)
		}
	}
	return strings.Join(words, " "), external
}

func (p *parser) parseGlobal() {
	g := p.defineSymbol(p.next()).global
	p.expect("=")
	linkage, external := p.parseLinkage()
	g.Linkage, g.Space = linkage, p.parseAddressSpace()
	if p.accept("externally_initialized") {
		g.Linkage = strings.TrimSpace(g.Linkage + " externally_initialized")
	}
	switch {
	case p.is("thread_local") || p.is("alias") || p.is("ifunc"):
		p.unsupportedAt(p.tok.pos, "%s symbols", p.tok.text)
	case p.accept("constant"):
		g.Constant = true
	default:
		p.expect("global")
	}
	g.Type = p.parseType()
	if g.Name == "llvm.used" || g.Name == "llvm.compiler.used" || g.Name == "llvm.global.annotations" {
		p.skipLine()
		return
	}
	if !external {
		g.Init = p.parseConstant(g.Type)
	}
	for p.accept(",") {
		switch {
		case p.tok.kind == tokenMetadata:
			g.Metadata = p.parseAttachment(g.Metadata)
		case p.accept("section"):
			g.Section = p.str()
		case p.is("comdat"):
			p.skipComdat()
		default:
			g.Align = p.parseAlign()
		}
	}
	p.parseAttrs(onFunc, new(Attrs))
	p.module.Globals = append(p.module.Globals, g)
}

func (p *parser) skipComdat() {
	if p.accept("comdat") && p.is("(") {
		p.bracketed()
	}
}

func (p *parser) parseAlign() int {
	p.expect("align")
	pos := p.tok.pos
	align := p.count("an alignment", maxAlign)
	if align == 0 || !validAlign(align) {
		p.failAt(pos, "the alignment %d is not a power of two", align)
	}
	return align
}
