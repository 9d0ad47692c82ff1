package mathcheck

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/expect"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// This file tests functions of operands that are themselves intervals.

// spread returns what the oracle says of s if each float operand may be anything from its own value
// to that in ends: it is one or the other, by a condition that OpenCL leaves open.
func (s subject) spread(t *testing.T, ends subject) *oracle.Result {
	source, launch := s.source(), s.launch()
	for i, letter := range s.types[:1+len(s.operands)] {
		if floats, _, _ := s.typeOf('F'); i > 0 && letter == 'F' {
			source = strings.Replace(source, fmt.Sprintf("%%x%d = ", i), fmt.Sprintf("%%from%d = ", i), 1)
			source = strings.Replace(source, "%r = ", fmt.Sprintf(`%%q%d = getelementptr %s, ptr addrspace(1) %%p%[1]d, i64 %[3]d
				%%to%[1]d = load %[2]s, ptr addrspace(1) %%q%[1]d
				%%one%[1]d = fdiv float 3.0, 3.0
				%%open%[1]d = fcmp olt float %%one%[1]d, 1.0
				%%x%[1]d = select i1 %%open%[1]d, %[2]s %%from%[1]d, %[2]s %%to%[1]d
				%%r = `, i, floats, s.calls()), 1)
			launch.Buffers[i].Data = append(launch.Buffers[i].Data, ends.launch().Buffers[i].Data...)
		}
	}
	return runOracle(t, parse(t, source, kernel.Build{}), launch)
}

// moved returns s with each float operand changed.
func (s subject) moved(change func(param, i int, x float64) float64) subject {
	s.operands = slices.Clone(s.operands)
	for param := range s.operands {
		s.operands[param] = slices.Clone(s.operands[param])
		for i, x := range s.operands[param] {
			if s.types[1+param] == 'F' && !math.IsNaN(x) {
				s.operands[param][i] = change(param, i, x)
			}
		}
	}
	return s
}

func TestBoundsOverARangeHoldThoseOfItsMembers(t *testing.T) {
	r, compared := rand.New(rand.NewPCG(1, 2)), 0
	for _, width := range allWidths {
		for _, s := range subjects(width, 64) {
			if width == 64 && *numInputs == 0 && len(s.operands) > 1 { // the slowest
				continue
			}
			ends := s.moved(func(_, _ int, x float64) float64 {
				switch r.IntN(4) {
				case 0:
					return x
				case 1:
					return nearest(x+math.Ldexp(r.NormFloat64(), -r.IntN(6)), width)
				default:
					return stepped(x, r.Int64N(41)-20, width)
				}
			})
			want := s.spread(t, ends)
			members := s.moved(func(param, i int, x float64) float64 {
				end := ends.operands[param][i]
				inside := []float64{x + (end-x)*r.Float64(), math.Round(x+end) / 2, nearest(math.Round((x+end)/math.Pi)*math.Pi/2, width), end}
				if y := nearest(inside[r.IntN(len(inside))], width); y > min(x, end) && y < max(x, end) {
					return y
				}
				return end
			})
			compared += want.JudgedBytes()
			if err := s.covers(want, members.expected(t, kernel.Build{}), ends, members); err != nil {
				t.Error(err)
			}
		}
	}
	t.Logf("%d bytes compared", compared)
	if compared < 100_000 && *only == "" {
		t.Error("too few have bounds")
	}
}

// covers checks the first and last result of a call over ranges against those of a call on members of them.
func (s subject) covers(want, got *oracle.Result, ends, members subject) error {
	for i, letter := range s.types {
		if i > 0 && letter != 'P' && letter != 'N' {
			continue
		}
		for _, field := range want.Buffers[i].Expected().WrongBytes(got.Buffers[i].Output()) {
			// The oracle may allow a member a little more than it must; see judge.
			held, scalar := got.Buffers[i].Expected().FieldAt(field.Offset), field.Offset/len(field.Want)
			if held.Kind == expect.Interval && field.Kind == expect.Interval && nearlyCovers(field.Bounds, held.Bounds, s.width) {
				continue
			}
			return fmt.Errorf("%s from %v to %v is %v or %#x, but at %v it is %v or %#x", s, s.operandsOf(scalar), ends.operandsOf(scalar),
				field.Bounds, field.Want, members.operandsOf(scalar), held.Bounds, held.Want)
		}
	}
	return nil
}

func nearlyCovers(outer, inner expect.Bounds, width int) bool {
	outer.Lo, outer.Hi = stepped(outer.Lo, -1, width), stepped(outer.Hi, 1, width)
	return outer.Contains(inner.Lo) && outer.Contains(inner.Hi) && (outer.NaN || !inner.NaN)
}

