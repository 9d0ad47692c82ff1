package ir

import "slices"

// metadataDebug marks a specialised node, such as !DILocation(...), until resolveMetadata drops it.
const metadataDebug MetadataKind = 255

// A numberedNode is a !N, which may be used before it is defined.
type numberedNode struct {
	Metadata
	firstUse token
	defined  bool
}

func (p *parser) numberedNode(tok token) *numberedNode {
	node := p.nodes[tok.text]
	if node == nil {
		p.spend(1)
		node = &numberedNode{firstUse: tok}
		p.nodes[tok.text] = node
	}
	return node
}

func (p *parser) parseMetadataDefinition() {
	tok := p.next()
	p.expect("=")
	if !isDigits(tok.text[1:]) {
		named := NamedMetadata{Name: unescape(tok.text[1:])}
		p.expect("!")
		for p.expect("{"); p.more(len(named.Nodes), "}"); {
			named.Nodes = append(named.Nodes, p.parseNode())
		}
		p.module.Metadata = append(p.module.Metadata, named)
		return
	}
	node := p.numberedNode(tok)
	if node.defined {
		p.failAt(tok.pos, "%s is defined twice", tok.text)
	}
	node.defined = true
	p.parseNodeBody(&node.Metadata)
}

func (p *parser) parseNode() *Metadata {
	if p.tok.kind == tokenMetadata && isDigits(p.tok.text[1:]) {
		return &p.numberedNode(p.next()).Metadata
	}
	p.spend(1)
	node := &Metadata{}
	p.parseNodeBody(node)
	return node
}

func (p *parser) parseNodeBody(node *Metadata) {
	node.Distinct = p.accept("distinct")
	if p.tok.kind == tokenMetadata {
		p.next()
		p.parenthesised()
		node.Kind = metadataDebug
		return
	}
	if !p.accept("!") {
		p.expected("metadata")
	}
	p.enter()
	for p.expect("{"); p.more(len(node.Elems), "}"); {
		node.Elems = append(node.Elems, p.parseMetadataElem())
	}
	p.leave()
	p.tuples = append(p.tuples, node)
}

func (p *parser) parseMetadataElem() *Metadata {
	switch {
	case p.accept("null"):
		return nil
	case p.is("!") && p.byteAt(p.tok.pos+1) == '"':
		p.spend(1)
		p.next()
		return &Metadata{Kind: MetadataString, Text: p.str()}
	case p.is("!") || p.tok.kind == tokenMetadata:
		return p.parseNode()
	}
	p.inMetadata = true
	v := p.parseTypedConstant()
	p.inMetadata = false
	var symbol *Global
	v.visitGlobals(func(g *Global) { symbol = g })
	if symbol != nil {
		return &Metadata{Kind: MetadataSymbol, Text: symbol.Name}
	}
	return &Metadata{Kind: MetadataConst, Const: v}
}

// visitGlobals calls visit for each mention of a global in v, if v is a constant.
func (v *Value) visitGlobals(visit func(*Global)) {
	if v.Op == OpGlobal {
		visit(v.Global)
	} else if v.IsConst() {
		for _, arg := range v.Args {
			arg.visitGlobals(visit)
		}
	}
}

func (p *parser) parseAttachment(list []Attachment) []Attachment {
	if p.tok.kind != tokenMetadata || isDigits(p.tok.text[1:]) {
		p.expected("a metadata attachment such as !range")
	}
	name := unescape(p.next().text[1:])
	return append(list, Attachment{Name: name, Node: p.parseNode()})
}

// resolveMetadata checks that every node is defined, and drops debug information.
func (p *parser) resolveMetadata() {
	var missing *numberedNode
	for _, node := range p.nodes {
		if !node.defined && (missing == nil || node.firstUse.pos < missing.firstUse.pos) {
			missing = node
		}
	}
	if missing != nil {
		p.failAt(missing.firstUse.pos, "%s is not defined", missing.firstUse.text)
	}
	for _, tuple := range p.tuples {
		tuple.Elems = slices.DeleteFunc(tuple.Elems, isDebugNode)
	}
	m := p.module
	named := m.Metadata[:0]
	for _, list := range m.Metadata {
		before := len(list.Nodes)
		list.Nodes = slices.DeleteFunc(list.Nodes, func(n *Metadata) bool { return isDebugNode(n) || isDebugFlag(n) })
		if list.Name != "llvm.dbg.cu" && (len(list.Nodes) > 0 || before == 0) {
			named = append(named, list)
		}
	}
	m.Metadata = named
	for _, g := range m.Globals {
		g.Metadata = slices.DeleteFunc(g.Metadata, p.isDropped)
	}
	for _, f := range m.Funcs {
		f.Metadata = slices.DeleteFunc(f.Metadata, p.isDropped)
	}
	for v := range m.Instructions() {
		v.Metadata = slices.DeleteFunc(v.Metadata, p.isDropped)
	}
}

func (p *parser) isDropped(a Attachment) bool {
	return a.Name == "dbg" || isDebugNode(a.Node) || p.droppedScopeMarkings && a.isAliasScope()
}

// isAliasScope reports whether a makes a promise that holds only within one call or one marked region.
func (a Attachment) isAliasScope() bool { return a.Name == "alias.scope" || a.Name == "noalias" }

func isDebugNode(node *Metadata) bool { return node != nil && node.Kind == metadataDebug }

func isDebugFlag(node *Metadata) bool {
	if len(node.Elems) != 3 || node.Elems[1] == nil {
		return false
	}
	key := node.Elems[1].Text
	return key == "Debug Info Version" || key == "Dwarf Version" || key == "debug-info-assignment-tracking"
}
