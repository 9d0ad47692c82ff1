package machine

import (
	"encoding/binary"
	"slices"

	"github.com/igcfuzz/igcfuzz/internal/blame/dump"
	"github.com/igcfuzz/igcfuzz/internal/blame/ieee"
	"github.com/igcfuzz/igcfuzz/internal/printbuf"
	"github.com/igcfuzz/igcfuzz/ir"
)

// The tags of scalars and of vectors, by the bits of an integer, or those of a float negated.
var printTags = map[int][2]printbuf.Tag{
	8: {printbuf.Byte, printbuf.Bytes}, 16: {printbuf.Short, printbuf.Shorts}, 32: {printbuf.Int, printbuf.Ints}, 64: {printbuf.Long, printbuf.Longs},
	-32: {printbuf.Float, printbuf.Floats}, -64: {printbuf.Double, printbuf.Doubles},
}

// printf writes the record that IGC's code will write once the call is lowered.
func printf(it *item, call *ir.Value, out []byte) {
	le := binary.LittleEndian
	record := slices.Clone(it.value(call.Args[0]))
	for _, arg := range call.Args[1:] {
		t, data, key := arg.Type, it.value(arg), width(arg.Type)
		if t.Scalar().Kind == ir.KindFloat {
			if key = -key; key == -16 {
				key, data = -32, nil
				for lane := range lanes(t) {
					data = le.AppendUint32(data, uint32(ieee.Format{Bits: 32}.FromFloat(ieee.Value(it.lane(arg, lane), 16))))
				}
			}
		}
		tags, known := printTags[key]
		switch {
		case !known || t.IsAggregate():
			it.unsupported("printf of %s", t)
			return
		case t.Kind == ir.KindPointer:
			record = le.AppendUint32(record, uint32(printbuf.Pointer))
		case t.Kind == ir.KindVector:
			record = le.AppendUint32(le.AppendUint32(record, uint32(tags[1])), uint32(t.Len))
		default:
			record = le.AppendUint32(record, uint32(tags[0]))
		}
		size := max(key, -key) / 8
		record = slices.Concat(record, data[:size*lanes(t)], make([]byte, max(4-size, 0)*lanes(t)))
	}
	used := it.printBytes()
	it.exchange(it.constants, dump.PrintAddress+uint64(used), record, true)
	it.exchange(it.constants, dump.PrintAddress, le.AppendUint32(nil, uint32(used+len(record))), true)
	clear(out)
}

func (m *machine) printBytes() int {
	var header [4]byte
	m.exchange(m.constants, dump.PrintAddress, header[:], false)
	return int(binary.LittleEndian.Uint32(header[:]))
}

func (m *machine) printed() dump.Printed {
	return dump.ReadPrinted(func(address uint64) (b byte, ok bool) {
		var data [1]byte
		if ok = m.constants[address/pageSize] != nil; ok {
			m.exchange(m.constants, address, data[:], false)
		}
		return data[0], ok
	})
}
