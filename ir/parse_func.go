package ir

import (
	"slices"
	"strconv"
	"strings"
)

// body holds the names in the function being read.
type body struct {
	fn         *Func
	locals     map[localKey]*local
	nextNumber int
}

// A localKey tells %5 from %"5".
type localKey struct {
	name   string
	number int
}

// A local is a value or a block. One that is used before its definition is filled in later.
type local struct {
	value    *Value
	block    *Block
	firstUse token
	defined  bool
}

// isHint reports whether a function only takes metadata, so that its calls can be dropped.
func isHint(name string) bool {
	return strings.HasPrefix(name, "llvm.dbg.") || name == noAliasScopeDecl
}

const noAliasScopeDecl = "llvm.experimental.noalias.scope.decl"

func (p *parser) parseFunc() {
	define := p.next().text == "define"
	var head Func
	for !define && p.tok.kind == tokenMetadata {
		head.Metadata = p.parseAttachment(head.Metadata)
	}
	head.Linkage, _ = p.parseLinkage()
	head.CallConv = p.parseCallConv()
	p.parseAttrs(onResult, &head.ResultAttrs)
	head.Result, _ = p.parseResultType()
	s := p.defineSymbol(p.expectKind(tokenGlobal, "the function's name"))
	head.Name, s.isFunc = s.name, true
	f := s.fn
	*f = head
	if !define && isHint(f.Name) {
		p.parenthesised()
		p.parseFuncSuffix(f)
		return
	}
	p.body = body{fn: f, locals: map[localKey]*local{}}
	p.parseParams(define)
	p.parseFuncSuffix(f)
	if define {
		for p.tok.kind == tokenMetadata {
			f.Metadata = p.parseAttachment(f.Metadata)
		}
		p.parseBody()
	}
	p.module.Funcs = append(p.module.Funcs, f)
}

func (p *parser) parseCallConv() string {
	switch word := p.tok.text; {
	case callConvs[word]:
		return p.next().text
	case p.accept("ccc"):
	case p.tok.kind == tokenWord && (strings.HasSuffix(word, "cc") || strings.HasSuffix(word, "_kernel")):
		p.unsupportedAt(p.tok.pos, "the calling convention %.40s", word)
	}
	return ""
}

func (p *parser) parseParams(define bool) {
	p.expect("(")
	for f := p.fn; p.more(len(f.Params), ")"); {
		if p.accept("...") {
			f.Variadic = true
			p.expect(")")
			return
		}
		// As opaque pointers these would reach the translator as plain buffers.
		if define && (strings.HasPrefix(p.tok.text, "%opencl.") || strings.HasPrefix(p.tok.text, "%spirv.")) {
			p.unsupportedAt(p.tok.pos, "parameters of the built-in type %.40s", p.tok.text)
		}
		p.spend(1)
		param := f.NewParam("", p.parseType())
		p.parseAttrs(onParam, &param.Attrs)
		name := token{pos: p.tok.pos}
		if p.tok.kind == tokenLocal {
			name = p.next()
		}
		p.defineValue(name, param)
	}
}

func (p *parser) parseFuncSuffix(f *Func) {
	for {
		p.parseAttrs(onFunc, &f.Attrs)
		switch {
		case p.is("addrspace"):
			p.parseAddressSpace()
		case p.accept("section"):
			f.Attrs = append(f.Attrs, Attr{Name: "section", Value: p.str()})
		case p.is("comdat"):
			p.skipComdat()
		case p.is("personality") || p.is("gc") || p.is("prefix") || p.is("prologue") || p.is("partition"):
			p.unsupportedAt(p.tok.pos, "functions with %q", p.tok.text)
		default:
			return
		}
	}
}

func (p *parser) parseBody() {
	p.expect("{")
	for {
		p.parseBlock()
		for p.is("uselistorder") {
			p.skipLine()
		}
		if p.accept("}") {
			break
		}
	}
	var missing []token
	for _, l := range p.locals {
		if !l.defined {
			missing = append(missing, l.firstUse)
		}
	}
	if len(missing) > 0 {
		first := slices.MinFunc(missing, func(a, b token) int { return a.pos - b.pos })
		p.failAt(first.pos, "%s is not defined", first.text)
	}
}

