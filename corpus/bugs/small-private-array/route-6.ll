; igcfuzz case 1
; kernel: k
; global: 9
; local: 9
; options: -cl-opt-disable
; buffer: p0 2 = 1112
; buffer: p1 18 = 11121314 15161718 191a1b1c 1d1e1f20 2122
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare void @llvm.memmove.p0.p1.i32(ptr, ptr addrspace(1), i32, i1)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = alloca half, align 2
  call void @llvm.memmove.p0.p1.i32(ptr align 2 %v0, ptr addrspace(1) align 2 %p0, i32 2, i1 false)
  %v1 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v2 = getelementptr half, ptr addrspace(1) %p1, i64 %v1
  store half 0.0, ptr addrspace(1) %v2, align 2
  ret void
}
