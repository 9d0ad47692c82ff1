; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  br label %b1

b1:
  switch i32 0, label %b2 [
    i32 2, label %b3
  ]

b2:
  br label %b3

b3:
  %v0 = phi i32 [ 0, %b1 ], [ 0, %b2 ]
  store i32 %v0, ptr addrspace(1) %p0, align 4
  br i1 false, label %b1, label %b4, !llvm.loop !0

b4:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 4}
