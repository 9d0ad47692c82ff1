; igcfuzz case 1
; kernel: k
; global: 2
; local: 2
; buffer: p0 16 = 11121314 15161718 191a1b1c 1d1e1f20
; arg: buffer p0
; arg: value 8 = 01000000 00000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i64 @_Z21sub_group_shuffle_xormj(i64, i32)

define spir_kernel void @k(ptr addrspace(1) %p0, i64 %a0) !intel_reqd_sub_group_size !0 {
b0:
  %v0 = call spir_func i64 @_Z21sub_group_shuffle_xormj(i64 %a0, i32 1)
  %v1 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v2 = or i64 %a0, %v0
  %v3 = getelementptr i64, ptr addrspace(1) %p0, i64 %v1
  store i64 %v2, ptr addrspace(1) %v3, align 8
  ret void
}

!0 = !{i32 16}
