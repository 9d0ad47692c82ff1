; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; options: -cl-opt-disable
; buffer: p0 4 = 11121314
; arg: buffer p0
; arg: value 4 = ffffffca
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func float @_Z18__spirv_ocl_tgammaf(float)

define spir_kernel void @k(ptr addrspace(1) %p0, float %a0) {
b0:
  br label %b1

b1:
  %v0 = phi i32 [ 0, %b0 ], [ 5, %b2 ]
  %v1 = icmp slt i32 %v0, 5
  br i1 %v1, label %b2, label %b3

b2:
  %v2 = call spir_func float @_Z18__spirv_ocl_tgammaf(float %a0)
  store float %v2, ptr addrspace(1) %p0, align 4
  br label %b1

b3:
  ret void
}
