package ir

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// String returns the module as LLVM IR with opaque pointers. The text depends only on the module,
// and parsing and printing it gives the same text again. Values, blocks and struct types whose names
// clash get a numeric suffix.
func (m *Module) String() string {
	size := 1024
	for _, f := range m.Funcs {
		size += 72 * f.numValues
	}
	p := &printer{module: m, out: make([]byte, 0, size)}
	if len(m.Globals) > 0 {
		p.write("\n")
	}
	for _, g := range m.Globals {
		p.global(g)
	}
	for i, f := range m.Funcs {
		if i == 0 || !f.IsDeclaration() || !m.Funcs[i-1].IsDeclaration() {
			p.write("\n")
		}
		p.function(f)
	}
	p.attributeGroups()
	p.moduleMetadata()
	text := p.preamble() + string(p.out)
	return strings.TrimPrefix(text, "\n")
}

// String returns an instruction as it is printed, and any other value with its type.
func (v *Value) String() string {
	p := &printer{}
	if v.Block == nil {
		p.typed(v)
		return string(p.out)
	}
	if v.Block.Func != nil {
		p.nameLocals(v.Block.Func)
	}
	if wellShaped(v) {
		p.instruction(v)
	} else {
		p.write("malformed ", v.Op.String())
	}
	return string(p.out)
}

type printer struct {
	module *Module
	out    []byte

	typeNames map[*Type]string   // how each type met so far is written
	structs   map[string][]*Type // the distinct struct types that want each name
	typeTaken nameSet
	typeDefs  []string

	valueNames, blockNames []string // by ID, without "%"

	groups  []string
	nodeIDs map[*Metadata]int
	nodes   []*Metadata
}

func (p *printer) write(parts ...string) {
	for _, part := range parts {
		p.out = append(p.out, part...)
	}
}

func (p *printer) int(n int) { p.out = strconv.AppendInt(p.out, int64(n), 10) }

// word writes text and a space, unless text is empty.
func (p *printer) word(text string) {
	if text != "" {
		p.write(text, " ")
	}
}

// comma separates item i of a list from the one before.
func (p *printer) comma(i int) {
	if i > 0 {
		p.write(", ")
	}
}

// preamble comes first in the text but is made last, when all the types are known.
func (p *printer) preamble() string {
	var b strings.Builder
	if layout := p.module.DataLayout; layout != "" {
		b.WriteString("target datalayout = " + quoteString(layout) + "\n")
	}
	if triple := p.module.Triple; triple != "" {
		b.WriteString("target triple = " + quoteString(triple) + "\n")
	}
	if len(p.typeDefs) > 0 {
		b.WriteString("\n" + strings.Join(p.typeDefs, "\n") + "\n")
	}
	return b.String()
}

// A nameSet holds the names in use, each with the last suffix tried on it.
type nameSet map[string]int

// fresh claims and returns a name that is base and a suffix.
func (s nameSet) fresh(base string) string {
	for {
		s[base]++
		name := base + "." + strconv.Itoa(s[base])
		if _, taken := s[name]; !taken {
			s[name] = 0
			return name
		}
	}
}

func (p *printer) typ(t *Type) { p.write(p.typeName(t)) }

func (p *printer) typeName(t *Type) string {
	name, ok := p.typeNames[t]
	if ok {
		return name
	}
	if p.typeNames == nil {
		p.typeNames, p.structs, p.typeTaken = map[*Type]string{}, map[string][]*Type{}, nameSet{}
	}
	switch {
	case t == nil:
		name = "<no type>"
	case t.Kind == KindArray:
		name = "[" + strconv.Itoa(t.Len) + " x " + p.typeName(t.Elem) + "]"
	case t.Kind != KindStruct:
		name = t.String()
	case t.Name == "":
		name = t.body(p.typeName)
	default:
		name = p.defineStruct(t)
	}
	p.typeNames[t] = name
	return name
}

