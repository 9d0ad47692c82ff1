package oracle_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/expect"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// checkFloats checks a rule's bounds and reason.
func (r rule) checkFloats(t *testing.T, c *kernel.Case, result *oracle.Result, err error) {
	if r.bounds != "" && result != nil {
		got := "none"
		if field := result.Buffers[0].Expected().FieldAt(0); field.Kind == expect.Interval {
			got = field.Bounds.Format(field.Type.Bits)
		}
		if got != r.bounds {
			t.Errorf("the bounds are %s, want %s", got, r.bounds)
		}
	}
	if r.reason == "" {
		return
	}
	reason := oracle.WhyNoOutput(c, oracle.Options{})
	if result == nil {
		reason = err.Error()
	}
	if !strings.Contains(reason, r.reason) {
		t.Errorf("the reason lacks %q: %s", r.reason, reason)
	}
}

func storing(t *testing.T, value string) *kernel.Case {
	return rule{body: "%r = " + value + "\nstore float %r, gptr %out\n"}.build(t)
}

func TestRefinesComparesBounds(t *testing.T) {
	const quotient = "fdiv float 1.0, 3.0"
	for _, test := range []struct {
		want, got string
		refines   bool
	}{
		{quotient, quotient, true},
		{quotient, "bitcast i32 1051372205 to float", true},  // 2.33 ULP above a third
		{quotient, "bitcast i32 1051372206 to float", false}, // 3.33
		{quotient, "fdiv arcp float 5.0, 15.0", false},
		{"fdiv arcp float 5.0, 15.0", quotient, true},
		{quotient, "frem float 1.0, 3.0", false},
		{quotient, "fdiv float 0.0, 0.0", false},
		{"fdiv float 0.0, 0.0", "bitcast i32 -1 to float", true},
		{"fdiv float 0.0, 0.0", quotient, false},
		{"bitcast i32 1051372203 to float", quotient, false},
	} {
		if err := oracle.Refines(run(t, storing(t, test.want)), run(t, storing(t, test.got))); (err == nil) != test.refines {
			t.Errorf("%s for %s: %v", test.got, test.want, err)
		}
	}
}

func TestBoundedBytesAreJudgedButNotDefined(t *testing.T) {
	if result := run(t, storing(t, "fdiv float 1.0, 3.0")); result.DefinedBytes() != 0 || result.JudgedBytes() != 4 {
		t.Errorf("%d bytes are defined and %d judged", result.DefinedBytes(), result.JudgedBytes())
	}
}

func TestFillStartsAFloatOutOfBounds(t *testing.T) {
	c := rule{body: "%q = fdiv float 3.0, 3.0\n%r = fsub float %q, 1.0\nstore float %r, gptr %out\n"}.build(t)
	result, err := oracle.Fill(c)
	if err != nil {
		t.Fatal(err)
	}
	filled := bytes.Clone(c.Buffers[0].Data)
	if bounds := result.Buffers[0].Expected().FieldAt(0).Bounds; !bounds.Contains(0) || bounds.Contains(expect.Float(filled[:4])) {
		t.Errorf("it starts as % x, and must end %s", filled[:4], bounds.Format(32))
	}
	if _, err := oracle.Fill(c); err != nil || !bytes.Equal(filled, c.Buffers[0].Data) {
		t.Errorf("a second Fill gives % x, %v", c.Buffers[0].Data, err)
	}
}
