package ir

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A groupUse is a #N whose attributes join a list once the whole file is read.
type groupUse struct {
	tok  token
	list *Attrs
}

// parseAttrs adds the attributes that may stand at a place to list, which must stay where it is
// if the place is onFunc.
func (p *parser) parseAttrs(place attrRule, list *Attrs) {
	for {
		switch {
		case p.tok.kind == tokenString:
			attr := Attr{Name: p.str(), Quoted: true}
			if p.accept("=") {
				attr.Value = p.str()
			}
			*list = append(*list, attr)
		case place == onFunc && p.tok.kind == tokenHash && isDigits(p.tok.text[1:]):
			p.groupUses = append(p.groupUses, groupUse{p.next(), list})
		case p.tok.kind != tokenWord:
			return
		case attrRules[p.tok.text]&place != 0:
			*list = append(*list, p.parseAttr())
		case p.is("inalloca") || p.is("preallocated") || p.is("swifterror") || p.is("alignstack"):
			p.unsupportedAt(p.tok.pos, "the attribute %s", p.tok.text)
		default:
			return
		}
	}
}

func (p *parser) parseAttr() Attr {
	attr := Attr{Name: p.next().text}
	switch rule := attrRules[attr.Name]; {
	case attr.Name == "align":
		inParentheses := !p.accept("=") && p.accept("(")
		attr.Value = strconv.Itoa(p.count("an alignment", maxAlign))
		if inParentheses {
			p.expect(")")
		}
	case rule&takesType != 0:
		p.expect("(")
		attr.Type = p.parseType()
		p.expect(")")
	case rule&takesText != 0 || rule&mayTakeText != 0 && p.is("("):
		pos, text := p.tok.pos, p.parenthesised()
		attr.Value = strings.Join(strings.Fields(text[1:len(text)-1]), " ")
		if !attrTexts[attr.Name].MatchString(attr.Value) {
			p.failAt(pos, "%s cannot take %.40q", attr.Name, text)
		}
	}
	return attr
}

// attrTexts gives the grammar of what stands between an attribute's parentheses.
var attrTexts = func() map[string]*regexp.Regexp {
	list := func(item string) string { return "(" + item + ")( ?, ?(" + item + "))*" }
	const access, comma = "(none|read|write|readwrite)", " ?, ?"
	const located = "(argmem|inaccessiblemem|errnomem|target_mem[01]) ?: ?" + access
	grammars := map[string]*regexp.Regexp{}
	for name, pattern := range map[string]string{
		"memory":                  access + "|(" + access + comma + ")?" + list(located),
		"captures":                list("(ret ?: ?)?(none|address|address_is_null|provenance|read_provenance)"),
		"initializes":             list(`\(-?\d+` + comma + `-?\d+\)`),
		"range":                   `i\d+ -?\d+` + comma + `-?\d+`,
		"nofpclass":               `\d+|( ?(all|[sq]?nan|[np]?(inf|zero|sub|norm)))+`,
		"dereferenceable":         `[1-9]\d{0,17}`,
		"dereferenceable_or_null": `[1-9]\d{0,17}`,
		"uwtable":                 "a?sync",
		"allockind":               `"[a-z,]+"`,
		"allocsize":               list(`\d+`),
		"vscale_range":            list(`\d+`),
	} {
		grammars[name] = regexp.MustCompile("^(" + pattern + ")$")
	}
	return grammars
}()

func (p *parser) parseGroup() {
	id := p.expectKind(tokenHash, "an attribute group such as #0").text
	p.expect("=")
	p.expect("{")
	attrs := p.groups[id]
	p.parseAttrs(onFunc, &attrs)
	if p.tok.kind == tokenWord {
		p.unsupportedAt(p.tok.pos, "the attribute %.40s", p.tok.text)
	}
	p.expect("}")
	p.groups[id] = attrs
}

// resolveGroups takes an undefined group for an empty one, as LLVM does.
func (p *parser) resolveGroups() {
	for _, use := range p.groupUses {
		group := slices.Clip(p.groups[use.tok.text])
		if len(*use.list) == 0 {
			*use.list = group
			continue
		}
		p.tok = use.tok
		p.spend(len(group))
		*use.list = append(*use.list, group...)
	}
}
