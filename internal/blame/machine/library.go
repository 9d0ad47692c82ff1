package machine

import (
	"math"
	"math/big"
	"regexp"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/blame/ieee"
	"github.com/igcfuzz/igcfuzz/ir"
)

// The exact functions of OpenCL's library, which are calls only until IGC links in their bodies.

func defineLibrary() {
	defineLibraryIntegers()
	defineLibraryFloats()
	defineConversions()
	defineRelational()
	defineReductions()
	define(2, func(it *item, call *ir.Value, out []byte) { it.vectorAccess(call, call.Type, call.Args, out, false) }, "vload")
	define(3, func(it *item, call *ir.Value, _ []byte) {
		it.vectorAccess(call, call.Args[0].Type, call.Args[1:], it.value(call.Args[0]), true)
	}, "vstore")
	define(2, func(it *item, call *ir.Value, out []byte) {
		n, selector := uint64(lanes(call.Args[0].Type)), call.Args[len(call.Args)-1]
		for lane := range lanes(call.Type) {
			i := it.lane(selector, lane) % (n * uint64(len(call.Args)-1))
			setLane(out, call.Type, lane, it.lane(call.Args[i/n], int(i%n)))
		}
	}, "shuffle", "shuffle2")
	define(3, func(it *item, call *ir.Value, out []byte) {
		for lane := range lanes(call.Type) {
			by := it.lane(call.Args[2], lane)
			if call.Type.Kind == ir.KindVector {
				by >>= width(call.Type) - 1
			}
			setLane(out, call.Type, lane, it.lane(call.Args[bit(by != 0)], lane))
		}
	}, "select")
	for name, decides := range map[string]uint64{"__spirv_Any": 1, "__spirv_All": 0} {
		query(1, func(it *item, call *ir.Value) uint64 {
			for lane := range lanes(call.Args[0].Type) {
				if bit(it.lane(call.Args[0], lane) != 0) == decides {
					return decides
				}
			}
			return 1 - decides
		}, name)
	}
	query(1, func(it *item, call *ir.Value) uint64 {
		address := it.lane(call.Args[0], 0)
		if address>>tagShift != map[int]uint64{ir.SpacePrivate: privateTag, ir.SpaceLocal: localTag}[call.Type.Space] {
			return 0
		}
		return address & mask(tagShift)
	}, own+"to_local", own+"to_private", own+"to_global", "to_local", "to_private", "to_global", "__spirv_GenericCastToPtrExplicit")
}

// defineDotProducts defines IGC's sums of four products of bytes. The end of a name has each factor's sign.
func defineDotProducts() {
	for _, signs := range []string{"ss", "su", "us", "uu"} {
		query(3, func(it *item, call *ir.Value) uint64 {
			if len(call.Args) > 3 && it.lane(call.Args[3], 0) != 0 {
				it.unsupported("a saturating %s", call.Callee.Name)
			}
			sum := it.lane(call.Args[0], 0)
			for at := 0; at < 32; at += 8 {
				product := uint64(1)
				for i, sign := range signs {
					factor := it.lane(call.Args[1+i], 0) >> at & mask(8)
					if sign == 's' {
						factor = uint64(signed(factor, 8))
					}
					product *= factor
				}
				sum += product
			}
			return sum
		}, own+"dp4a."+signs, own+"dp4a_"+signs)
	}
}

