package oracle_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/oracle"
)

func TestFieldAt(t *testing.T) {
	result := run(t, rule{body: `
  %p = getelementptr i8, gptr %out, i64 8
  store { i8, { i16, <2 x i16> } } zeroinitializer, gptr %p
  %q = getelementptr i8, gptr %out, i64 24
  store [2 x i32] zeroinitializer, gptr %q
  store i8 1, gptr %q
`}.build(t))
	for offset, want := range map[int]string{
		-1: "", 0: "", 8: "i8 [+8].0 at 8", 9: "", 13: "i16 [+8].1.0 at 12", 14: "", 19: "i16 [+8].1.1.1 at 18", 20: "",
		24: "i8 [24] at 24", 25: "i32 [3].0 at 24", 31: "i32 [3].1 at 28", 32: "",
	} {
		got := ""
		if field, ok := result.Buffers[0].FieldAt(offset); ok {
			got = fmt.Sprintf("%s %s at %d", field.Type, field.Path, field.Offset)
		}
		if got != want {
			t.Errorf("FieldAt(%d) = %q, want %q", offset, got, want)
		}
	}
	if got := result.DefinedBytes(); got != 15 {
		t.Errorf("DefinedBytes() = %d, want 15", got)
	}
}

func TestFillMakesALostStoreShow(t *testing.T) {
	c := rule{body: `
  store [4 x i8] c"\00\a5\a6\ff", gptr %out
  %x = load i8, gptr %in
  store [2 x i8] c"\01\02", gptr %in
`}.build(t)
	c.Buffers[0].Data[2], c.Buffers[0].Data[3] = 0xa6, 0xff
	want := must.Get(oracle.Fill(c))(t)
	out, in := c.Buffers[0].Data, c.Buffers[1].Data
	for i, start := range out[:4] {
		if start == want.Buffers[0].Data[i] || start == 0 || start == 0xff {
			t.Errorf("byte %d starts as %#x", i, start)
		}
	}
	if in[0] != 1 || in[1] == 2 || out[4] != 0 {
		t.Errorf("in starts % x and out % x; only the outputs should change", in[:2], out[:5])
	}
	filled := c.Marshal()
	again, err := oracle.Fill(c)
	if err != nil || !bytes.Equal(filled, c.Marshal()) || oracle.Refines(want, again) != nil {
		t.Errorf("a second Fill differs: %v", err)
	}
}

func TestRefines(t *testing.T) {
	const nothing, one, undef = "", "store i8 1, gptr %out\n", "store i8 undef, gptr %out\n"
	for _, test := range []struct{ want, got, message string }{
		{one, one, ""}, {undef, one, ""}, {undef, nothing, ""}, {nothing, "store i8 0, gptr %out\n", ""},
		{one, nothing, "byte 0 (i8 [0]): got 0x00 (never written), want 0x01"},
		{one, undef, "got an undefined value"},
		{nothing, undef, "got an undefined value"},
		{nothing, one, "got 0x01, want 0x00 (never written)"},
	} {
		err := oracle.Refines(run(t, rule{body: test.want}.build(t)), run(t, rule{body: test.got}.build(t)))
		if (err == nil) != (test.message == "") || err != nil && !strings.Contains(err.Error(), test.message) {
			t.Errorf("Refines(%q, %q) = %v, want %q", test.want, test.got, err, test.message)
		}
	}
}

// BenchmarkRun runs 100 instructions on 32 work-items, a third of them on aggregates.
func BenchmarkRun(b *testing.B) {
	const s = "{ i32, { i16, [2 x i32] }, i64 }"
	body := "%p = getelementptr inbounds " + s + ", gptr %out, i64 %g\n%x0 = load i32, gptr %in\n%s0 = load " + s + ", gptr %p\n"
	for i := range 16 {
		body += fmt.Sprintf(`%%e%[1]d = extractvalue %[3]s %%s%[1]d, 1, 1, 0
%%m%[1]d = mul i32 %%x%[1]d, 77
%%a%[1]d = add i32 %%m%[1]d, %%e%[1]d
%%c%[1]d = icmp slt i32 %%a%[1]d, 5
%%x%[2]d = select i1 %%c%[1]d, i32 %%a%[1]d, i32 %%m%[1]d
%%s%[2]d = insertvalue %[3]s %%s%[1]d, i32 %%x%[2]d, 1, 1, 0
`, i, i+1, s)
	}
	c := rule{body: body + "store " + s + " %s16, gptr %p\n", global: 32, local: 16}.build(b)
	c.Buffers[0].Data = make([]byte, 32*24)
	b.ReportAllocs()
	for b.Loop() {
		run(b, c)
	}
}
