package passes

import "github.com/igcfuzz/igcfuzz/ir"

const dword = 4

func padAlloca(_ ir.Builder, v *ir.Value) *ir.Value {
	if v.Op != ir.OpAlloca || len(v.Args) > 0 || !v.Elem.IsAggregate() || v.Elem.Size()%dword == 0 {
		return nil
	}
	v.Elem, v.Align = ir.Array(v.Elem.Size()/dword+1, ir.I32), max(v.Align, v.Elem.Align(), dword)
	return v
}
