package oracle_test

import (
	"encoding/binary"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/dev/builtins"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/dev/tooltest"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/expect"
	"github.com/igcfuzz/igcfuzz/internal/host/spirv"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
	"github.com/igcfuzz/igcfuzz/runner"
)

var everyType = flag.Bool("every-type", false, "hold atomics and sub-groups of every type to the CPU runtime, not just a few")

// spellings are those in which llvm-spirv can read a module back.
var spellings = []string{"SPV-IR", "CL2.0", "CL1.2"}

func readBack(t *testing.T, suite builtins.Suite, spelling string) *kernel.Case {
	t.Helper()
	text, err := spirv.ToLLVM(t.Context(), suite.SPIRV(t), "--spirv-target-env="+spelling)
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, string(text))
}

type parallelRule struct{ want, prints string }

var parallelRuleText = regexp.MustCompile(`// want: ?(.*)\n(?:// prints: (.*)\n)?K\((\w+)\)`)

// parallelSuite returns the kernels of testdata/parallel.cl, and what is expected of each.
func parallelSuite(t *testing.T) (suite builtins.Suite, rules []parallelRule) {
	source, err := os.ReadFile("testdata/parallel.cl")
	if err != nil {
		t.Fatal(err)
	}
	var in []byte
	for i := range uint32(16) {
		in = binary.LittleEndian.AppendUint32(in, i+1)
	}
	for _, match := range parallelRuleText.FindAllStringSubmatch(string(source), -1) {
		prints, _ := strconv.Unquote(match[2])
		rules = append(rules, parallelRule{match[1], prints})
		suite.Kernels = append(suite.Kernels, builtins.Kernel{Launch: kernel.Launch{
			Kernel: match[3], Dims: 1, Global: [3]int{16, 1, 1}, Local: [3]int{8, 1, 1},
			Args:    []kernel.Arg{{Buffer: 0}, {Buffer: 1}},
			Buffers: []kernel.Buffer{{Name: "out", Data: make([]byte, 64)}, {Name: "in", Data: in}},
		}})
	}
	suite.Name, suite.Kernels[0].Source = "parallel", string(source)
	return suite, rules
}

func showInts(b expect.Buffer) string {
	var words []string
	for at := 0; at < len(b.Data); at += 4 {
		f := b.FieldAt(at)
		word := map[expect.Kind]string{
			expect.Untouched: ".", expect.Unspecified: "?", expect.Interval: "~",
			expect.Exact: fmt.Sprint(int32(binary.LittleEndian.Uint32(b.Data[at:]))),
		}[f.Kind]
		if f.Kind == expect.OneOf {
			word = fmt.Sprintf("{%d..%d/%d}", f.Choices[0], slices.Max(f.Choices), len(f.Choices))
		}
		words = append(words, word)
	}
	return strings.TrimRight(strings.Join(words, " "), ". ")
}

func TestParallelRules(t *testing.T) {
	suite, rules := parallelSuite(t)
	for _, spelling := range spellings {
		c := readBack(t, suite, spelling)
		for i, rule := range rules {
			c.Launch = suite.Kernels[i].Launch
			if spelling == "CL1.2" && c.Kernel == "beyond_the_sub_group" {
				continue // its barrier comes back as a work-group's
			}
			result, err := oracle.Run(c, oracle.Options{MaxSteps: 100_000})
			switch {
			case err != nil && (rule.want == "" || !strings.HasPrefix(err.Error(), rule.want) || !strings.Contains(err.Error(), "` in @")):
				t.Errorf("%s in %s: got %v, want %s", c.Kernel, spelling, err, rule.want)
			case err != nil:
			case showInts(result.Buffers[0].Expected()) != rule.want || strings.Join(result.Printed.Items, "") != rule.prints:
				t.Errorf("%s in %s: got %s and %q, want %s and %q", c.Kernel, spelling, showInts(result.Buffers[0].Expected()), result.Printed.Items, rule.want, rule.prints)
			}
		}
	}
}

// holdToDevice runs the kernels that the oracle can judge, and returns the bytes that it judged and those written.
func holdToDevice(t *testing.T, device runner.Device, suite builtins.Suite) (judged, written int) {
	t.Helper()
	var cases []*kernel.Case
	for _, spelling := range spellings[:2] {
		cases = append(cases, readBack(t, suite, spelling))
	}
	launches := slices.DeleteFunc(suite.Launches(), func(l kernel.Launch) bool {
		cases[0].Launch = l
		_, err := oracle.Run(cases[0], oracle.Options{SubGroupSize: oracle.AnySubGroupSize, MaxSteps: 500_000})
		if err != nil && suite.Name != "parallel" && l.Kernel != "hand_over" { // which waits for a flag
			t.Errorf("%s: %v", l.Kernel, err)
		}
		return err != nil
	})
	results, err := device.Run(t.Context(), runner.Program{SPIRV: suite.SPIRV(t), Options: "-cl-std=CL3.0"}, launches)
	if err != nil {
		t.Fatal(err)
	}
	for i, got := range results {
		for _, c := range cases {
			c.Launch = launches[i]
			want, err := oracle.Run(c, oracle.Options{SubGroupSize: got.SubGroupSize})
			if err != nil {
				t.Errorf("%s: %v", c.Kernel, err)
				continue
			}
			if side := difftest.Compare(&c.Launch, want, got); side.Outcome != finding.OK {
				t.Errorf("%s: %+v", c.Kernel, side)
			}
			judged, written = judged+want.JudgedBytes(), written+want.Printed.DefinedBytes()
			for _, b := range want.Buffers {
				written += len(slices.DeleteFunc(slices.Clone(b.State), func(s oracle.ByteState) bool { return s == oracle.Untouched }))
			}
		}
	}
	return judged, written
}

func TestAtomicsAndSubGroupsAgreeWithIntelsCPURuntime(t *testing.T) {
	tooltest.UseOpenCL(t, "intel")
	device := testers.Open(t, difftest.Options{Device: "opencl:cpu"}).Device
	own, _ := parallelSuite(t)
	for _, suite := range append(builtins.Suites(), own) {
		quick := slices.Contains([]string{"atomic-int", "group-int", "group-float", "launch", "parallel"}, suite.Name)
		parallel := strings.HasPrefix(suite.Name, "atomic") || strings.HasPrefix(suite.Name, "group")
		// The runtime has no atomics on halves, and its vectorizer crashes on their sub-group functions.
		if quick || parallel && *everyType && !strings.HasSuffix(suite.Name, "half") {
			t.Run(suite.Name, func(t *testing.T) {
				judged, written := holdToDevice(t, device, suite)
				if t.Logf("%d of %d written bytes are judged", judged, written); judged*10 < written*9 || written == 0 {
					t.Error("that is too few")
				}
			})
		}
	}
}

func TestAKernelThatIsReadBackGetsSeveralGroupsInOneDimension(t *testing.T) {
	suite, _ := parallelSuite(t)
	cases, err := oracle.Explore(readBack(t, suite, "CL2.0"), oracle.Plan{Kernel: "ids"}, 1)
	if err != nil || cases[0].Dims != 1 || cases[0].WorkItems() <= cases[0].GroupSize() {
		t.Errorf("got %v in groups of %v, %v", cases[0].Global, cases[0].Local, err)
	}
}
