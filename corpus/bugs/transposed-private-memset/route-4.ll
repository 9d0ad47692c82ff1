; igcfuzz case 1
; kernel: case1_k
; global: 1
; local: 1
; buffer: p0 64 =
;   11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
;   31323334 35363738 393a3b3c 3d3e3f40 41424344 45464748 494a4b4c 4d4e4f50
; buffer: p1 192 =
;   11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
;   31323334 35363738 393a3b3c 3d3e3f40 41424344 45464748 494a4b4c 4d4e4f50
;   51525354 55565758 595a5b5c 5d5e5f60 61626364 65666768 696a6b6c 6d6e6f70
;   71111213 14151617 18191a1b 1c1d1e1f 20212223 24252627 28292a2b 2c2d2e2f
;   30313233 34353637 38393a3b 3c3d3e3f 40414243 44454647 48494a4b 4c4d4e4f
;   50515253 54555657 58595a5b 5c5d5e5f 60616263 64656667 68696a6b 6c6d6e6f
; arg: buffer p0
; arg: buffer p1
; arg: value 8 = 01000000 00000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @case0_k() !intel_reqd_sub_group_size !0 {
b0:
  ret void
}

declare spir_func i64 @_Z12get_local_idj(i32)
declare void @llvm.memmove.p1.p0.i64(ptr addrspace(1), ptr, i64, i1)

define spir_kernel void @case1_k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, i64 %a0) {
b0:
  %v0 = alloca [3 x <16 x i32>], align 64
  %v1 = call spir_func i64 @_Z12get_local_idj(i32 0)
  %v2 = trunc i64 %v1 to i32
  %v3 = insertelement <16 x i32> zeroinitializer, i32 %v2, i32 0
  store <16 x i32> %v3, ptr %v0, align 64
  %v4 = getelementptr [3 x <16 x i32>], ptr %v0, i32 0, i64 %a0
  %v5 = load <16 x i32>, ptr %v4, align 64
  store <16 x i32> %v5, ptr addrspace(1) %p0, align 64
  call void @llvm.memmove.p1.p0.i64(ptr addrspace(1) %p1, ptr %v0, i64 192, i1 false)
  ret void
}

!0 = !{i32 32}
