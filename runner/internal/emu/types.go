package emu

import (
	"encoding/binary"
	"math"
)

// A dataType is the type of an operand's elements.
type dataType struct {
	size   int // bytes
	signed bool
	float  *format // nil for integers
}

var dataTypes = map[string]dataType{
	"ub": {size: 1}, "b": {size: 1, signed: true},
	"uw": {size: 2}, "w": {size: 2, signed: true},
	"ud": {size: 4}, "d": {size: 4, signed: true},
	"uq": {size: 8}, "q": {size: 8, signed: true},
	"hf": {size: 2, float: half}, "f": {size: 4, float: single}, "df": {size: 8, float: double},
}

func (d dataType) bits() int { return 8 * d.size }

func (d dataType) ones() uint64 { return math.MaxUint64 >> (64 - d.bits()) }

// extend widens the low bits of v, which are a value of this type, to 64.
func (d dataType) extend(v uint64) uint64 {
	if !d.signed {
		return v & d.ones()
	}
	spare := uint(64 - d.bits())
	return uint64(int64(v<<spare) >> spare)
}

func (d dataType) extendAll(values []uint64) {
	ones, sign := d.ones(), uint64(0)
	if d.signed {
		sign = ones ^ ones>>1
	}
	for i, v := range values {
		values[i] = (v&ones ^ sign) - sign
	}
}

// isNegative reports whether the extended value v is below zero. A negated unsigned dword is.
func (d dataType) isNegative(v uint64) bool { return int64(v) < 0 && (d.signed || d.size < 8) }

// limits returns the range of an integer type.
func (d dataType) limits() (low int64, high uint64) {
	if d.signed {
		return -1 << (d.bits() - 1), d.ones() >> 1
	}
	return 0, d.ones()
}

// clamp saturates v, which is below zero if negative is set, to an integer type.
func (d dataType) clamp(v uint64, negative bool) uint64 {
	low, high := d.limits()
	if negative {
		return uint64(max(int64(v), low))
	}
	return min(v, high)
}

var le = binary.LittleEndian

func load(b []byte, size int) uint64 {
	switch size {
	case 1:
		return uint64(b[0])
	case 2:
		return uint64(le.Uint16(b))
	case 4:
		return uint64(le.Uint32(b))
	}
	return le.Uint64(b)
}

func store(b []byte, size int, v uint64) {
	switch size {
	case 1:
		b[0] = byte(v)
	case 2:
		le.PutUint16(b, uint16(v))
	case 4:
		le.PutUint32(b, uint32(v))
	default:
		le.PutUint64(b, v)
	}
}

// field returns bits high to low of v.
func field(v uint32, high, low int) int { return int(v >> low & (1<<(high-low+1) - 1)) }

func alignUp(n, unit int) int { return (n + unit - 1) / unit * unit }

// lowLanes returns a mask of the first n lanes.
func lowLanes(n int) uint32 { return uint32(uint64(1)<<n - 1) }
