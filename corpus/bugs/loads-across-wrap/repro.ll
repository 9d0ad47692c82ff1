; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 256 =
;   11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
;   31323334 35363738 393a3b3c 3d3e3f40 41424344 45464748 494a4b4c 4d4e4f50
;   51525354 55565758 595a5b5c 5d5e5f60 61626364 65666768 696a6b6c 6d6e6f70
;   71111213 14151617 18191a1b 1c1d1e1f 20212223 24252627 28292a2b 2c2d2e2f
;   30313233 34353637 38393a3b 3c3d3e3f 40414243 44454647 48494a4b 4c4d4e4f
;   50515253 54555657 58595a5b 5c5d5e5f 60616263 64656667 68696a6b 6c6d6e6f
;   70711112 13141516 1718191a 1b1c1d1e 1f202122 23242526 2728292a 2b2c2d2e
;   2f303132 33343536 3738393a 3b3c3d3e 3f404142 43444546 4748494a 4b4c4d4e
; buffer: p1 4 = 11121314
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  br label %b1

b1:
  %v0 = phi i8 [ -3, %b0 ], [ %v7, %b1 ]
  %v1 = phi i32 [ 0, %b0 ], [ %v6, %b1 ]
  %v2 = zext i8 %v0 to i32
  %v3 = getelementptr i8, ptr addrspace(1) %p0, i32 %v2
  %v4 = load i8, ptr addrspace(1) %v3, align 1
  %v5 = sext i8 %v4 to i32
  %v6 = add i32 %v1, %v5
  %v7 = add i8 %v0, 1
  %v8 = icmp ne i8 %v0, 0
  br i1 %v8, label %b1, label %b2, !llvm.loop !0

b2:
  store i32 %v6, ptr addrspace(1) %p1, align 4
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 2}
