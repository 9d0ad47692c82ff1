; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 8 = 11121314 15161718
; buffer: p1 1 = a5
; arg: buffer p0
; arg: buffer p1
; arg: value 8 = 01000000 00000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

@g0 = internal addrspace(3) global { i32, i32 } undef, align 4

declare void @llvm.memmove.p3.p1.i64(ptr addrspace(3), ptr addrspace(1), i64, i1)
declare void @llvm.memmove.p1.p3.i64(ptr addrspace(1), ptr addrspace(3), i64, i1)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, i64 %a0) {
b0:
  call void @llvm.memmove.p3.p1.i64(ptr addrspace(3) @g0, ptr addrspace(1) %p0, i64 8, i1 false)
  call void @llvm.memmove.p1.p3.i64(ptr addrspace(1) %p1, ptr addrspace(3) @g0, i64 %a0, i1 false)
  ret void
}
