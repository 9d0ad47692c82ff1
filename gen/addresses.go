package gen

import (
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// This file reads off an address what it points to.

func isByteOffset(v *ir.Value) bool {
	return v.Op == ir.OpGEP && v.Elem.Equal(ir.I8) && len(v.Args) == 2 && v.Args[1].Op == ir.OpConstInt && v.Args[1].Bits != 0
}

// isStep reports whether v moves a typed address by an amount that is known only at run time.
func isStep(v *ir.Value) bool {
	pointee, _ := pointeeOf(v.Args[0])
	return len(v.Args) == 2 && !v.Args[1].IsConst() && pointee != nil
}

// isWorkItemArray reports whether base is a variable of type t that work-items share, and so has an element for each.
func isWorkItemArray(base *ir.Value, t *ir.Type) bool {
	return base.Op == ir.OpGlobal && !base.Global.Constant && base.Global.Type.Equal(t)
}

// pointeeOf returns the type that address points into and the offset in it, or nil if the code
// does not say.
func pointeeOf(address *ir.Value) (*ir.Type, int) {
	switch {
	case isByteOffset(address):
		t, offset := pointeeOf(address.Args[0])
		return t, offset + int(address.Args[1].SignedInt())
	case address.Op == ir.OpGEP && len(address.Args) == 2:
		// Any other step is taken to lead to a like place in the same variable.
		if t, offset := pointeeOf(address.Args[0]); t != nil || address.Elem.Equal(ir.I8) {
			return t, offset
		}
		return address.Elem, 0
	case address.Op == ir.OpGEP && len(address.Args) > 2:
		t := address.Elem
		for _, index := range address.Args[2:] {
			if t.Kind == ir.KindStruct {
				t = t.Fields[index.Bits]
			} else {
				t = t.Elem
			}
		}
		return t, 0
	case address.Op == ir.OpAddrSpaceCast:
		return pointeeOf(address.Args[0])
	case address.Op == ir.OpAlloca:
		return address.Elem, 0
	case address.Op == ir.OpGlobal:
		return address.Global.Type, 0
	}
	byval, _ := address.Attrs.Find("byval")
	return byval.Type, 0
}

// hasMemberAt reports whether t, or a member of it, lies at offset and has the wanted type.
func hasMemberAt(t *ir.Type, offset int, wanted *ir.Type) bool {
	switch {
	case offset < 0 || offset >= t.Size():
		return false
	case offset == 0 && t.Equal(wanted):
		return true
	case t.Kind == ir.KindArray:
		return hasMemberAt(t.Elem, offset%t.Elem.Size(), wanted)
	}
	for i, field := range t.Fields {
		if hasMemberAt(field, offset-t.Offset(i), wanted) {
			return true
		}
	}
	return false
}

// derivesFrom reports whether address may be computed from a pointer that passes the test.
func derivesFrom(address *ir.Value, test func(*ir.Value) bool) bool {
	switch address.Op {
	case ir.OpGEP, ir.OpAddrSpaceCast:
		return test(address) || derivesFrom(address.Args[0], test)
	case ir.OpSelect:
		return slices.ContainsFunc(address.Args[1:], func(arm *ir.Value) bool { return derivesFrom(arm, test) })
	default:
		return test(address)
	}
}

func mayPointToByval(address *ir.Value) bool {
	return derivesFrom(address, func(v *ir.Value) bool { return v.Attrs.Has("byval") })
}

// isVariable reports whether address is that of a variable, or of a work-item's own element of a
// buffer, as opposed to a pointer that is merely handed on as data.
func isVariable(address *ir.Value) bool {
	return derivesFrom(address, func(v *ir.Value) bool {
		return v.Op == ir.OpAlloca || v.Attrs.Has("byval") || v.Type.Space == ir.SpaceLocal ||
			v.Op == ir.OpGEP && len(v.Args) == 2 && v.Args[1].Type.Bits == 64 && !v.Args[1].IsConst()
	})
}
