; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; buffer: p1 4 = 11121314
; arg: buffer p0
; arg: buffer p1
; arg: value 8 = 01000000 00000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z33__spirv_GroupNonUniformShuffleXorimj(i32, i64, i32)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, i64 %a0) !intel_reqd_sub_group_size !0 {
b0:
  %v0 = call spir_func i64 @_Z33__spirv_GroupNonUniformShuffleXorimj(i32 3, i64 %a0, i32 1)
  %v1 = mul i64 %a0, %v0
  %v2 = call spir_func i64 @_Z33__spirv_GroupNonUniformShuffleXorimj(i32 3, i64 %v1, i32 1)
  %v3 = add i64 %v1, %v2
  %v4 = trunc i64 %v3 to i32
  store i32 %v4, ptr addrspace(1) %p0, align 4
  store i32 0, ptr addrspace(1) %p1, align 4
  ret void
}

!0 = !{i32 16}
