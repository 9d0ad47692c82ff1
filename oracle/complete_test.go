package oracle_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testcases"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

type args = map[string]oracle.ArgText

func complete(t *testing.T, source string, plan oracle.Plan) *kernel.Case {
	t.Helper()
	c := parse(t, pointerNames.Replace(source))
	must.Do(t, oracle.Complete(c, plan))
	return parse(t, string(c.Marshal()))
}

func TestCompleteGivesEveryTestCaseAnOutput(t *testing.T) {
	for _, name := range testcases.Names() {
		source := string(testcases.Source(name))
		c := complete(t, source, oracle.Plan{Seed: 7})
		if c.WorkItems() != 1 || run(t, c).DefinedBytes() < 8 && name != "switch_dup_phi" {
			t.Errorf("%s has too little output:\n%s", name, c.Marshal())
		}
		if !bytes.Equal(c.Marshal(), complete(t, source, oracle.Plan{Seed: 7}).Marshal()) {
			t.Errorf("%s: one seed gave two launches", name)
		}
		if bytes.Equal(c.Marshal(), complete(t, source, oracle.Plan{Seed: 8}).Marshal()) {
			t.Errorf("%s: two seeds gave one launch", name)
		}
	}
}

// gather sets out[i] to scale*table[index[i]] through local memory, for each i below a length.
const gather = `
declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i64 @_Z12get_local_idj(i32)
define spir_kernel void @gather(ptr byval({ gptr, i64 }) %out, gptr %index, gptr %table, float %scale, lptr %tmp) {
entry:
  %g = call spir_func i64 @_Z13get_global_idj(i32 0)
  %l = call spir_func i64 @_Z12get_local_idj(i32 0)
  %array = load { gptr, i64 }, ptr %out
  %length = extractvalue { gptr, i64 } %array, 1
  %inside = icmp slt i64 %g, %length
  br i1 %inside, label %work, label %done
work:
  %ip = getelementptr inbounds i32, gptr %index, i64 %g
  %i = load i32, gptr %ip
  %tp = getelementptr inbounds float, gptr %table, i32 %i
  %x = load float, gptr %tp
  %lp = getelementptr inbounds float, lptr %tmp, i64 %l
  store float %x, lptr %lp
  %y = fmul float %x, %scale
  %data = extractvalue { gptr, i64 } %array, 0
  %op = getelementptr inbounds float, gptr %data, i64 %g
  store float %y, gptr %op
  br label %done
done:
  ret void
}
`

func TestCompleteDrawsInputsThatSuitTheKernel(t *testing.T) {
	for seed := range uint64(20) {
		c := complete(t, gather, oracle.Plan{Global: []int{200}, Seed: seed})
		result := run(t, c)
		if c.Local[0] != 50 || c.Args[4].Size != 208 || result.DefinedBytes() != 800 || len(c.Buffers[2].Data) > 256 {
			t.Fatalf("seed %d: %d defined bytes from\n%s", seed, result.DefinedBytes(), c.Marshal())
		}
		for i := 0; i < 800; i += 4 {
			if y := math.Abs(float64(math.Float32frombits(binary.LittleEndian.Uint32(result.Buffers[0].Data[i:])))); !(y > 0.01 && y < 1e4) {
				t.Fatalf("seed %d: out[%d] is %g", seed, i/4, y)
			}
		}
	}
}

func TestCompleteTakesArguments(t *testing.T) {
	c := complete(t, gather, oracle.Plan{Global: []int{2}, Args: args{
		"out": {Text: "2"}, "out.0": {Text: "i8:1,2,3,4,5,6,7,8,9"}, "1": {Bytes: []byte{1, 0, 0, 0, 0, 0, 0, 0}},
		"%table": {Text: "0.5, 4"}, "scale": {Text: "-2"}, "tmp": {Text: "100"},
	}})
	if got := show(run(t, c).Buffers[0]); got != "000000c1000080bf" || c.Args[4].Size != 100 || len(c.Buffers[0].Data) != 9 {
		t.Errorf("got %s from\n%s", got, c.Marshal())
	}
}

func TestCompleteChangesOnlyWhatThePlanNames(t *testing.T) {
	c := complete(t, gather, oracle.Plan{Global: []int{4}, Local: []int{2}, Args: args{"out": {Text: "99"}}})
	if same := complete(t, string(c.Marshal()), oracle.Plan{Seed: 5}); !bytes.Equal(c.Marshal(), same.Marshal()) {
		t.Errorf("an empty plan changed the case to\n%s", same.Marshal())
	}
	wider := complete(t, string(c.Marshal()), oracle.Plan{Global: []int{12}})
	before, after := show(run(t, c).Buffers[0]), show(run(t, wider).Buffers[0])
	if wider.Local[0] != 2 || len(after) != 3*len(before) || !strings.HasPrefix(after, before) {
		t.Errorf("%s became %s in\n%s", before, after, wider.Marshal())
	}
}

