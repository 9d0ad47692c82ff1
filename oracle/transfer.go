package oracle

import (
	"strings"

	"github.com/igcfuzz/igcfuzz/ir"
)

// A transfer is vloadn, vstoren, or one of their forms that keep floats in memory as halves. They
// pack 3-vectors tightly and need only the alignment of a lane, but for vloada_half and vstorea_half.
type transfer struct {
	value, stored *ir.Type
	rounding      rounding
	stride, align int
}

func transferBuiltin(name string, call *ir.Value) builtin {
	var t transfer
	name, _, _ = strings.Cut(name, "_R") // SPIR-V's spelling of the result's type
	name, takesMode := strings.CutSuffix(name, "_r")
	if strings.HasPrefix(name, "vstore") && takesMode != (len(call.Args) == 4) {
		return nil
	}
	if takesMode {
		mode := call.Args[len(call.Args)-1]
		if mode.Op != ir.OpConstInt || mode.Bits > uint64(towardNegative) {
			return nil
		}
		t.rounding = rounding(mode.Bits) // SPIR-V numbers them alike
	} else if i := strings.LastIndex(name, "_rt"); i >= 0 {
		mode, ok := roundingSuffixes[name[i+1:]]
		if !ok {
			return nil
		}
		name, t.rounding = name[:i], mode
	}
	name, halves := strings.CutSuffix(strings.TrimRight(name, digits+"n"), "_half")
	name, aligned := strings.CutSuffix(name, "a")
	switch name {
	case "vload":
		t.value = call.Type
	case "vstore":
		t.value = call.Args[0].Type
	default:
		return nil
	}
	switch {
	case halves && isFloat(t.value):
		t.stored = ir.Vector(t.value.NumScalars(), ir.Half)
	case !halves && t.value.Kind == ir.KindVector:
		t.stored = t.value
	default:
		return nil
	}
	if t.stride, t.align = t.stored.StoreSize(), t.stored.Elem.Align(); aligned {
		t.stride, t.align = t.stored.Size(), t.stored.Size()
	}
	if name == "vload" {
		return t.load
	}
	return t.store
}

func (t transfer) address(m *machine, in *inst, offsetArg int) (p cell, space int) {
	p = m.arg(in, offsetArg+1)[0]
	p.bits += m.known(m.arg(in, offsetArg)[0], "the offset") * uint64(t.stride)
	return p, in.v.Args[offsetArg+1].Type.Space
}

func (t transfer) convert(m *machine, lanes []cell, from, to *ir.Type) {
	if t.value == t.stored {
		return
	}
	for i, lane := range lanes {
		lanes[i] = m.floatToFloat(0, t.rounding, widthOf(from), widthOf(to), lane)
	}
}

func (t transfer) load(m *machine, in *inst, result []cell) {
	p, space := t.address(m, in, 0)
	m.decode(result, t.stored, m.read(p, space, t.stored.StoreSize(), t.align, t.stored))
	t.convert(m, result, t.stored, t.value)
}

func (t transfer) store(m *machine, in *inst, _ []cell) {
	p, space := t.address(m, in, 1)
	lanes := m.arg(in, 0) // the call's own copy
	t.convert(m, lanes, t.value, t.stored)
	bytes := m.write(p, space, t.stride, t.align, m.storedTypeIndex(t.stored.Elem))
	setUndef(bytes) // CPU runtimes write a fourth lane for vstorea_half3
	m.encode(bytes, t.stored, lanes)
}