func (p *printer) defineStruct(t *Type) string {
	if i := slices.IndexFunc(p.structs[t.Name], t.Equal); i >= 0 {
		return p.typeNames[p.structs[t.Name][i]]
	}
	body, name := t.body(p.typeName), t.Name
	if _, taken := p.typeTaken[name]; taken {
		name = p.typeTaken.fresh(name)
	} else {
		p.typeTaken[name] = 0
	}
	name = "%" + quoteName(name)
	p.structs[t.Name] = append(p.structs[t.Name], t)
	p.typeDefs = append(p.typeDefs, name+" = type "+body)
	return name
}

func (p *printer) global(g *Global) {
	p.write("@", quoteName(g.Name), " = ")
	if g.Init == nil && !hasWord(g.Linkage, "extern_weak") && !hasWord(g.Linkage, "external") {
		p.write("external ")
	}
	linkage, initializedOutside := strings.CutSuffix(g.Linkage, "externally_initialized")
	p.word(strings.TrimSpace(linkage))
	if g.Space != SpacePrivate {
		p.write("addrspace(", strconv.Itoa(g.Space), ") ")
	}
	if initializedOutside {
		p.write("externally_initialized ")
	}
	if g.Constant {
		p.write("constant ")
	} else {
		p.write("global ")
	}
	p.typ(g.Type)
	if g.Init != nil {
		p.write(" ")
		p.value(g.Init)
	}
	if g.Section != "" {
		p.write(", section ", quoteString(g.Section))
	}
	p.align(g.Align)
	p.attachments(", ", g.Metadata)
	p.write("\n")
}

func hasWord(words, word string) bool { return slices.Contains(strings.Fields(words), word) }

func (p *printer) align(align int) {
	if align != 0 {
		p.write(", align ")
		p.int(align)
	}
}

func (p *printer) function(f *Func) {
	if f.IsDeclaration() {
		p.write("declare")
		p.attachments(" ", f.Metadata)
		p.write(" ")
		p.signature(f)
		p.write("\n")
		return
	}
	p.nameLocals(f)
	p.write("define ")
	p.signature(f)
	p.attachments(" ", f.Metadata)
	p.write(" {\n")
	for i, b := range f.Blocks {
		if i > 0 {
			p.write("\n")
		}
		if name := p.blockNames[b.ID]; i > 0 || !isDigits(name) {
			p.write(name, ":\n")
		}
		for _, v := range b.Values {
			p.write("  ")
			p.instruction(v)
			p.write("\n")
		}
	}
	p.write("}\n")
}

func (p *printer) signature(f *Func) {
	p.word(f.Linkage)
	p.word(f.CallConv)
	p.word(p.attrText(f.ResultAttrs))
	p.typ(f.Result)
	p.write(" @", quoteName(f.Name), "(")
	for i, param := range f.Params {
		p.comma(i)
		p.typeAndAttrs(param.Type, param.Attrs)
		if !f.IsDeclaration() {
			p.write(" ")
			p.value(param)
		}
	}
	p.closeParams(f)

	// These four are kept as attributes but have places of their own.
	var plain Attrs
	var unnamed, section, align string
	for _, attr := range f.Attrs {
		switch {
		case attr.Quoted:
			plain = append(plain, attr)
		case attr.Name == "unnamed_addr" || attr.Name == "local_unnamed_addr":
			unnamed = " " + attr.Name
		case attr.Name == "section":
			section = " section " + quoteString(attr.Value)
		case attr.Name == "align":
			align = " align " + attr.Value
		default:
			plain = append(plain, attr)
		}
	}
	p.write(unnamed)
	p.funcAttrs(plain)
	p.write(section, align)
}

func (p *printer) closeParams(f *Func) {
	if f.Variadic {
		p.comma(len(f.Params))
		p.write("...")
	}
	p.write(")")
}

