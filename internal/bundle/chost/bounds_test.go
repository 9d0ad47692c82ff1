package chost

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
	"github.com/igcfuzz/igcfuzz/runner"
)

// inexact has a half, a float and a double with bounds, a NaN, and a half denormal that may be flushed.
const inexact = `declare spir_func double @_Z4cbrtd(double)
define spir_kernel void @k(ptr addrspace(1) %out) {
  %v0 = fdiv half -9.0, 3.0
  %v1 = fdiv float 9.0, 3.0
  %v2 = call spir_func double @_Z4cbrtd(double 27.0)
  %v3 = fdiv float 0.0, 0.0
  %v4 = fmul half 0xH0001, 2.0
`

func TestHostAndComparisonAgreeOnBounds(t *testing.T) {
	source := inexact
	for i, name := range strings.Fields("half float double float half") {
		source += fmt.Sprintf("%%p%d = getelementptr i64, ptr addrspace(1) %%out, i64 %[1]d\nstore %s %%v%[1]d, ptr addrspace(1) %%p%[1]d\n", i, name)
	}
	c := parse(t, source+"ret void\n}")
	c.Launch = kernel.Launch{
		Kernel: "k", Dims: 1, Global: [3]int{1, 1, 1}, Local: [3]int{1, 1, 1},
		Args: []kernel.Arg{{}}, Buffers: []kernel.Buffer{{Name: "out", Data: make([]byte, 40)}},
	}
	want, err := oracle.Run(c, oracle.Options{})
	if err != nil {
		t.Fatal(err)
	}
	host := compile(t, c, "opencl")
	for _, test := range []struct {
		bits  [5]uint64
		wrong int
	}{
		{[5]uint64{0xc201, 0x403ffffe, 0x4007fffffffffffe, 0xffc00001, 0x8000}, 0}, // the least of each
		{[5]uint64{0xc1ff, 0x40400002, 0x4008000000000002, 0x7fc00000, 0x0002}, 0}, // the greatest
		{[5]uint64{0xc202, 0x403ffffd, 0x4007fffffffffffd, 0xff800000, 0x8001}, 5},
		{[5]uint64{0xc1fe, 0x40400003, 0x4008000000000003, 0x7f800000, 0x0003}, 5},
		{[5]uint64{0x7e00, 0x7fc00000, 0x7ff8000000000000, 0x7fc00000, 0x7c00}, 4},
	} {
		var data []byte
		stores := "define spir_kernel void @k(ptr addrspace(1) %out) {\n"
		for i, bits := range test.bits {
			data = binary.LittleEndian.AppendUint64(data, bits)
			stores += fmt.Sprintf("%%p%d = getelementptr i64, ptr addrspace(1) %%out, i64 %[1]d\nstore i64 %d, ptr addrspace(1) %%p%[1]d\n", i, bits)
		}
		command := []string{host, translate(t, stores+"ret void\n}")}
		side := difftest.Compare(&c.Launch, want, runner.Result{Buffers: [][]byte{data}})
		if side.WrongFields != test.wrong {
			t.Errorf("%x: want %d wrong fields, got %+v", test.bits, test.wrong, side)
		}
		if test.wrong == 0 {
			expectRun(t, command, 0, "PASS")
			continue
		}
		expectRun(t, command, 1, fmt.Sprintf("FAIL: %d wrong", test.wrong), "WRONG out[2] float at byte 8: expected from 2.9999995 to 3.0000005, actual")
		if !slices.ContainsFunc(side.Diffs, func(d finding.Diff) bool { return d.Least == "2.9999995" && d.Greatest == "3.0000005" }) {
			t.Errorf("no diff has the float's bounds: %+v", side.Diffs)
		}
	}
}
