package oracle

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/igcfuzz/igcfuzz/ir"
)

// An inputSource makes up a kernel's inputs during a trial run, as the kernel first reads them and
// to suit the type that it reads them as.
type inputSource struct {
	random     *rand.Rand
	seen       map[uint64]bool
	data       intRange // for what buffers hold
	maxBytes   int      // of one buffer
	cost       int      // of the run, in steps
	pastLimit  bool     // a buffer was to grow beyond maxMemory
	equalRaces bool     // the user chose the launch's size; see storesAgain

	oddArgs, oddData oddValue // may be nil

	buffers []*input       // by index in the launch; nil for one of fixed size and contents
	locals  map[int]*input // by argument index
}

// An oddValue returns the bits that a scalar is to hold in place of an ordinary value, if it is to.
type oddValue func(scalar *ir.Type) (bits uint64, ok bool)

// An input is a buffer or a local-memory argument that grows to hold whatever the kernel touches.
type input struct {
	start []byte // what it held before the run
	given int    // how much of that was settled beforehand
}

// An intRange is the integers from least to most. The zero value is all of them.
type intRange struct{ least, most uint64 }

// maxLocalBytes is the local memory that every OpenCL device has.
const maxLocalBytes = 32 << 10

func (s *inputSource) attach(m *machine) {
	for i, in := range s.buffers {
		m.buffers[i].input = in
	}
	for i, in := range s.locals {
		m.args[i].target.input = in
	}
}

// stretch makes o hold size bytes at offset, if it is free to grow that far.
func (m *machine) stretch(o *object, offset uint64, size int) bool {
	if o.input == nil {
		return false
	}
	limit := m.inputs.maxBytes
	if !o.isBuffer {
		limit = maxLocalBytes
	}
	if offset > uint64(limit) || size > limit-int(offset) {
		m.inputs.pastLimit = limit == maxMemory && int64(offset) >= 0
		return false
	}
	old, extra := len(o.bytes), int(offset)+size-len(o.bytes)
	m.extend(o, extra)
	o.input.start = append(o.input.start, make([]byte, extra)...)
	if !o.isBuffer {
		setUndef(o.bytes[old:])
	}
	return true
}

// supply draws the bytes of a read that nothing has read or written before. t may be nil.
func (s *inputSource) supply(at span, t *ir.Type) {
	isFresh := func(use byteUse) bool { return use.read == 0 && use.wrote == 0 }
	if !at.isBuffer || at.end <= at.input.given || !slices.ContainsFunc(at.uses[at.start:at.end], isFresh) {
		return
	}
	drawn := make([]byte, at.end-at.start)
	if t == nil {
		s.drawUntyped(drawn)
	} else {
		s.draw(drawn, t, s.data, s.oddData)
	}
	for i := max(at.start, at.input.given); i < at.end; i++ {
		if isFresh(at.uses[i]) {
			at.input.start[i] = drawn[i-at.start]
			at.bytes[i] = memByte{data: drawn[i-at.start]}
		}
	}
}

// drawUntyped draws what memcpy reads. Unless they must be small, the words are ordinary floats,
// which serve as integers and, in pairs, as doubles too.
func (s *inputSource) drawUntyped(bytes []byte) {
	for ; len(bytes) > 0; bytes = bytes[min(4, len(bytes)):] {
		word := s.drawInt(32, s.data)
		if s.data == (intRange{}) {
			word = word&0x81ff_ffff | 0x4000_0000
		}
		if s.oddData != nil {
			if bits, ok := s.oddData([]*ir.Type{ir.I32, ir.Float}[s.random.IntN(2)]); ok {
				word = bits
			}
		}
		putScalar(bytes[:min(4, len(bytes))], word)
	}
}

// draw fills in the integers and floats of a t.
func (s *inputSource) draw(bytes []byte, t *ir.Type, ints intRange, odd oddValue) {
	eachField(t, 0, func(scalar *ir.Type, offset int) {
		field := bytes[offset:][:scalar.StoreSize()]
		if odd != nil && scalar.Kind != ir.KindPointer {
			if bits, ok := odd(scalar); ok {
				putScalar(field, bits)
				return
			}
		}
		switch scalar.Kind {
		case ir.KindInt:
			putScalar(field, s.drawInt(scalar.Bits, ints))
		case ir.KindFloat:
			putScalar(field, s.drawFloat(scalar.Bits))
		}
	})
}

// distinct prefers a value not drawn before, so that a kernel that mixes two inputs up shows it.
func (s *inputSource) distinct(draw func() uint64) uint64 {
	x := draw()
	for tries := 0; tries < 8 && s.seen[x]; tries++ {
		x = draw()
	}
	s.seen[x] = true
	return x
}

func (s *inputSource) drawInt(width int, r intRange) uint64 {
	switch {
	case width == 1:
		return s.random.Uint64N(2)
	case r == intRange{}:
		return s.distinct(func() uint64 { return max(s.random.Uint64()&mask(width), 1) })
	case r.most < 4:
		return r.least + s.random.Uint64N(r.most-r.least+1)
	default:
		most := min(r.most, mask(width-1))
		least := min(r.least, most)
		return s.distinct(func() uint64 { return least + s.random.Uint64N(most-least+1) })
	}
}

// drawFloat returns a small multiple of a quarter. Sums and products of a few are exact, and so
// stay defined however a compiler contracts them.
func (s *inputSource) drawFloat(width int) uint64 {
	most := 255
	if width == 16 {
		most = 31
	}
	return s.distinct(func() uint64 {
		x := float64(1+s.random.IntN(most)) / 4
		if s.data == (intRange{}) {
			x = math.Copysign(x, s.random.Float64()-0.25)
		}
		return floatBits(x, width)
	})
}

// putScalar writes x in little-endian order, zero-extended.
func putScalar(bytes []byte, x uint64) {
	for i := range bytes {
		bytes[i] = byte(x)
		x >>= 8
	}
}

// eachField visits the scalars of a t that lies at the given offset.
func eachField(t *ir.Type, offset int, visit func(scalar *ir.Type, offset int)) {
	switch {
	case t.NumScalars() == 0 || t.Kind == ir.KindVector && widthOf(t)%8 != 0:
	case t.IsAggregate() || t.Kind == ir.KindVector:
		for i := range t.NumMembers() {
			eachField(t.Member(i), offset+memberOffset(t, i), visit)
		}
	default:
		visit(t, offset)
	}
}