func defineLibraryIntegers() {
	// exact makes a function of numbers that do not wrap.
	exact := func(args int, f func(o operands, x, y, z *big.Int) *big.Int, names ...string) {
		integer(args, func(o operands) uint64 {
			number := func(x uint64) *big.Int { return exactly(ir.OpAdd, x, 0, o.bits, o.signed) }
			return low(f(o, number(o.x), number(o.y), number(o.z)))
		}, names...)
	}
	exact(2, func(_ operands, x, y, _ *big.Int) *big.Int { return x.Abs(x.Sub(x, y)) }, "abs_diff")
	exact(2, func(_ operands, x, y, _ *big.Int) *big.Int { return x.Rsh(x.Add(x, y), 1) }, "hadd")
	exact(2, func(_ operands, x, y, _ *big.Int) *big.Int { return x.Rsh(x.Add(x, y.Add(y, power(0))), 1) }, "rhadd")
	exact(3, func(o operands, x, y, z *big.Int) *big.Int { return x.Add(x.Rsh(x.Mul(x, y), uint(o.bits)), z) }, "mad_hi")
	exact(3, func(o operands, x, y, z *big.Int) *big.Int { return saturate(x.Add(x.Mul(x, y), z), o.bits, o.signed) }, "mad_sat")
	integer(2, func(o operands) uint64 { return o.x * o.y }, "mul24")
	integer(3, func(o operands) uint64 { return o.x*o.y + o.z }, "mad24")
	integer(3, func(o operands) uint64 { return o.least(o.x+o.y-o.least(o.x, o.y), o.z) }, "clamp")
	integer(2, func(o operands) uint64 { return o.x<<o.bits | o.y }, "upsample")
	integer(3, func(o operands) uint64 { return o.x&^o.z | o.y&o.z }, "bitselect")
}

func saturate(x *big.Int, bits int, isSigned bool) *big.Int {
	lowest, highest := new(big.Int), power(bits-int(bit(isSigned)))
	if isSigned {
		lowest.Neg(highest)
	}
	if x.Cmp(lowest) < 0 {
		return lowest
	} else if x.Cmp(highest) >= 0 {
		return highest.Sub(highest, power(0))
	}
	return x
}

func defineLibraryFloats() {
	least, most := preferNumber(math.Min), preferNumber(math.Max)
	binaryFunction(least, "float_min", own+"fmin", own+"dmin", own+"HMIN")
	binaryFunction(most, "float_max", own+"fmax", own+"dmax", own+"HMAX")
	floatFunction(3, func(x, low, high float64) float64 { return least(most(x, low), high) }, "float_clamp", "fclamp")
	binaryFunction(math.Mod, "fmod")
	binaryFunction(math.Remainder, "remainder")
	binaryFunction(func(edge, x float64) float64 { return float64(bit(!(x < edge))) }, "step")
	binaryFunction(func(x, y float64) float64 {
		if x <= y {
			return 0
		}
		return x - y
	}, "fdim")
	for name, choose := range map[string]func(x, y float64) float64{"minmag": least, "maxmag": most} {
		binaryFunction(func(x, y float64) float64 {
			if math.Abs(x) == math.Abs(y) {
				return choose(x, y)
			} else if choose(math.Abs(x), math.Abs(y)) == math.Abs(x) {
				return x
			}
			return y
		}, name)
	}
	unary(func(x float64) float64 {
		if math.IsNaN(x) {
			return 0
		}
		return math.Copysign(float64(bit(x != 0)), x)
	}, "sign")
	lanewise(1, func(o operands, _ int) uint64 { return uint64(math.Ilogb(ieee.Value(o.x, o.bits))) }, "ilogb")
	integer(2, func(o operands) uint64 {
		switch x, y, _ := o.floats(); {
		case math.IsNaN(x):
			return o.x
		case math.IsNaN(y) || x == y:
			return o.y
		case x == 0:
			return o.y&^mask(o.bits-1) | 1
		case x < y == (x > 0):
			return o.x + 1
		}
		return o.x - 1
	}, "nextafter")
}

var (
	roundingSuffix = regexp.MustCompile(`(?i)[._]rt([ezpn])(?:$|[._A-Z]|[a-z]$)`)
	// roundings are in the order of SPIR-V's modes.
	roundings = []struct {
		mode    big.RoundingMode
		toWhole func(float64) float64
	}{{big.ToNearestEven, math.RoundToEven}, {big.ToZero, math.Trunc}, {big.ToPositiveInf, math.Ceil}, {big.ToNegativeInf, math.Floor}}
)

// roundingIn returns the mode that a function's name spells.
func roundingIn(name string, otherwise int) int {
	if m := roundingSuffix.FindStringSubmatch(name); m != nil {
		return strings.Index("ezpn", strings.ToLower(m[1]))
	}
	return otherwise
}

