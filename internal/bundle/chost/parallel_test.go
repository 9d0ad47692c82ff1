package chost

import (
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/kernel"
)

// parallel has a set, printed text, a sub-group's size, a global offset and a null argument.
const parallel = `@line = addrspace(2) constant [15 x i8] c"id %ld [*] %p\0A\00"
@end = addrspace(2) constant [5 x i8] c"end\0A\00"
declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i32 @_Z22get_max_sub_group_sizev()
declare spir_func i32 @printf(ptr addrspace(2), ...)
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %absent) !intel_reqd_sub_group_size !{i32 8} {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %size = call spir_func i32 @_Z22get_max_sub_group_sizev()
  %address = ptrtoint ptr addrspace(1) %absent to i64
  %sum = add i64 %id, %address
  %low = trunc i64 %sum to i32
  %value = mul i32 %low, %size
  %old = atomicrmw xchg ptr addrspace(1) %out, i32 %value monotonic
  %first = call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @line, i64 %id, ptr addrspace(1) %out)
  %second = call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @end)
  ret void
}`

func TestHostJudgesSetsAndText(t *testing.T) {
	c := parse(t, parallel)
	c.Launch = kernel.Launch{
		Kernel: "k", Dims: 1, Global: [3]int{2, 1, 1}, Local: [3]int{2, 1, 1}, Offset: [3]int{5},
		Args: []kernel.Arg{{}, {Kind: kernel.ArgNull}}, Buffers: []kernel.Buffer{{Name: "out", Data: make([]byte, 4)}},
	}
	compile(t, c, levelZero)
	host := compile(t, c, "opencl")
	run := func(from, to string) []string {
		return []string{host, translate(t, strings.ReplaceAll(parallel, from, to))}
	}
	expectRun(t, run("", ""), 0, "ok    out[0] i32 at byte 0: expected one of 0x00000028, 0x00000030", "PASS")
	expectRun(t, run("mul i32", "add i32"), 1, "WRONG out[0]", "FAIL: 1 wrong")
	expectRun(t, run("@line, i64 %id", "@line, i64 5"), 1, `WRONG printf lacks: id 6 \[\*] *`)
	expectRun(t, run(`c"end`, `c"and`), 1, "WRONG printf lacks: end", "WRONG printf has too: and")
	expectRun(t, run("!{i32 8}", "!{i32 16}"), 2, "sub-groups of 8, but this build has 16")
}
