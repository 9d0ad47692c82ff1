package printbuf

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// buffer returns one record whose format is at address 1. Its arguments are given in dwords.
func buffer(dwords ...uint32) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, slices.Concat([]uint32{uint32(12 + 4*len(dwords)), 1, 0}, dwords))
	return data
}

func text(format string, data []byte) (string, error) {
	return Text(data, func(address uint64) (string, bool) {
		s, ok := map[uint64]string{1: format, 2: "word"}[address]
		return s, ok
	})
}

func TestConversionsAreTheCLibrarys(t *testing.T) {
	var source, want strings.Builder
	add := func(format, argument string, tag Tag, bits uint64) {
		got, err := text(format+"\n", buffer(uint32(tag), uint32(bits), uint32(bits>>32)))
		if err != nil {
			t.Fatalf("%s of %s: %v", format, argument, err)
		}
		fmt.Fprintf(&source, "printf(\"%s of %s: \" \"%s\\n\", %s);\n", "%"+format, argument, format, argument)
		fmt.Fprintf(&want, "%s of %s: %s", format, argument, got)
	}
	for _, shape := range []string{"%", "%+12", "%-#9.0", "% 012.3", "%#024", "%.17"} {
		for _, verb := range []string{"hhd", "hu", "i", "o", "X", "ld", "lx"} {
			for _, n := range []int64{0, 1, -1, 200, 1 << 31, math.MinInt64} {
				add(shape+verb, fmt.Sprintf("%#xUL", uint64(n)), Long, uint64(n))
			}
		}
		for _, verb := range []string{"f", "e", "G", "g", "a", "A"} {
			for _, x := range []float64{0, -1.5, 2.5, 1e-5, 0.0001, 123456.5, 1e22, 1.99999, 5e-324, math.Inf(-1), math.NaN()} {
				add(shape+verb, fmt.Sprintf("D(%#xUL)", math.Float64bits(x)), Double, math.Float64bits(x))
			}
		}
	}
	program := filepath.Join(t.TempDir(), "print")
	build := exec.CommandContext(t.Context(), "cc", "-w", "-fno-builtin", "-x", "c", "-", "-o", program)
	build.Stdin = strings.NewReader("#include <stdio.h>\n#define D(n) ((union { unsigned long u; double d; }){n}).d\nint main() {" + source.String() + "}")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	out, err := exec.CommandContext(t.Context(), program).Output()
	ours, libc := strings.Split(want.String(), "\n"), strings.Split(string(out), "\n")
	if err != nil || len(ours) != len(libc) {
		t.Fatalf("%d lines of %d: %v", len(libc), len(ours), err)
	}
	for i := range ours {
		if ours[i] != libc[i] {
			t.Errorf("got %q, and the C library %q", ours[i], libc[i])
		}
	}
}

func TestRecords(t *testing.T) {
	for _, test := range []struct {
		format string
		dwords []uint32
		want   string
	}{
		{"100%% %-6.3s|%3c", []uint32{uint32(String), 2, 0, uint32(Byte), 'x'}, "100% wor   |  x"},
		{"%v3hhd %d", []uint32{uint32(Bytes), 3, 0xfd0201, 0, 0, uint32(Int), 7}, "1,2,-3 7"},
		{"%.1v2hlf", []uint32{uint32(Floats), 2, 0x3f800000, 0xffc00000}, "1.0,-nan"},
		{"%f", []uint32{uint32(Int), 1}, "printf's %f of an argument of another type"},
		{"%*d", []uint32{uint32(Int), 1}, `printf's conversion "%*d"`},
		{"%d", []uint32{99, 1}, ErrCorrupt.Error()},
		{"%d", []uint32{uint32(Long), 1}, ErrCorrupt.Error()},
		{"%s", []uint32{uint32(String), 3, 0}, ErrCorrupt.Error()},
	} {
		got, err := text(test.format, buffer(test.dwords...))
		if err != nil {
			got = err.Error()
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.format, got, test.want)
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add("%5.2v2hlf %s", buffer(uint32(Floats), 2, 1, 2, uint32(String), 2, 0)[headerSize:])
	f.Fuzz(func(t *testing.T, format string, records []byte) {
		got, err := text(format, append(binary.LittleEndian.AppendUint32(nil, uint32(headerSize+len(records))), records...))
		if strings.Contains(got, "\x00") || len(records)%4 != 0 && len(records) < 8 && !errors.Is(err, ErrCorrupt) {
			t.Errorf("got %q, %v", got, err)
		}
	})
}
