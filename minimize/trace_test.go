package minimize

import (
	"bytes"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/oracle"
)

func TestTraceThatDoesNotFitKeepsTheSmallValues(t *testing.T) {
	source := "define spir_kernel void @k() {\n" +
		strings.Repeat("  insertvalue [16 x i64] zeroinitializer, i64 1, 0\n", 100) +
		"  %sum = add i8 40, 2\n  ret void\n}"
	c := testers.Launch(t, []byte(source), oracle.Plan{Global: []int{256}})
	s := &state{Case: c, steps: 1 << 16}
	sum := instructions(c.Module, func(v *ir.Value) bool { return v.Op == ir.OpAdd })[0]
	if got := newWorkingCopy(s).valueOf(sum); !bytes.Equal(got, []byte{42}) {
		t.Errorf("the sum is %v", got)
	}
	if size := len(s.trace.records.Data); size > maxTraceBytes || size < maxTraceBytes/2 {
		t.Errorf("the records take %d bytes", size)
	}
}
