; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; arg: buffer p0
; arg: value 4 = 00000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

@g0 = internal addrspace(2) constant <{ { i32, i64 }, [1 x i32] }> <{ { i32, i64 } { i32 1, i64 2 }, [1 x i32] [i32 3] }>, align 1

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0) {
b0:
  %v0 = getelementptr <{ { i32, i64 }, [1 x i32] }>, ptr addrspace(2) @g0, i32 0, i32 1
  %v1 = getelementptr [1 x i32], ptr addrspace(2) %v0, i32 0, i32 %a0
  %v2 = load i32, ptr addrspace(2) %v1, align 1
  store i32 %v2, ptr addrspace(1) %p0, align 4
  ret void
}
