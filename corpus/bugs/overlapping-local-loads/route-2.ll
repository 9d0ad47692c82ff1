; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 12 = 11121314 15161718 191a1b1c
; buffer: p1 6 = a5a5a5a5 a5a5
; buffer: p2 6 = 11121314 1516
; arg: buffer p0
; arg: buffer p1
; arg: buffer p2
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

@g0 = internal addrspace(3) global { { i16, i16, i16 }, { i16, i16, i16 } } undef, align 2

declare void @llvm.memcpy.p0.p1.i64(ptr, ptr addrspace(1), i64, i1)
declare void @llvm.memcpy.p3.p1.i64(ptr addrspace(3), ptr addrspace(1), i64, i1)
declare void @llvm.memcpy.p1.p0.i64(ptr addrspace(1), ptr, i64, i1)
declare void @llvm.memcpy.p1.p3.i64(ptr addrspace(1), ptr addrspace(3), i64, i1)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2) {
b0:
  %v0 = alloca { { i16, i16, i16 }, { i16, i16, i16 } }, align 2
  call void @llvm.memcpy.p0.p1.i64(ptr %v0, ptr addrspace(1) %p0, i64 12, i1 false)
  %v1 = getelementptr { { i16, i16, i16 }, { i16, i16, i16 } }, ptr addrspace(1) %p0, i32 0, i32 1
  call void @llvm.memcpy.p3.p1.i64(ptr addrspace(3) @g0, ptr addrspace(1) %v1, i64 6, i1 false)
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) %p1, ptr %v0, i64 6, i1 false)
  call void @llvm.memcpy.p1.p3.i64(ptr addrspace(1) %p2, ptr addrspace(3) @g0, i64 6, i1 false)
  ret void
}
