; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 8 = 11121314 15161718
; buffer: p1 16 = 11121314 15161718 191a1b1c 1d1e1f20
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func <3 x half> @_Z19sub_group_broadcastDv3_Dhj(<3 x half>, i32)
declare spir_func <3 x i32> @_Z5ilogbDv3_Dh(<3 x half>)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v1 = getelementptr <3 x half>, ptr addrspace(1) %p0, i64 %v0
  %v2 = load <3 x half>, ptr addrspace(1) %v1, align 8
  %v3 = call spir_func <3 x half> @_Z19sub_group_broadcastDv3_Dhj(<3 x half> %v2, i32 0)
  %v4 = call spir_func <3 x i32> @_Z5ilogbDv3_Dh(<3 x half> %v3)
  store <3 x i32> %v4, ptr addrspace(1) %p1, align 16
  ret void
}