func (p *printer) typeAndAttrs(t *Type, attrs Attrs) {
	p.typ(t)
	if len(attrs) > 0 {
		p.write(" ", p.attrText(attrs))
	}
}

func (p *printer) attrText(attrs Attrs) string {
	words := make([]string, len(attrs))
	for i, attr := range attrs {
		switch words[i] = attr.Name; {
		case attr.Quoted && attr.Value == "":
			words[i] = quoteString(attr.Name)
		case attr.Quoted:
			words[i] = quoteString(attr.Name) + "=" + quoteString(attr.Value)
		case attr.Type != nil:
			words[i] += "(" + p.typeName(attr.Type) + ")"
		case attr.Name == "align":
			words[i] += " " + attr.Value
		case attr.Value != "":
			words[i] += "(" + attr.Value + ")"
		}
	}
	return strings.Join(words, " ")
}

// funcAttrs writes a short list in place, and a long one as a reference to a group.
func (p *printer) funcAttrs(attrs Attrs) {
	const longestInPlace = 40
	switch text := p.attrText(attrs); {
	case text == "":
	case len(text) <= longestInPlace:
		p.write(" ", text)
	default:
		i := slices.Index(p.groups, text)
		if i < 0 {
			i, p.groups = len(p.groups), append(p.groups, text)
		}
		p.write(" #", strconv.Itoa(i))
	}
}

func (p *printer) attributeGroups() {
	if len(p.groups) > 0 {
		p.write("\n")
	}
	for i, text := range p.groups {
		p.write("attributes #", strconv.Itoa(i), " = { ", text, " }\n")
	}
}

func (p *printer) attachments(separator string, list []Attachment) {
	for _, a := range list {
		p.write(separator)
		p.metadataName(a.Name)
		p.write(" ")
		p.metadata(a.Node)
	}
}

func (p *printer) metadataName(name string) {
	p.write("!")
	for i, c := range []byte(name) {
		if nameBytes[c] && (i > 0 || c < '0' || c > '9') {
			p.out = append(p.out, c)
		} else {
			p.out = fmt.Appendf(p.out, "\\%02X", c)
		}
	}
}

func (p *printer) metadata(node *Metadata) {
	switch {
	case node == nil:
		p.write("null")
	case node.Kind == MetadataString:
		p.write("!", quoteString(node.Text))
	case node.Kind == MetadataConst:
		p.typed(node.Const)
	case node.Kind == MetadataSymbol:
		p.symbol(node.Text)
	default:
		id, ok := p.nodeIDs[node]
		if !ok {
			if p.nodeIDs == nil {
				p.nodeIDs = map[*Metadata]int{}
			}
			id = len(p.nodes)
			p.nodeIDs[node], p.nodes = id, append(p.nodes, node)
		}
		p.write("!")
		p.int(id)
	}
}

func (p *printer) symbol(name string) {
	if i := slices.IndexFunc(p.module.Globals, func(g *Global) bool { return g.Name == name }); i >= 0 {
		p.typed(p.module.Globals[i].Addr())
	} else if p.module.Func(name) != nil {
		p.write("ptr @", quoteName(name))
	} else {
		p.write("null")
	}
}

func (p *printer) tuple(elems []*Metadata) {
	p.write("!{")
	for i, elem := range elems {
		p.comma(i)
		p.metadata(elem)
	}
	p.write("}\n")
}

func (p *printer) moduleMetadata() {
	if len(p.module.Metadata)+len(p.nodes) > 0 {
		p.write("\n")
	}
	for _, named := range p.module.Metadata {
		p.metadataName(named.Name)
		p.write(" = ")
		p.tuple(named.Nodes)
	}
	for i := 0; i < len(p.nodes); i++ { //nolint:intrange // writing a node may add others
		p.write("!", strconv.Itoa(i), " = ")
		if p.nodes[i].Distinct {
			p.write("distinct ")
		}
		p.tuple(p.nodes[i].Elems)
	}
}
