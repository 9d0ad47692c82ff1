; igcfuzz case 1
; kernel: k
; global: 9
; local: 9
; options: -igc_opts 'FunctionControl=3'
; buffer: p0 4 = 11121314
; buffer: p1 72 =
;   a5a5a5a5 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
;   31323334 35363738 393a3b3c 3d3e3f40 41424344 45464748 494a4b4c 4d4e4f50
;   51525354 55565758
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define internal spir_func <2 x i32> @f0(ptr %p0) {
b0:
  %v0 = load ptr addrspace(1), ptr %p0, align 8
  %v1 = load i32, ptr addrspace(1) %v0, align 4
  %v2 = insertelement <2 x i32> zeroinitializer, i32 %v1, i32 0
  ret <2 x i32> %v2
}

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = alloca ptr addrspace(1), align 8
  %v1 = call spir_func i64 @_Z13get_global_idj(i32 0)
  store ptr addrspace(1) %p0, ptr %v0, align 8
  %v2 = call spir_func <2 x i32> @f0(ptr %v0)
  %v3 = getelementptr <2 x i32>, ptr addrspace(1) %p1, i64 %v1
  store <2 x i32> %v2, ptr addrspace(1) %v3, align 8
  ret void
}
