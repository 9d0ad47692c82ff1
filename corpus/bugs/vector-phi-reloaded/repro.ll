; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 264 =
;   11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
;   31323334 35363738 393a3b3c 3d3e3f40 41424344 45464748 494a4b4c 4d4e4f50
;   51525354 55565758 595a5b5c 5d5e5f60 61626364 65666768 696a6b6c 6d6e6f70
;   71111213 14151617 18191a1b 1c1d1e1f 20212223 24252627 28292a2b 2c2d2e2f
;   30313233 34353637 38393a3b 3c3d3e3f 40414243 44454647 48494a4b 4c4d4e4f
;   50515253 54555657 58595a5b 5c5d5e5f 60616263 64656667 68696a6b 6c6d6e6f
;   70711112 13141516 1718191a 1b1c1d1e 1f202122 23242526 2728292a 2b2c2d2e
;   2f303132 33343536 3738393a 3b3c3d3e 3f404142 43444546 4748494a 4b4c4d4e
;   4f505152 53545556
; buffer: p1 4 = 11121314
; arg: buffer p0
; arg: buffer p1
; arg: value 4 = 05000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, i32 %a0) {
b0:
  %v0 = load <4 x i16>, ptr addrspace(1) %p0, align 8
  %v1 = add <4 x i16> %v0, <i16 1, i16 2, i16 3, i16 4>
  %v2 = getelementptr i8, ptr addrspace(1) %p0, i64 256
  br label %b1

b1:
  %v3 = phi <4 x i16> [ %v1, %b0 ], [ %v14, %b1 ]
  %v4 = phi i32 [ 0, %b0 ], [ %v15, %b1 ]
  %v5 = load <4 x i16>, ptr addrspace(1) %v2, align 8
  %v6 = load i64, ptr addrspace(1) %p0, align 8
  store i64 %v6, ptr addrspace(1) %v2, align 8
  %v7 = extractelement <4 x i16> %v3, i64 0
  %v8 = extractelement <4 x i16> %v3, i64 1
  %v9 = add i16 %v7, %v8
  %v10 = extractelement <4 x i16> %v3, i64 2
  %v11 = add i16 %v9, %v10
  %v12 = extractelement <4 x i16> %v3, i64 3
  %v13 = add i16 %v11, %v12
  %v14 = insertelement <4 x i16> %v5, i16 %v13, i64 1
  %v15 = add i32 %v4, 1
  %v16 = icmp ult i32 %v15, %a0
  br i1 %v16, label %b1, label %b2

b2:
  %v17 = extractelement <4 x i16> %v14, i64 0
  %v18 = zext i16 %v17 to i32
  %v19 = zext i16 %v13 to i32
  %v20 = add i32 %v18, %v19
  %v21 = extractelement <4 x i16> %v14, i64 2
  %v22 = zext i16 %v21 to i32
  %v23 = add i32 %v20, %v22
  %v24 = extractelement <4 x i16> %v14, i64 3
  %v25 = zext i16 %v24 to i32
  %v26 = add i32 %v23, %v25
  store i32 %v26, ptr addrspace(1) %p1, align 4
  ret void
}
