; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 112 =
;   11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
;   31323334 35363738 393a3b3c 3d3e3f40 41424344 45464748 494a4b4c 4d4e4f50
;   51525354 55565758 595a5b5c 5d5e5f60 61626364 65666768 696a6b6c 6d6e6f70
;   71111213 14151617 18191a1b 1c1d1e1f
; buffer: p1 8 = 11121314 15161718
; buffer: p2 16 = 11121314 15161718 191a1b1c 1d1e1f20
; arg: buffer p0
; arg: buffer p1
; arg: buffer p2
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2) {
b0:
  %v0 = getelementptr i8, ptr addrspace(1) %p0, i32 96
  %v1 = load <3 x i32>, ptr addrspace(1) %v0, align 16
  br label %b1

b1:
  %v2 = getelementptr i8, ptr addrspace(1) %p0, i32 96
  %v3 = load <3 x i16>, ptr addrspace(1) %v2, align 8
  store <3 x i16> %v3, ptr addrspace(1) %p1, align 8
  store <3 x i32> %v1, ptr addrspace(1) %p2, align 16
  br i1 false, label %b1, label %b2

b2:
  ret void
}
