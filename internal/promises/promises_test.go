package promises_test

import (
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/promises"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
)

func TestABrokenPromiseIsNamedAndCanBeDropped(t *testing.T) {
	for promise, named := range map[string]string{
		"noundef align 8": "`align 8`", "align 8": "`align 8`", "readonly": "attributes", "dereferenceable(8)": "dereferenceable",
	} {
		c, err := kernel.Parse("k.ll", []byte(`
			define spir_func void @set(ptr `+promise+` %p, ptr byval(i8) align 16 %copy) {
			  store i32 7, ptr %p, align 4
			  ret void
			}
			define spir_kernel void @k(ptr addrspace(1) align 4 %out) {
			  %slot = alloca i32, align 4
			  %byte = alloca i8, align 16
			  call spir_func void @set(ptr `+promise+` %slot, ptr byval(i8) align 16 %byte)
			  %v = load i32, ptr %slot, !range !{i32 0, i32 5}
			  store i32 %v, ptr addrspace(1) %out
			  ret void
			}`))
		if err != nil {
			t.Fatal(err)
		}
		err = oracle.Complete(c, oracle.Plan{})
		if err == nil || !strings.Contains(err.Error(), named) || !strings.Contains(err.Error(), "--drop-promises") {
			t.Errorf("%s: got %v, want a reason with %s and the flag", promise, err, named)
		}
		if !promises.Drop(c.Module) || promises.Drop(c.Module) {
			t.Errorf("%s: only the first Drop must change the module", promise)
		}
		if text := c.Module.String(); strings.Count(text, "byval(i8) align 16") != 2 || !strings.Contains(text, "align 4 %out") {
			t.Errorf("a requested alignment is gone:\n%s", text)
		}
		if err := oracle.Complete(c, oracle.Plan{}); err != nil {
			t.Fatal(err)
		}
		if want, err := oracle.Run(c, oracle.Options{}); err != nil || want.DefinedBytes() != 4 || want.Buffers[0].Data[0] != 7 {
			t.Errorf("%s: got %+v, %v", promise, want, err)
		}
	}
}
