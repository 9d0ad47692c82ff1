package oracle_test

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

var numCalls = flag.Int("calls", 400, "how many random calls of OpenCL built-ins to compare with a CPU runtime")

// A clType is a scalar type of OpenCL C, with its code in mangled names.
type clType struct {
	name, code string
	*ir.Type
}

var clTypes = []clType{
	{"char", "c", ir.I8}, {"uchar", "h", ir.I8}, {"short", "s", ir.I16}, {"ushort", "t", ir.I16},
	{"int", "i", ir.I32}, {"uint", "j", ir.I32}, {"long", "l", ir.I64}, {"ulong", "m", ir.I64},
	{"float", "f", ir.Float}, {"double", "d", ir.Double},
}

func (s *sheet) addBuiltin() {
	call := func(result *ir.Type, name, codes string, params ...*ir.Type) {
		s.add(result, s.call(result, ir.SPIRFunc, ops.Mangle(name, codes), s.constant, params...))
	}
	closed := func(t clType, arity int, names string) {
		call(t.Type, s.pick(names), strings.Repeat(t.code, arity), []*ir.Type{t.Type, t.Type, t.Type}[:arity]...)
	}
	n, f, from := clTypes[s.IntN(8)], clTypes[8+s.IntN(2)], clTypes[s.IntN(10)]
	switch s.IntN(12) {
	case 0:
		closed(n, 1, "abs clz popcount")
	case 1, 2:
		closed(n, 2, "min max abs_diff add_sat sub_sat hadd rhadd mul_hi rotate")
	case 3:
		closed(n, 3, "clamp mad_hi bitselect select")
		closed(clTypes[s.IntN(6)], 3, "mad_sat") // on some longs, Intel's runtime wraps
	case 4:
		closed(clTypes[4+s.IntN(2)], 3, "mad24")
	case 5:
		closed(f, 1, "fabs floor ceil trunc round rint sign")
	case 6:
		closed(f, 2, "fmin fmax copysign fmod min max step")
		call(f.Type, "ldexp", f.code+"i", f.Type, ir.I32)
		closed(f, 3, "fma mad clamp")
	case 7:
		call(n.Type, "convert_"+n.name+"_sat", from.code, from.Type)
	case 8:
		call(n.Type, "convert_"+n.name+s.pick("_rte _rtp _rtn _sat_rte _sat_rtp"), f.code, f.Type)
	case 9:
		call(f.Type, "convert_"+f.name+s.pick("_rte _rtz _rtp _rtn"), from.code, from.Type)
	case 10:
		call(ir.I32, s.pick("isnan isinf isfinite isnormal signbit"), f.code, f.Type)
		call(ir.I32, s.pick("isequal isnotequal isless isgreaterequal isordered"), f.code+f.code, f.Type, f.Type)
	default:
		ints, floats := ir.Vector(4, ir.I32), ir.Vector(4, ir.Float)
		call(ints, "select", "Dv4_iS_S_", ints, ints, ints)
		call(ints, "shuffle", "Dv4_iDv4_j", ints, ints)
		call(ints, "shuffle2", "Dv4_iS_Dv4_j", ints, ints, ints)
		call(ints, "isless", "Dv4_fS_", floats, floats)
		call(ir.I32, s.pick("any all"), "Dv4_i", ints)
	}
}

func TestBuiltinsAgreeWithACPURuntime(t *testing.T) {
	tooltest.UseOpenCL(t, "intel")
	tester := testers.Open(t, difftest.Options{Device: "opencl:cpu"})
	s := newSheet()
	for len(s.expressions) < *numCalls {
		s.addBuiltin()
	}
	c := s.launch(t, s.source())
	want := run(t, c).Buffers[0]
	program := must.Get(tester.Program(t.Context(), c))(t)
	results, err := tester.Device.Run(t.Context(), program, []kernel.Launch{c.Launch})
	if err != nil || len(results[0].Buffers) == 0 {
		t.Fatalf("%v %+v", err, results)
	}
	s.compare(t, want, oracle.Buffer{Data: results[0].Buffers[0], State: slices.Repeat([]oracle.ByteState{oracle.Defined}, len(want.Data))})
}
