; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 14 = 11121314 15161718 191a1b1c 1d1e
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

@g0 = internal addrspace(2) constant <{ { i32, i32 }, { <3 x i8>, <3 x i8> } }> <{ { i32, i32 } { i32 1, i32 2 }, { <3 x i8>, <3 x i8> } { <3 x i8> <i8 3, i8 4, i8 5>, <3 x i8> <i8 6, i8 7, i8 8> } }>, align 1

declare void @llvm.memcpy.p1.p2.i64(ptr addrspace(1), ptr addrspace(2), i64, i1)

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  call void @llvm.memcpy.p1.p2.i64(ptr addrspace(1) %p0, ptr addrspace(2) @g0, i64 14, i1 false)
  ret void
}
