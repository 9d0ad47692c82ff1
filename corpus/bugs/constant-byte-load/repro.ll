; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 1 = 11
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

@g0 = internal addrspace(2) constant [2 x i32] [i32 1, i32 2], align 4

declare void @llvm.memcpy.p0.p2.i64(ptr, ptr addrspace(2), i64, i1)

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  %v0 = alloca [2 x i32], align 4
  call void @llvm.memcpy.p0.p2.i64(ptr %v0, ptr addrspace(2) @g0, i64 8, i1 false)
  %v1 = getelementptr i8, ptr %v0, i32 1
  %v2 = load i8, ptr %v1, align 1
  store i8 %v2, ptr addrspace(1) %p0, align 1
  ret void
}
