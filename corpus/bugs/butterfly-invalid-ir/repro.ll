; igcfuzz case 1
; kernel: k
; global: 32
; local: 32
; buffer: out3 128 =
;   fd05a59a c74c7824 5ed47327 a5a5a57f 01a5a5a5 01a5a580 a5a5a5a5 a5a5a5a5
;   20a5a5a5 20a5a5a5 95f23a43 81a5a5a5 84f0aacb 0180a5a5 01a5a5a5 b1a59d93
;   aa797095 6ab3b857 92316caa a57fa5a5 5ad17467 a5a5a5a5 a57fa5a5 a5a5a5a5
;   d2f13640 c73de186 a5a5a57f a5a5a580 a5a5a580 02a5a5a5 a5a5a57f 01a5a5a5
; arg: buffer out3
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out3) !intel_reqd_sub_group_size !0 {
entry:
  %0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %1 = call spir_func i32 @_Z33__spirv_GroupNonUniformShuffleXorijj(i32 3, i32 0, i32 4)
  %2 = add i32 0, %1
  %3 = call spir_func i32 @_Z33__spirv_GroupNonUniformShuffleXorijj(i32 3, i32 %2, i32 8)
  %4 = add i32 %2, %3
  %5 = call spir_func i32 @_Z33__spirv_GroupNonUniformShuffleXorijj(i32 3, i32 %4, i32 16)
  %6 = add i32 %4, %5
  %7 = call spir_func i32 @_Z33__spirv_GroupNonUniformShuffleXorijj(i32 3, i32 %6, i32 4)
  %8 = and i32 %6, %7
  %9 = call spir_func i32 @_Z33__spirv_GroupNonUniformShuffleXorijj(i32 3, i32 %8, i32 8)
  %10 = and i32 %8, %9
  %11 = call spir_func i32 @_Z33__spirv_GroupNonUniformShuffleXorijj(i32 3, i32 %10, i32 16)
  %12 = and i32 %10, %11
  %13 = getelementptr i32, ptr addrspace(1) %out3, i64 %0
  store i32 %12, ptr addrspace(1) %13, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i32 @_Z33__spirv_GroupNonUniformShuffleXorijj(i32, i32, i32)

!0 = !{i32 32}