func (p *parser) parseBlock() {
	label := token{pos: p.tok.pos}
	if p.tok.kind == tokenLabel {
		label = p.next()
	}
	l, name := p.defineLocal(label)
	if l.value != nil {
		p.failAt(l.firstUse.pos, "%s is a block, not a value", l.firstUse.text)
	}
	if l.block == nil {
		l.block = &Block{}
	}
	b, f := l.block, p.fn
	*b = Block{ID: f.numBlocks, Name: name, Func: f}
	f.Blocks, f.numBlocks = append(f.Blocks, b), f.numBlocks+1
	for b.Terminator() == nil {
		if p.tok.kind == tokenHash && strings.HasPrefix(p.tok.text, "#dbg_") {
			p.next()
			p.parenthesised()
			continue
		}
		p.parseStatement(b)
	}
}

func (p *parser) parseStatement(b *Block) {
	name := token{pos: p.tok.pos}
	if p.tok.kind == tokenLocal {
		name = p.next()
		p.expect("=")
	}
	v := p.parseInstruction()
	if v.Type.Kind != KindVoid {
		v = p.defineValue(name, v)
	} else if name.text != "" {
		p.failAt(name.pos, "%s names an instruction that has no result", name.text)
	}
	if v.Op != OpCall || v.Callee != nil {
		b.Insert(len(b.Values), v)
	}
}

func (p *parser) localKey(tok token) localKey {
	name := p.name(tok)
	if !isDigits(name) || strings.Contains(tok.text, `"`) {
		return localKey{name: name}
	}
	number, err := strconv.ParseInt(name, 10, 32)
	if err != nil {
		p.failAt(tok.pos, "the number of %.40s is too large", tok.text)
	}
	return localKey{number: int(number)}
}

func (p *parser) findLocal(key localKey, use token) *local {
	l := p.locals[key]
	if l == nil {
		l = &local{firstUse: use}
		p.locals[key] = l
	}
	return l
}

// defineLocal gives the next number to what has no name, that is, a token without text.
func (p *parser) defineLocal(tok token) (*local, string) {
	key := localKey{number: p.nextNumber}
	if tok.text != "" {
		key = p.localKey(tok)
	}
	if key.name == "" {
		if key.number < p.nextNumber {
			p.failAt(tok.pos, "expected the number %d or a higher one, found %s", p.nextNumber, tok.text)
		}
		p.nextNumber = key.number + 1
	}
	l := p.findLocal(key, tok)
	if l.defined {
		p.failAt(tok.pos, "%s is defined twice", tok.text)
	}
	l.defined = true
	return l, key.name
}

// defineValue returns v, or the place that earlier uses point to, with v copied into it.
func (p *parser) defineValue(tok token, v *Value) *Value {
	l, name := p.defineLocal(tok)
	v.Name = name
	if l.value == nil && l.block == nil {
		l.value = v
		return v
	}
	use := l.firstUse
	if l.block != nil {
		p.failAt(use.pos, "%s is a value, not a block", use.text)
	}
	p.checkUse(use, v, l.value.Type)
	*l.value = *v
	return l.value
}

func (p *parser) checkUse(use token, v *Value, t *Type) {
	if !v.Type.Equal(t) {
		p.failAt(use.pos, "%s has type %s, but is used as %s", use.text, v.Type, t)
	}
}

func (p *parser) parseTypedValue() *Value { return p.parseValue(p.parseType()) }

func (p *parser) parseValue(t *Type) *Value {
	if p.tok.kind != tokenLocal {
		return p.parseConstant(t)
	}
	tok := p.next()
	l := p.findLocal(p.localKey(tok), tok)
	if l.block != nil {
		p.failAt(tok.pos, "%s is a block, not a value", tok.text)
	}
	if l.value == nil {
		p.spend(1)
		l.value = &Value{Type: t}
	}
	p.checkUse(tok, l.value, t)
	return l.value
}

func (p *parser) parseLabel() *Block {
	p.expect("label")
	return p.parseBlockName()
}

func (p *parser) parseBlockName() *Block {
	tok := p.expectKind(tokenLocal, "a block")
	l := p.findLocal(p.localKey(tok), tok)
	if l.value != nil {
		p.failAt(tok.pos, "%s is a value, not a block", tok.text)
	}
	if l.block == nil {
		l.block = &Block{}
	}
	return l.block
}
