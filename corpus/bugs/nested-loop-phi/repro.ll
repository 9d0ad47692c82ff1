; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; arg: buffer p0
; arg: value 4 = 01000000
; arg: value 4 = 02000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0, i32 %a1) {
b0:
  br label %b1

b1:
  %v0 = phi i32 [ 0, %b0 ], [ 1, %b4 ]
  %v1 = and i32 %a0, 1
  br label %b2

b2:
  %v2 = phi i32 [ 0, %b1 ], [ %v5, %b2 ]
  %v3 = phi i32 [ 0, %b1 ], [ 2, %b2 ]
  %v4 = add i32 %v3, 1
  %v5 = add i32 0, 1
  %v6 = icmp ult i32 %v2, %v1
  br i1 %v6, label %b2, label %b3

b3:
  %v7 = and i32 %a0, 1
  %v8 = icmp eq i32 %v7, 0
  br i1 %v8, label %b4, label %b5

b4:
  %v9 = icmp eq i32 %v0, %a1
  br i1 %v9, label %b1, label %b5, !llvm.loop !0

b5:
  %v10 = phi i32 [ %v4, %b3 ], [ 0, %b4 ]
  store i32 %v10, ptr addrspace(1) %p0, align 4
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 3}
