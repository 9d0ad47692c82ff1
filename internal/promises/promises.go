// Package promises removes what a module promises about its values and memory. A front end that
// promises too much makes a kernel undefined, which hides whether the compiler is right about the rest.
package promises

import (
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/ir"
)

// names are those of the attributes and the metadata whose breach is poison or undefined behaviour.
var names = strings.Fields(`noundef nonnull dereferenceable dereferenceable_or_null range nofpclass noalias align
	readonly writeonly readnone memory argmemonly`)

// Drop removes the promises from functions, calls and loads, and reports whether there were any.
// Every defined run stays as it was. An alignment stays where it is a request: on a byval copy,
// and on a kernel's parameter.
func Drop(m *ir.Module) (changed bool) {
	drop := func(attrs ir.Attrs, keepAlign bool) ir.Attrs {
		kept := slices.DeleteFunc(slices.Clone(attrs), func(attr ir.Attr) bool {
			return !attr.Quoted && slices.Contains(names, attr.Name) && (attr.Name != "align" || !keepAlign && !attrs.Has("byval"))
		})
		changed = changed || len(kept) != len(attrs)
		return kept
	}
	for _, f := range m.Funcs {
		f.ResultAttrs = drop(f.ResultAttrs, false)
		if !f.IsDeclaration() {
			f.Attrs = drop(f.Attrs, true)
		}
		for _, param := range f.Params {
			param.Attrs = drop(param.Attrs, f.CallConv == ir.SPIRKernel)
		}
	}
	for v := range m.Instructions() {
		if v.Site != nil {
			site := &ir.CallSite{Result: drop(v.Site.Result, false), Func: drop(v.Site.Func, true)}
			for _, attrs := range v.Site.Args {
				site.Args = append(site.Args, drop(attrs, false))
			}
			v.Site = site
		}
		kept := slices.DeleteFunc(slices.Clone(v.Metadata), func(a ir.Attachment) bool { return slices.Contains(names, a.Name) })
		changed, v.Metadata = changed || len(kept) != len(v.Metadata), kept
	}
	return changed
}
