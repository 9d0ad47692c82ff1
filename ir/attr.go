package ir

import "slices"

// An Attr is an attribute of a function, a parameter, a result or a call.
type Attr struct {
	Name   string // noinline, byval, align; or a string attribute's key
	Type   *Type  // the T of byval(T) and sret(T)
	Value  string // the 4 of "align 4", the text inside other parentheses, or a string attribute's value
	Quoted bool   // a string attribute: "key"="value"
}

// Attrs is a list of attributes. Modules share lists, so never change one in place.
type Attrs []Attr

// Find returns the attribute with the given name.
func (attrs Attrs) Find(name string) (Attr, bool) {
	for _, attr := range attrs {
		if attr.Name == name {
			return attr, true
		}
	}
	return Attr{}, false
}

// Has reports whether there is an attribute with the given name.
func (attrs Attrs) Has(name string) bool {
	_, ok := attrs.Find(name)
	return ok
}

// Without returns a new list that lacks the named attributes.
func (attrs Attrs) Without(names ...string) Attrs {
	return slices.DeleteFunc(slices.Clone(attrs), func(a Attr) bool { return slices.Contains(names, a.Name) })
}

// MetadataKind is the kind of a piece of metadata.
type MetadataKind uint8

// The kinds of metadata.
const (
	MetadataTuple  MetadataKind = iota // !{Elems}; a nil element is null, and tuples may form cycles
	MetadataString                     // !"Text"
	MetadataConst                      // Const, which mentions no global
	MetadataSymbol                     // the function or global named Text; null once that is gone
)

// Metadata is immutable, and names symbols instead of pointing at them, so modules can share it.
type Metadata struct {
	Kind     MetadataKind
	Distinct bool
	Elems    []*Metadata
	Text     string
	Const    *Value
}

// An Attachment is "!Name Node" on an instruction, a function or a global.
type Attachment struct {
	Name string
	Node *Metadata
}

// NamedMetadata is "!Name = !{Nodes}".
type NamedMetadata struct {
	Name  string
	Nodes []*Metadata
}
