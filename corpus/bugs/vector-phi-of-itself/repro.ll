; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; options: -cl-opt-disable
; buffer: p0 8 = 11121314 15161718
; arg: buffer p0
; arg: value 8 = 02000000 03000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, <2 x i32> %a1) {
b0:
  br label %b1

b1:
  %v0 = phi i32 [ 0, %b0 ], [ 7, %b1 ]
  %v1 = phi <2 x i32> [ %a1, %b0 ], [ %v1, %b1 ]
  %v2 = icmp ult i32 %v0, 1
  br i1 %v2, label %b1, label %b2

b2:
  %v3 = phi <2 x i32> [ %v1, %b1 ]
  store <2 x i32> %v3, ptr addrspace(1) %p0, align 8
  ret void
}
