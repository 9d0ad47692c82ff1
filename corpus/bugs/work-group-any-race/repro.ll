; igcfuzz case 1
; kernel: k
; global: 33
; local: 33
; buffer: p0 136 =
;   11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
;   31323334 35363738 393a3b3c 3d3e3f40 41424344 45464748 494a4b4c 4d4e4f50
;   51525354 55565758 595a5b5c 5d5e5f60 61626364 65666768 696a6b6c 6d6e6f70
;   71111213 14151617 18191a1b 1c1d1e1f 20212223 24252627 28292a2b 2c2d2e2f
;   30313233 34353637
; buffer: p1 4 = 11121314
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i32 @_Z14work_group_anyi(i32)
declare spir_func i64 @_Z13get_global_idj(i32)
declare void @llvm.memcpy.p1.p1.i64(ptr addrspace(1), ptr addrspace(1), i64, i1)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = call spir_func i32 @_Z14work_group_anyi(i32 1)
  %v1 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v2 = getelementptr [1 x i32], ptr addrspace(1) %p0, i64 %v1
  %v3 = getelementptr [1 x i32], ptr addrspace(1) %v2, i32 0, i32 %v0
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) %v3, ptr addrspace(1) %p1, i64 4, i1 false)
  %v4 = call spir_func i32 @_Z14work_group_anyi(i32 0)
  ret void
}