// A number is of a kind that a letter names, as in SPIR-V's conversions: F, S or U.
func (it *item) convert(call *ir.Value, out []byte, from, to byte) {
	name, fromBits, toBits := call.Callee.Name, width(call.Args[0].Type), width(call.Type)
	rounding := roundings[roundingIn(name, int(bit(to != 'F')))]
	format := ieee.Format{Bits: toBits, Rounding: rounding.mode}
	for lane := range lanes(call.Type) {
		x := it.lane(call.Args[0], lane)
		switch n := exactly(ir.OpAdd, x, 0, fromBits, from == 'S'); {
		case from == 'F' && to == 'F':
			x = format.FromFloat(ieee.Value(x, fromBits))
		case from == 'F':
			x = ieee.ToInteger(rounding.toWhole(ieee.Value(x, fromBits)), toBits, to == 'S')
		case to == 'F':
			x = format.FromInteger(low(n), from == 'S')
		case strings.Contains(strings.ToLower(name), "sat"):
			x = low(saturate(n, toBits, to == 'S'))
		default:
			x = low(n)
		}
		setLane(out, call.Type, lane, x)
	}
}

func kindOf(t *ir.Type, isSigned bool) byte {
	if t.Scalar().Kind == ir.KindFloat {
		return 'F'
	}
	return "US"[bit(isSigned)]
}

func defineConversions() {
	convert := func(from, to byte, names ...string) {
		define(1, func(it *item, call *ir.Value, out []byte) { it.convert(call, out, from, to) }, names...)
	}
	define(1, func(it *item, call *ir.Value, out []byte) {
		toSigned := !strings.Contains(call.Callee.Name, "convert_u") && !strings.Contains(call.Callee.Name, "fptoui")
		it.convert(call, out, kindOf(call.Args[0].Type, it.bindingOf(call.Callee).signed), kindOf(call.Type, toSigned))
	}, "convert", "fptoi.sat")
	for _, name := range strings.Fields("ConvertFToS ConvertFToU ConvertSToF ConvertUToF SatConvertSToU SatConvertUToS") {
		convert(name[len(name)-4], name[len(name)-1], "__spirv_"+name)
	}
	for _, kind := range "FSU" {
		convert(byte(kind), byte(kind), "__spirv_"+string(kind)+"Convert")
	}
	for _, mode := range []string{"_rte", "_rtz", "_rtp", "_rtn"} {
		convert('F', 'F', own+"ftoh"+mode, own+"dtoh"+mode, own+"dtof"+mode)
		convert('S', 'F', own+"itof"+mode, own+"itofp64"+mode)
		convert('U', 'F', own+"uitof"+mode, own+"uitofp64"+mode)
		convert('F', 'S', own+"ftoi."+mode[1:], own+"dtoi8"+mode, own+"dtoi16"+mode, own+"dtoi32"+mode, own+"dtoi64"+mode)
		convert('F', 'U', own+"ftoui."+mode[1:], own+"dtoui8"+mode, own+"dtoui16"+mode, own+"dtoui32"+mode, own+"dtoui64"+mode)
	}
}

// vectorAccess is vloadn, vstoren and their forms for halves. args are the index, the pointer and any rounding mode.
func (it *item) vectorAccess(call *ir.Value, t *ir.Type, args []*ir.Value, data []byte, store bool) {
	name, n, size := call.Callee.Name, lanes(t), width(t)/8
	halves, stride := strings.Contains(name, "_half"), n
	if halves {
		if size = 2; n == 3 && strings.Contains(name, "a_half") {
			stride = 4
		}
	}
	at := it.pointer(args[1]).plus(it.lane(args[0], 0) * uint64(stride*size))
	if !halves {
		it.move(call, at, data[:n*size], store)
		return
	}
	mode := roundingIn(name, 0)
	if store && len(args) > 2 {
		mode = it.number(args[2])
	}
	for lane := range n {
		half := qword(ieee.Format{Bits: 16, Rounding: roundings[mode].mode}.FromFloat(ieee.Value(getLane(data, t, lane), width(t))))
		if it.move(call, at.plus(uint64(2*lane)), half[:2], store); !store {
			setLane(data, t, lane, ieee.Format{Bits: width(t)}.FromFloat(ieee.Value(getLane(half, ir.I16, 0), 16)))
		}
	}
}
