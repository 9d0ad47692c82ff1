; igcfuzz case 1
; kernel: k
; global: 5
; local: 5
; buffer: p0 80 =
;   11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
;   31323334 35363738 393a3b3c 3d3e3f40 41424344 45464748 494a4b4c 4d4e4f50
;   51525354 55565758 595a5b5c 5d5e5f60
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

@g0 = internal addrspace(3) global [9 x <{ <2 x i64> }>] undef, align 1

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i64 @_Z12get_local_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  %v0 = call spir_func i64 @_Z12get_local_idj(i32 0)
  %v1 = getelementptr [9 x <{ <2 x i64> }>], ptr addrspace(3) @g0, i64 0, i64 %v0
  store <2 x i64> zeroinitializer, ptr addrspace(3) %v1, align 1
  %v2 = sub i64 8, %v0
  %v3 = getelementptr [9 x <{ <2 x i64> }>], ptr addrspace(3) @g0, i64 0, i64 %v2
  %v4 = load <{ <2 x i64> }>, ptr addrspace(3) %v3, align 1
  %v5 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v6 = extractvalue <{ <2 x i64> }> %v4, 0
  %v7 = getelementptr <2 x i64>, ptr addrspace(1) %p0, i64 %v5
  store <2 x i64> %v6, ptr addrspace(1) %v7, align 16
  ret void
}
