; igcfuzz case 1
; kernel: k
; global: 6
; local: 6
; options: -cl-opt-disable
; buffer: p0 21 = a5121314 15161718 191a1b1c 1d1e1f20 21222324 25
; buffer: p1 1 = 11
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare void @llvm.memmove.p1.p1.i32(ptr addrspace(1), ptr addrspace(1), i32, i1)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v1 = getelementptr i32, ptr addrspace(1) %p0, i64 %v0
  call void @llvm.memmove.p1.p1.i32(ptr addrspace(1) %v1, ptr addrspace(1) %p1, i32 1, i1 false)
  ret void
}
