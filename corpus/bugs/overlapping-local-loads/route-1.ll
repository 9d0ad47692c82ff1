; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 16 = 11121314 15161718 191a1b1c 1d1e1f20
; buffer: p1 24 = a5a5a5a5*4 21222324 25262728
; buffer: p2 4 = 11121314
; arg: buffer p0
; arg: buffer p1
; arg: buffer p2
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare void @llvm.memcpy.p0.p1.i64(ptr, ptr addrspace(1), i64, i1)
declare void @llvm.memcpy.p1.p0.i64(ptr addrspace(1), ptr, i64, i1)
declare void @llvm.memcpy.p1.p0.i32(ptr addrspace(1), ptr, i32, i1)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2) {
b0:
  %v0 = alloca { i8, i8, i8, i8 }, align 1
  %v1 = alloca { i32, { i32, i64 } }, align 8
  call void @llvm.memcpy.p0.p1.i64(ptr %v1, ptr addrspace(1) %p0, i64 16, i1 false)
  %v2 = getelementptr i8, ptr addrspace(1) %p0, i64 1
  call void @llvm.memcpy.p0.p1.i64(ptr %v0, ptr addrspace(1) %v2, i64 4, i1 false)
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) %p1, ptr %v1, i64 24, i1 false)
  call void @llvm.memcpy.p1.p0.i32(ptr addrspace(1) %p2, ptr %v0, i32 4, i1 false)
  ret void
}
