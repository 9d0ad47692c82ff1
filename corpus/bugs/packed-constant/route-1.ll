; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 80 =
;   11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
;   31323334 35363738 393a3b3c 3d3e3f40 41424344 45464748 494a4b4c 4d4e4f50
;   51525354 55565758 595a5b5c 5d5e5f60
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

@g0 = internal addrspace(3) global <{ { i32, i64 }, <8 x i64> }> undef, align 1
@g1 = internal addrspace(2) constant <{ { i32, i64 }, <8 x i64> }> <{ { i32, i64 } { i32 1, i64 2 }, <8 x i64> <i64 3, i64 4, i64 5, i64 6, i64 7, i64 8, i64 9, i64 10> }>, align 1

declare void @llvm.memcpy.p3.p2.i64(ptr addrspace(3), ptr addrspace(2), i64, i1)
declare void @llvm.memcpy.p1.p3.i32(ptr addrspace(1), ptr addrspace(3), i32, i1)

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  call void @llvm.memcpy.p3.p2.i64(ptr addrspace(3) @g0, ptr addrspace(2) @g1, i64 80, i1 false)
  call void @llvm.memcpy.p1.p3.i32(ptr addrspace(1) %p0, ptr addrspace(3) @g0, i32 80, i1 false)
  ret void
}
