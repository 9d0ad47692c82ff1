; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 5 = 11121314 15
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

@g0 = internal addrspace(2) constant <{ i8, [1 x i32] }> <{ i8 1, [1 x i32] [i32 2] }>, align 1

declare void @llvm.memmove.p0.p2.i64(ptr, ptr addrspace(2), i64, i1)
declare void @llvm.memmove.p1.p0.i64(ptr addrspace(1), ptr, i64, i1)

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  %v0 = alloca <{ i8, [1 x i32] }>, align 1
  call void @llvm.memmove.p0.p2.i64(ptr %v0, ptr addrspace(2) @g0, i64 5, i1 false)
  call void @llvm.memmove.p1.p0.i64(ptr addrspace(1) %p0, ptr %v0, i64 5, i1 false)
  ret void
}
