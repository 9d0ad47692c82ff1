; igcfuzz case 1
; kernel: k
; global: 16
; local: 16
; buffer: p0 128 =
;   11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
;   31323334 35363738 393a3b3c 3d3e3f40 41424344 45464748 494a4b4c 4d4e4f50
;   51525354 55565758 595a5b5c 5d5e5f60 61626364 65666768 696a6b6c 6d6e6f70
;   71111213 14151617 18191a1b 1c1d1e1f 20212223 24252627 28292a2b 2c2d2e2f
; arg: buffer p0
; arg: value 8 = 01000000 00000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i64 @_Z33__spirv_GroupNonUniformShuffleXorimj(i32, i64, i32)

define spir_kernel void @k(ptr addrspace(1) %p0, i64 %a0) !intel_reqd_sub_group_size !0 {
b0:
  %v0 = call spir_func i64 @_Z33__spirv_GroupNonUniformShuffleXorimj(i32 3, i64 %a0, i32 8)
  %v1 = add i64 %a0, %v0
  %v2 = call spir_func i64 @_Z33__spirv_GroupNonUniformShuffleXorimj(i32 3, i64 %v1, i32 2)
  %v3 = add i64 %v1, %v2
  %v4 = call spir_func i64 @_Z33__spirv_GroupNonUniformShuffleXorimj(i32 3, i64 %v3, i32 4)
  %v5 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v6 = add i64 %v3, %v4
  %v7 = getelementptr i64, ptr addrspace(1) %p0, i64 %v5
  store i64 %v6, ptr addrspace(1) %v7, align 8
  ret void
}

!0 = !{i32 32}
