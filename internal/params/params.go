// Package params says what a kernel's parameters are called and what they hold.
package params

import (
	"strconv"
	"strings"

	"github.com/igcfuzz/igcfuzz/ir"
)

// ValueType returns the type of what the host passes for a parameter.
func ValueType(param *ir.Value) *ir.Type {
	if attr, ok := param.Attrs.Find("byval"); ok && attr.Type != nil {
		return attr.Type
	}
	return param.Type
}

// Name returns the name by which users know a parameter.
func Name(param *ir.Value, index int) string {
	if strings.Trim(param.Name, "0123456789") == "" {
		return "arg" + strconv.Itoa(index)
	}
	return param.Name
}

// ElementType returns the type that f accesses through a pointer parameter, or nil if that is
// not plain to see.
func ElementType(f *ir.Func, param *ir.Value) *ir.Type {
	// same holds the values that equal the parameter, and slots the variables that it is kept in.
	same, slots := map[*ir.Value]bool{param: true}, map[*ir.Value]bool{}
	for v := range f.Instructions() {
		switch {
		case v.Op == ir.OpStore && same[v.Args[1]]:
			return v.Args[0].Type
		case v.Op == ir.OpStore && same[v.Args[0]]:
			slots[v.Args[1]] = true
		case len(v.Args) == 0:
		case v.Op == ir.OpLoad && slots[v.Args[0]]:
			same[v] = true
		case !same[v.Args[0]]:
		case v.Op == ir.OpLoad:
			return v.Type
		case v.Op == ir.OpGEP && !isBytes(v.Elem):
			return v.Elem
		case v.Op == ir.OpGEP || v.Op == ir.OpBitcast || v.Op == ir.OpAddrSpaceCast:
			same[v] = true
		}
	}
	return nil
}

// isBytes reports whether t is the i8 or [N x i8] that optimisers step over in place of a real type.
func isBytes(t *ir.Type) bool {
	return t.Equal(ir.I8) || t.Kind == ir.KindArray && t.Elem.Equal(ir.I8)
}
