package ir_test

import (
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/ir"
)

func TestCleanUpRemovesOnlyWhatIsNotNeeded(t *testing.T) {
	m := parseValid(t, `
@inner = global i8 0
@outer = global ptr @inner
@unused = global i8 0
declare i64 @_Z13get_global_idj(i32)
declare i8 @unknown()
define spir_kernel void @other() { ret void }
define spir_kernel void @k(i1 %c) {
entry:
  %id = call i64 @_Z13get_global_idj(i32 0)
  %effect = call i8 @unknown()
  br label %loop
dead:
  store i8 0, ptr @unused
  br label %loop
loop:
  %cycle = phi i64 [ %id, %entry ], [ 0, %dead ], [ %next, %loop ]
  %live = phi i8 [ 1, %entry ], [ 2, %dead ], [ 3, %loop ]
  %next = add i64 %cycle, 1
  store i8 %live, ptr @outer
  br label %loop
}
!opencl.kernels = !{!{ptr @other}, !{ptr @k}}`)
	m.Func("k").RemoveUnreachableBlocks()
	m.Func("k").RemoveDeadCode()
	m.RemoveUnusedSymbols("k")
	expectText(t, m.String(), `@inner = global i8 0
@outer = global ptr @inner

declare i8 @unknown()

define spir_kernel void @k(i1 %c) {
entry:
  %effect = call i8 @unknown()
  br label %loop

loop:
  %live = phi i8 [ 1, %entry ], [ 3, %loop ]
  store i8 %live, ptr @outer
  br label %loop
}

!opencl.kernels = !{!0}
!0 = !{ptr @k}
`)
}

func TestInlineKeepsTheCallersLoop(t *testing.T) {
	m := parseValid(t, `
define i8 @f(i1 %c, ptr byval(i8) %p) {
start:
  %own = alloca i16
  br i1 %c, label %yes, label %no
yes:
  %v = load i8, ptr %p
  ret i8 %v
no:
  ret i8 2
}
define spir_kernel void @k(i1 %b, ptr %q) {
entry:
  br label %loop
loop:
  %last = phi i8 [ 0, %entry ], [ %r, %loop ]
  %r = call i8 @f(i1 %b, ptr byval(i8) %q)
  br label %loop
}`)
	ir.Inline(m.Func("k").Blocks[1].Values[1])
	m.RemoveUnusedSymbols()
	must.Do(t, ir.Verify(m))
	expectText(t, m.String(), `define spir_kernel void @k(i1 %b, ptr %q) {
entry:
  %own = alloca i16
  %p = alloca i8, align 1
  br label %loop

loop:
  %last = phi i8 [ 0, %entry ], [ %r, %f.done ]
  %0 = getelementptr inbounds i8, ptr %q, i64 0
  %1 = getelementptr inbounds i8, ptr %p, i64 0
  %2 = load i8, ptr %0, align 1
  store i8 %2, ptr %1, align 1
  br i1 %b, label %yes, label %no

yes:
  %v = load i8, ptr %p
  br label %f.done

no:
  br label %f.done

f.done:
  %r = phi i8 [ %v, %yes ], [ 2, %no ]
  br label %loop
}
`)
}
