; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

@g0 = internal addrspace(3) global <{ i32, [2 x i64] }> undef, align 1
@g1 = internal addrspace(2) constant <{ i32, [2 x i64] }> <{ i32 1, [2 x i64] [i64 2, i64 3] }>, align 1

declare void @llvm.memcpy.p3.p2.i64(ptr addrspace(3), ptr addrspace(2), i64, i1)
declare spir_func void @_Z7barrierj(i32)

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  call void @llvm.memcpy.p3.p2.i64(ptr addrspace(3) @g0, ptr addrspace(2) @g1, i64 20, i1 false)
  call spir_func void @_Z7barrierj(i32 1)
  %v0 = getelementptr i8, ptr addrspace(3) @g0, i64 1
  %v1 = load i64, ptr addrspace(3) %v0, align 1
  %v2 = trunc i64 %v1 to i32
  store i32 %v2, ptr addrspace(1) %p0, align 4
  ret void
}
