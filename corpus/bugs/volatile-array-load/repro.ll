; igcfuzz case 1
; kernel: k
; global: 17
; local: 17
; buffer: p0 68 =
;   11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
;   31323334 35363738 393a3b3c 3d3e3f40 41424344 45464748 494a4b4c 4d4e4f50
;   51525354
; buffer: p1 68 = a5a5a5a5*17
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v1 = getelementptr [1 x i32], ptr addrspace(1) %p0, i64 %v0
  %v2 = load volatile [1 x i32], ptr addrspace(1) %v1, align 4
  %v3 = extractvalue [1 x i32] %v2, 0
  %v4 = getelementptr [1 x i32], ptr addrspace(1) %p1, i64 %v0
  store i32 %v3, ptr addrspace(1) %v4, align 4
  ret void
}
