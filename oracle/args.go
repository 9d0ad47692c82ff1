package oracle

import (
	"cmp"

	"github.com/igcfuzz/igcfuzz/internal/params"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// A boundArg is a kernel argument, ready to hand to each work-item.
type boundArg struct {
	target *object   // of a pointer
	bytes  []memByte // of a value
}

func (m *machine) bindArgs() {
	for _, buffer := range m.c.Buffers {
		o := m.newShared(buffer.Name, ir.SpaceGlobal, 0, kernel.BufferAlign)
		o.isBuffer = true
		m.extend(o, len(buffer.Data))
		setBytes(o.bytes, buffer.Data)
		m.buffers = append(m.buffers, o)
	}
	declared := m.c.Func().Params
	for i, arg := range m.c.Args {
		var bound boundArg
		switch arg.Kind {
		case kernel.ArgBuffer:
			bound.target = m.buffers[arg.Buffer]
		case kernel.ArgLocal:
			align := cmp.Or(attrNumber(declared[i].Attrs, "align"), params.LocalAlign)
			bound.target = m.newShared("", ir.SpaceLocal, arg.Size, align)
			bound.target.hidesAlign = true
		case kernel.ArgNull:
			bound.bytes = make([]memByte, 8)
		default:
			bound.bytes = m.argBytes(arg)
		}
		m.args = append(m.args, bound)
	}
	if m.inputs != nil {
		m.inputs.attach(m)
	}
}

func (m *machine) argBytes(arg kernel.Arg) []memByte {
	bytes := make([]memByte, len(arg.Bytes))
	setBytes(bytes, arg.Bytes)
	for _, p := range arg.Pointers {
		address := pointerTo(m.buffers[p.Buffer], ir.SpaceGlobal)
		address.bits += uint64(p.Offset)
		address.tag = tagHost
		encodeCell(bytes[p.At:p.At+8], address)
	}
	return bytes
}

// passArg gives the running work-item the value of one kernel parameter.
func (m *machine) passArg(i int, param *ir.Value, promised *promise, value []cell) {
	arg, t := m.args[i], param.Type
	byValue := promised != nil && promised.byValue != nil
	if byValue {
		t = promised.byValue
	}
	switch {
	case arg.target != nil && t.Kind == ir.KindPointer && !byValue:
		value[0] = pointerTo(arg.target, t.Space)
	case arg.target != nil || len(arg.bytes) < t.StoreSize():
		unsupported("an argument that does not fit parameter %d, of type %s", i, t)
	case byValue:
		value[0] = m.copyByValue(arg.bytes, promised, param.Type.Space)
	default:
		m.decode(value, t, arg.bytes)
	}
	if promised != nil {
		m.checkValue(promised, value, param.Type)
		m.restrict(promised, value)
	}
}