// steps are the lines of a random expression. T is its type, and X, Y and Z are earlier values.
var steps = []string{
	"fadd T X, Y", "fsub T X, Y", "fmul T X, Y", "fadd T X, Y", "fmul T X, Y", "fdiv T X, Y", "fdiv arcp T X, Y", "fneg T X",
	"call T @llvm.fmuladd.W(T X, T Y, T Z)", "call T @llvm.fma.W(T X, T Y, T Z)",
	"call T @llvm.fabs.W(T X)\nR = call T @llvm.sqrt.W(T V)",
	"call T @llvm.cos.W(T X)", "call T @llvm.exp.W(T X)", "call T @llvm.log.W(T X)",
	"call T @llvm.fabs.W(T X)", "call T @llvm.rint.W(T X)", "call T @llvm.maxnum.W(T X, T Y)", "call T @llvm.pow.W(T X, T Y)",
	"fcmp olt T X, Y\nR = select i1 V, T X, T Z", "fptrunc T X to half\nR = fpext half V to T", "fptosi T X to i32\nR = sitofp i32 V to T",
}

// expressions returns a kernel whose work-items each store some random expressions of four inputs.
func expressions(t *testing.T, build kernel.Build, width, count int, r *rand.Rand) *kernel.Case {
	const items, inputs = 64, 4
	name, _, size := subject{width: width, lanes: 1}.typeOf('F')
	body := "%g = call spir_func i64 @_Z13get_global_idj(i32 0)\n"
	for i := range inputs {
		body += fmt.Sprintf("%%p%d = getelementptr [%d x T], ptr addrspace(1) %%in, i64 %%g, i64 %[1]d\n%%x%[1]d = load T, ptr addrspace(1) %%p%[1]d\n", i, inputs)
	}
	for e := range count {
		values, hasRoot := []string{"%x0", "%x1", "%x2", "%x3"}, false
		for n := range 2 + r.IntN(5) {
			step, result := steps[r.IntN(len(steps))], fmt.Sprintf("%%v%d.%d", e, n)
			if width == 16 && strings.Contains(step, "half") {
				step = "fmul T X, Y"
			}
			// IGC turns sqrt(x)*sqrt(x) into x without fast math, also in its own log. So x is never negative either.
			if hasRoot = hasRoot || strings.Contains(step, "sqrt"); hasRoot && step == "fmul T X, Y" {
				step = "fmul T X, %x0"
			}
			first := "R = "
			if strings.Contains(step, "\n") {
				first = "V = "
			}
			body += strings.NewReplacer("R", result, "V", result+".0", "X", values[max(len(values)-1-r.IntN(4)/3, 0)],
				"Y", values[r.IntN(len(values))], "Z", values[r.IntN(len(values))]).Replace(first+step) + "\n"
			values = append(values, result)
		}
		body += fmt.Sprintf("%%o%d = getelementptr [%d x T], ptr addrspace(1) %%out, i64 %%g, i64 %[1]d\nstore T %[3]s, ptr addrspace(1) %%o%[1]d\n", e, count, values[len(values)-1])
	}
	source := "declare T @llvm.fmuladd.W(T, T, T)\ndeclare T @llvm.fma.W(T, T, T)\ndeclare T @llvm.maxnum.W(T, T)\ndeclare T @llvm.pow.W(T, T)\n"
	for f := range strings.FieldsSeq("sqrt cos exp log fabs rint") {
		source += "declare T @llvm." + f + ".W(T)\n"
	}
	source += "define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {\n" + body + "ret void\n}\n"
	c := parse(t, strings.NewReplacer("T", name, "W", fmt.Sprint("f", width)).Replace(source), build)
	var in []byte
	for range items * inputs {
		in = append(in, encode(math.Ldexp(2*r.Float64()-0.5, r.IntN(5)-2), width)...)
	}
	c.Launch = kernel.Launch{
		Kernel: "k", Dims: 1, Global: [3]int{items, 1, 1}, Local: [3]int{16, 1, 1}, Args: []kernel.Arg{{Buffer: 0}, {Buffer: 1}},
		Buffers: []kernel.Buffer{{Name: "out", Data: slices.Repeat([]byte{0xf5}, items*count*size)}, {Name: "in", Data: in}},
	}
	return c
}

func TestDevicesKeepWithinTheBoundsOfExpressions(t *testing.T) {
	const count = 32
	eachSetup(t, func(t *testing.T, setup setup, tester *difftest.Tester) {
		r, judged, written := rand.New(rand.NewPCG(3, 4)), 0, 0
		for _, width := range setup.widths {
			for range 1 + *numInputs/200 {
				c := expressions(t, setup.build, width, count, r)
				want := runOracle(t, c, c.Launch)
				judged, written = judged+want.JudgedBytes(), written+len(c.Buffers[0].Data)
				if side := difftest.Compare(&c.Launch, want, run(t, tester, c, c.Launch)[0]); side.Outcome != finding.OK {
					t.Errorf("%s %s: %d wrong, such as %+v in\n%s", side.Outcome, side.Message, side.WrongFields, side.Diffs[:min(len(side.Diffs), 4)], c.Marshal())
				}
			}
		}
		t.Logf("%d of %d bytes judged", judged, written)
		if judged < written*3/4 && setup.build != relaxed {
			t.Error("too few have bounds")
		}
	})
}
