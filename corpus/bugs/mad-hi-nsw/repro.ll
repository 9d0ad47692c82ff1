; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; arg: buffer p0
; arg: value 4 = a6c5c3a8
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i32 @_Z20__spirv_ocl_s_mad_hiiii(i32, i32, i32)

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0) {
b0:
  %v0 = call spir_func i32 @_Z20__spirv_ocl_s_mad_hiiii(i32 %a0, i32 1, i32 -2147483648)
  store i32 %v0, ptr addrspace(1) %p0, align 4
  ret void
}
