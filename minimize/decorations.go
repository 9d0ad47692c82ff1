package minimize

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// listDecorations removes, one by one, all that adorns a case: build settings, attributes, flags,
// metadata and odd alignments. The length of the list is part of a case's rank.
func listDecorations(s *state, _ int) []edit {
	edits := listSettings(s)
	for i, g := range s.Module.Globals {
		if len(g.Metadata) > 0 || g.Section != "" {
			edits = append(edits, edit{key{at: ref{g.Name, -1}}, func(d *workingCopy) bool {
				d.Module.Globals[i].Metadata, d.Module.Globals[i].Section = nil, ""
				return true
			}})
		}
	}
	for _, f := range s.Module.Funcs {
		edits = append(edits, listFuncDecorations(f)...)
	}
	for v := range s.Module.Instructions() {
		for n, strip := range []struct {
			present bool
			apply   func(v *ir.Value)
		}{
			{v.Flags != 0, func(v *ir.Value) { v.Flags = 0 }},
			{len(v.Metadata) > 0, func(v *ir.Value) { v.Metadata = nil }},
			{v.Align != naturalAlign(v), func(v *ir.Value) { v.Align = naturalAlign(v) }},
			{hasSiteHints(v), func(v *ir.Value) { v.Site = essentialSite(v.Site) }},
		} {
			if strip.present {
				edits = append(edits, editAt(v, n, func(_ *workingCopy, v *ir.Value) bool {
					strip.apply(v)
					return true
				}))
			}
		}
	}
	return edits
}

func listSettings(s *state) []edit {
	var edits []edit
	for n, reset := range []func(*kernel.Build){
		func(b *kernel.Build) { b.SPIRVVersion = "" },
		func(b *kernel.Build) { b.SPIRVExtensions = "" },
		func(b *kernel.Build) { b.Options = "" },
		func(b *kernel.Build) { b.SIMD = 0 },
		func(b *kernel.Build) { b.LLCOptLevel = 0 },
	} {
		plain := s.Build
		if reset(&plain); plain != s.Build {
			edits = append(edits, edit{key{n: n}, func(d *workingCopy) bool {
				reset(&d.Build)
				return true
			}})
		}
	}
	for _, named := range s.Module.Metadata {
		edits = append(edits, edit{key{at: ref{"!" + named.Name, -1}}, func(d *workingCopy) bool {
			d.Module.Metadata = slices.DeleteFunc(d.Module.Metadata, func(m ir.NamedMetadata) bool { return m.Name == named.Name })
			return true
		}})
	}
	return edits
}

const noWrap = ir.NUW | ir.NSW

func promisesNoWrap(v *ir.Value) bool { return v.Op.IsBinary() && v.Flags&noWrap != 0 }

// listVersionPins trades nuw and nsw for a stated SPIR-V version. Either flag lifts a module to
// SPIR-V 1.4, and an instruction that is there for that alone can then go.
func listVersionPins(s *state, _ int) []edit {
	if s.Build.SPIRVVersion != "" || len(instructions(s.Module, promisesNoWrap)) == 0 {
		return nil
	}
	return []edit{{apply: func(d *workingCopy) bool {
		d.Build.SPIRVVersion = "1.4"
		for _, v := range instructions(d.Module, promisesNoWrap) {
			v.Flags &^= noWrap
		}
		return true
	}}}
}

func listFuncDecorations(f *ir.Func) []edit {
	var edits []edit
	add := func(what string, id int, strip func(*ir.Func)) {
		edits = append(edits, edit{key{at: ref{f.Name + " " + what, id}}, func(d *workingCopy) bool {
			strip(d.Module.Func(f.Name))
			return true
		}})
	}
	for _, attr := range f.Attrs {
		add(attr.Name, -1, func(f *ir.Func) { f.Attrs = f.Attrs.Without(attr.Name) })
	}
	for _, attachment := range f.Metadata {
		add("!"+attachment.Name, -1, func(f *ir.Func) {
			f.Metadata = slices.DeleteFunc(f.Metadata, func(a ir.Attachment) bool { return a.Name == attachment.Name })
		})
	}
	if len(f.ResultAttrs) > 0 {
		add("result", -1, func(f *ir.Func) { f.ResultAttrs = nil })
	}
	if f.Linkage != plainLinkage(f) {
		add("linkage", -1, func(f *ir.Func) { f.Linkage = plainLinkage(f) })
	}
	for i, param := range f.Params {
		if len(essential(param.Attrs)) < len(param.Attrs) {
			add("parameter", param.ID, func(f *ir.Func) { f.Params[i].Attrs = essential(f.Params[i].Attrs) })
		}
	}
	return edits
}

func plainLinkage(f *ir.Func) string {
	if f.IsDeclaration() || f.CallConv == ir.SPIRKernel {
		return ""
	}
	return "internal"
}

// essential returns the attributes that say how a parameter is passed, such as byval: those with a type.
func essential(attrs ir.Attrs) ir.Attrs {
	return slices.DeleteFunc(slices.Clone(attrs), func(a ir.Attr) bool { return a.Type == nil })
}

func hasSiteHints(v *ir.Value) bool {
	return v.Site != nil && (len(v.Site.Func)+len(v.Site.Result) > 0 ||
		slices.ContainsFunc(v.Site.Args, func(attrs ir.Attrs) bool { return len(essential(attrs)) < len(attrs) }))
}

func essentialSite(site *ir.CallSite) *ir.CallSite {
	plain := &ir.CallSite{}
	for _, attrs := range site.Args {
		plain.Args = append(plain.Args, essential(attrs))
	}
	return plain
}

// naturalAlign returns the alignment of what v loads, stores or allocates.
func naturalAlign(v *ir.Value) int {
	switch {
	case isAccess(v):
		t, _ := accessed(v)
		return t.Align()
	case v.Op == ir.OpAlloca:
		return v.Elem.Align()
	}
	return v.Align
}