const twoKernels = `
define spir_kernel void @sized(gptr %p) !reqd_work_group_size !0 {
  ret void
}
define spir_kernel void @endless(i8 %n) {
entry:
  br label %loop
loop:
  br label %loop
}
!0 = !{i32 4, i32 2, i32 1}
`

func TestCompleteRespectsTheRequiredGroup(t *testing.T) {
	c := complete(t, twoKernels, oracle.Plan{Kernel: "sized"})
	if want := [3]int{4, 2, 1}; c.Dims != 2 || c.Global != want || c.Local != want {
		t.Errorf("got %+v", c.Launch)
	}
}

func TestCompleteErrors(t *testing.T) {
	for _, test := range []struct {
		source, message string
		plan            oracle.Plan
	}{
		{"", "no spir_kernel", oracle.Plan{}},
		{twoKernels, "name one: sized, endless", oracle.Plan{}},
		{twoKernels, `no kernel "k", only sized, endless`, oracle.Plan{Kernel: "k"}},
		{twoKernels, "requires the local size [4 2 1]", oracle.Plan{Kernel: "sized", Local: []int{2}}},
		{twoKernels, "[4 2] does not divide the global size [8 1]", oracle.Plan{Kernel: "sized", Global: []int{8}}},
		{twoKernels, "not clear", oracle.Plan{Kernel: "sized", Args: args{"p": {Text: "1"}}}},
		{twoKernels, `"256" is not an i8`, oracle.Plan{Kernel: "endless", Args: args{"n": {Text: "256"}}}},
		{twoKernels, "step limit", oracle.Plan{Kernel: "endless"}},
		{gather, "positive", oracle.Plan{Global: []int{0}}},
		{gather, "limit", oracle.Plan{Global: []int{1 << 40, 1 << 40}}},
		{gather, "it has out, index, table, scale, tmp", oracle.Plan{Args: args{"5": {Text: "1"}}}},
		{gather, "same argument", oracle.Plan{Args: args{"3": {Text: "1"}, "scale": {Text: "2"}}}},
		{gather, "holds 1 pointers", oracle.Plan{Args: args{"out.2": {Text: "i8:1"}}}},
		{gather, "takes 1 number(s), not 2", oracle.Plan{Args: args{"scale": {Text: "1,2"}}}},
		{gather, `"1e99" is not a float`, oracle.Plan{Args: args{"scale": {Text: "1e99"}}}},
		{gather, "has 4 bytes, not 1", oracle.Plan{Args: args{"scale": {Bytes: []byte{1}}}}},
		{gather, "give its size", oracle.Plan{Args: args{"tmp": {Text: "1,2"}}}},
		{gather, "cannot be empty", oracle.Plan{Args: args{"table": {}}}},
		{gather, `offset 4 of buffer "table", which has 4`, oracle.Plan{Args: args{"out": {Text: "1"}, "index": {Text: "1"}, "table": {Text: "1"}}}},
	} {
		c := parse(t, pointerNames.Replace(test.source))
		if err := oracle.Complete(c, test.plan); err == nil || !strings.Contains(err.Error(), test.message) || c.HasLaunch() {
			t.Errorf("%+v: got %v, want %q and no launch", test.plan, err, test.message)
		}
	}
}

func FuzzArgText(f *testing.F) {
	f.Add("table", "half: 1, -0x1p3 nan")
	f.Add("out.0", "i64:0xff,-1")
	f.Add("4", "local:16")
	f.Fuzz(func(t *testing.T, name, text string) {
		c := parse(t, pointerNames.Replace(gather))
		if oracle.Complete(c, oracle.Plan{Args: args{name: {Text: text}}}) == nil {
			run(t, parse(t, string(c.Marshal())))
		}
	})
}

func TestALaunchKeepsToTheRequiredSize(t *testing.T) {
	const source = `define spir_kernel void @k() !reqd_work_group_size !{i32 4, i32 1, i32 1} {
  ret void
}`
	c := must.Get(kernel.Parse("k.ll", []byte(source)))(t)
	for local, defined := range map[int]bool{4: true, 8: false} {
		c.Launch = kernel.Launch{Kernel: "k", Dims: 1, Global: [3]int{8, 1, 1}, Local: [3]int{local, 1, 1}}
		if _, err := oracle.Run(c, oracle.Options{}); (err == nil) != defined {
			t.Errorf("groups of %d: %v", local, err)
		}
	}
}
