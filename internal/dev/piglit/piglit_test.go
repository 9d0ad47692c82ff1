package piglit

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/expect"
	"github.com/igcfuzz/igcfuzz/internal/inorder"
	"github.com/igcfuzz/igcfuzz/internal/input/casefile"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

var (
	every = flag.Int("every", 40, "run one in this many of piglit's programs")
	only  = flag.String("only", "", "run the programs whose path matches this")
)

func programs(t *testing.T) (chosen []Program) {
	all, err := Programs()
	if err != nil || len(all) < 400 {
		t.Fatalf("%d programs: %v", len(all), err)
	}
	for i, p := range all {
		if *only == "" && i%*every == 0 || *only != "" && regexp.MustCompile(*only).MatchString(p.Path) {
			chosen = append(chosen, p)
		}
	}
	return chosen
}

// A tally is what became of some programs' tests.
type tally struct {
	programs, wholePrograms, tests, judged, numbers int
	silent, failing, disputed                       []string
}

func TestVerdicts(t *testing.T) {
	for _, target := range []string{"bmg", "tgllp"} {
		t.Run(target, func(t *testing.T) {
			tester := testers.Open(t, difftest.Options{Device: "emu:" + target})
			tester.Patient = true
			chosen := slices.DeleteFunc(programs(t), func(p Program) bool { return p.NeedsDouble() && !tester.Device.Info().Capabilities.Double })
			var all tally
			err := inorder.Map(t.Context(), chosen, func(ctx context.Context, p Program) tally { return run(ctx, tester, p) }, func(one tally) error {
				all = tally{
					all.programs + 1, all.wholePrograms + one.judged/one.tests, all.tests + one.tests, all.judged + one.judged, all.numbers + one.numbers,
					append(all.silent, one.silent...), append(all.failing, one.failing...), append(all.disputed, one.disputed...),
				}
				return nil
			})
			if err != nil {
				t.Fatal(err)
			}
			t.Logf("a verdict on %d of %d tests, and on all the tests of %d of %d programs; %d expected numbers compared",
				all.judged, all.tests, all.wholePrograms, all.programs, all.numbers)
			t.Logf("no verdict:\n%s\nfailing verdicts:\n%s", strings.Join(all.silent, "\n"), strings.Join(all.failing, "\n"))
			if all.judged*100 < 92*all.tests {
				t.Error("under 92% of the tests got a verdict")
			}
			for _, text := range all.disputed {
				if !slices.ContainsFunc(piglitsMistakes, func(m mistake) bool { return regexp.MustCompile(m.test).MatchString(text) }) {
					t.Error("the oracle does not hold piglit's value: " + text)
				}
			}
		})
	}
}

// A mistake is a test whose expected value the specification does not allow.
type mistake struct{ test, why string }

var piglitsMistakes = []mistake{
	{`fmod float\d+: .* expects 00 00 c0 7f, and the oracle 00 00 40 40`, "fmod(3, inf) is 3, not a NaN: C99 F.9.7.1"},
	{`pow float\d+: .* expects 00 00 80 7f, and the oracle 00 00 00 00`, "pow(2147483647, -inf) is 0, not inf: C99 F.9.4.4"},
	{`tgamma float\d+: .* expects 00 00 c0 7f, and the oracle 00 00 80 7f`, "tgamma(0) is inf, not a NaN: C99 F.9.5.4"},
	{`lgamma_r_\w+ float\d+: .* expects ff ff ff ff, and the oracle 01 00 00 00`, "gamma(1.5) is 0.886, so its sign is 1"},
	{`fdiv 4.0, y: .* expects [ 01]* (c0|f8) 7f, and the oracle [ 0]* (80|f0) 7f`, "4 / 0 is inf, not a NaN: IEEE 754 7.3"},
}

func open(ctx context.Context, p Program, target string) (*casefile.File, error) {
	file, err := casefile.Open(ctx, p.Source, nil, casefile.Options{
		Build: kernel.Build{Options: p.Options()}, FrontEnd: casefile.FrontEnd{Target: target},
	})
	if err == nil && file.Opaque != nil {
		err = file.Opaque.Why
	}
	return file, err
}

