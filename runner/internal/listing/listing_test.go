package listing

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

var noRegion = Region{Absent, Absent, Absent}

var lines = map[string]Instruction{
	"(W&~f1.1.any16h) sel (16|M16) (lt)f0.1 (sat)r4.2<2>:w -(abs)r5.0<8;4,2>:d -3:w {Compacted,I@2}": {
		NoMask: true, Predicate: Predicate{Present: true, Invert: true, Flag: 3, Control: "any16h"},
		Op: "sel", Size: 16, Channel: 16, Condition: "lt", Flag: 1, Operands: []Operand{
			{Saturate: true, File: "r", Number: 4, Sub: 2, Region: Region{Absent, Absent, 2}, Type: "w"},
			{Negate: true, Abs: true, File: "r", Number: 5, Region: Region{8, 4, 2}, Type: "d"},
			{Kind: Immediate, Value: 1<<64 - 3, Region: noRegion, Type: "w"},
		},
	},
	"mach (8|M0) acc2.0<1>:ud r[a0.3, -16]<1,0>:ud ~r7.1<4;2>:ud {AccWrEn}": {
		Op: "mach", Size: 8, WritesAcc: true, Operands: []Operand{
			{File: "acc", Number: 2, Region: Region{Absent, Absent, 1}, Type: "ud"},
			{Kind: Indirect, File: "a", Sub: 3, Value: 1<<64 - 16, Region: Region{Absent, 1, 0}, Type: "ud"},
			{Negate: true, File: "r", Number: 7, Sub: 1, Region: Region{4, Absent, 2}, Type: "ud"},
		},
	},
	"send.ugm (1|M0) null r5:1 0x80000000:a0.2 {EOT,$8} // store.ugm {AccWrEn}": {
		Op: "send", Function: "ugm", Size: 1, EndOfThread: true, Operands: []Operand{
			{File: "null", Region: noRegion},
			{File: "r", Number: 5, Region: noRegion, Type: "1"},
			{Kind: Immediate, Value: 1 << 31, Region: noRegion, Type: "a0.2"},
		},
	},
	"(W) jmpi L4144":       {NoMask: true, Op: "jmpi", Size: 1, Operands: []Operand{{Kind: Label, Value: 4144}}},
	"sync.allrd ($10,$11)": {Op: "sync", Function: "allrd", Size: 1},
}

func TestParse(t *testing.T) {
	for line, want := range lines {
		if diff := cmp.Diff([]Instruction{want}, Parse(line), cmpopts.IgnoreFields(Instruction{}, "Text")); diff != "" {
			t.Errorf("%s:\n%s", line, diff)
		}
	}
}

func TestBadLinesAreMarked(t *testing.T) {
	for _, line := range []string{"mov (64|M0) r1", "mov (16|M24) r1", "(f9.0) nop", "mov r1<1", "mov r[a0.0", "mov 1.5:f", "(W)"} {
		if code := Parse(line); len(code) != 1 || code[0].Err == nil {
			t.Errorf("%s: got %+v, want an error", line, code)
		}
	}
}

func TestOffsetsRestartInEachListing(t *testing.T) {
	var got [][]int
	for _, text := range Split("L0:\nnop {Compacted}\nnop\nL24:\nnop\nL0:\nnop\nnop\n") {
		var offsets []int
		for _, in := range Parse(text) {
			offsets = append(offsets, in.Offset)
		}
		got = append(got, offsets)
	}
	if want := [][]int{{0, 8, 24}, {0, 16}}; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzParse(f *testing.F) {
	for line := range lines {
		f.Add("L0:\n" + line)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, in := range Parse(text) {
			if !strings.Contains(text, in.Text) || in.Err == nil && (in.Size < 1 || in.Channel+in.Size > 32) {
				t.Errorf("got %+v", in)
			}
		}
	})
}
