; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 8 = 11121314 15161718
; buffer: p1 1 = 11
; buffer: p2 1 = a5
; arg: buffer p0
; arg: buffer p1
; arg: buffer p2
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

@g0 = internal addrspace(3) global { { i64 } } undef, align 8

declare void @llvm.memmove.p3.p1.i64(ptr addrspace(3), ptr addrspace(1), i64, i1)
declare void @llvm.memmove.p1.p3.i64(ptr addrspace(1), ptr addrspace(3), i64, i1)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2) {
b0:
  %v0 = load { { i64 } }, ptr addrspace(1) %p0, align 8
  %v1 = extractvalue { { i64 } } %v0, 0
  %v2 = extractvalue { i64 } %v1, 0
  %v3 = trunc i64 %v2 to i32
  %v4 = and i32 %v3, 0
  %v5 = add i32 %v4, 1
  %v6 = sext i32 %v5 to i64
  call void @llvm.memmove.p3.p1.i64(ptr addrspace(3) @g0, ptr addrspace(1) %p1, i64 %v6, i1 false)
  call void @llvm.memmove.p1.p3.i64(ptr addrspace(1) %p2, ptr addrspace(3) @g0, i64 1, i1 false)
  ret void
}