func run(ctx context.Context, tester *difftest.Tester, p Program) (sum tally) {
	sum.tests = len(p.Tests)
	note := func(list *[]string, test string, what any) {
		*list = append(*list, fmt.Sprintf("%s, %s: %.300v", filepath.Base(p.Path), test, fmt.Sprint(what)))
	}
	file, err := open(ctx, p, tester.Device.Info().Target)
	if err != nil {
		note(&sum.silent, fmt.Sprint(len(p.Tests), " tests"), err)
		return sum
	}
	var inputs []difftest.Input
	var names []string
	var expected []map[int]Arg
	for _, test := range p.Tests {
		c, outputs, err := test.Launch(file.Case)
		if err != nil {
			note(&sum.silent, test.Settings["name"], err)
			continue
		}
		inputs, names, expected = append(inputs, difftest.Input{Case: c}), append(names, test.Settings["name"]), append(expected, outputs)
	}
	if inputs == nil {
		return sum
	}
	checked, err := tester.CheckInputs(ctx, inputs, file.SPIRV)
	if err != nil {
		note(&sum.silent, fmt.Sprint(len(p.Tests), " tests"), err)
	}
	for i, c := range checked {
		if c.Verdict == finding.Inconclusive {
			note(&sum.silent, names[i], c.Reason)
		} else if sum.judged++; c.Verdict.Fails() {
			note(&sum.failing, names[i], fmt.Sprintf("%+v", c.FailingSide()))
		}
		for buffer, want := range expected[i] {
			if c.Want == nil {
				break
			}
			compared, err := holds(&c.Want.Buffers[buffer], want)
			if sum.numbers += compared; err != nil {
				note(&sum.disputed, names[i], err)
			}
		}
	}
	return sum
}

// holds checks that each number which piglit expects, give or take its tolerance, is one that the oracle allows.
func holds(got *oracle.Buffer, want Arg) (compared int, err error) {
	size, allowed := want.Scalar.Size(), got.Expected()
	for _, at := range want.Offsets {
		if at+size > len(got.Data) {
			return compared, errors.New("it expects more than the buffer holds")
		}
		field, number := allowed.FieldAt(at), want.Data[at:at+size]
		if field.Kind == expect.Unspecified {
			continue
		}
		compared++
		data := bytes.Clone(allowed.Data)
		copy(data[at:], number)
		for range allowed.WrongBytes(expect.Output{Data: data}) {
			if !near(field, allowed.Data[at:at+size], number, want) {
				return compared, fmt.Errorf("at byte %d it expects % x, and the oracle % x (%+v)", at, number, allowed.Data[at:at+size], field.Bounds)
			}
		}
	}
	return compared, nil
}

func near(field expect.Field, exact, number []byte, want Arg) bool {
	if want.Scalar.Kind == ir.KindInt {
		return want.Tolerance > 0 && math.Abs(float64(int8(exact[0]-number[0]))) <= want.Tolerance && bytes.Equal(exact[1:], number[1:])
	}
	x, y := expect.Float(number), expect.Float(exact)
	if field.Kind == expect.Interval && field.Bounds.HasNumbers() {
		y = min(max(x, field.Bounds.Lo), field.Bounds.Hi)
	}
	tolerance := want.Tolerance
	if want.InULP {
		_, exponent := math.Frexp(x)
		tolerance *= math.Ldexp(1, exponent-map[int]int{16: 11, 32: 24, 64: 53}[want.Scalar.Bits])
	}
	// piglit takes the two zeros for one, and all NaNs.
	return x == y || math.IsNaN(x) && math.IsNaN(y) && field.Kind != expect.Interval || math.Abs(x-y) <= tolerance
}

func TestAWrongExpectationIsSeen(t *testing.T) {
	c := testers.Parse(t, "define spir_kernel void @k(ptr addrspace(1) %p) {\n  store float 1.0, ptr addrspace(1) %p\n  ret void\n}")
	result, err := oracle.Run(c, oracle.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for text, right := range map[string]bool{"1": true, "1.0000002": false, "1.0000002 tolerance 2 ulp": true, "1.1 tolerance 0.01": false} {
		want, err := ParseArg("0 buffer float[1] " + text)
		if _, wrong := holds(&result.Buffers[0], want); err != nil || (wrong == nil) != right {
			t.Errorf("%s: %v, %v", text, err, wrong)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("[config]\ndimensions: 1\n[test]\narg_in: 0 buffer int3[2] repeat 1 \\\n 2 # c\narg_out: 1 half 0x1p-2 tolerance 2 ulp\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, test := range Parse("x.program_test", text).Tests {
			for _, line := range slices.Concat(test.In, test.Out) {
				if arg, err := ParseArg(line); err == nil && arg.Offsets[len(arg.Offsets)-1] >= len(arg.Data) {
					t.Errorf("%q has a number outside its data", line)
				}
			}
		}
	})
}
