; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 1 = 11
; buffer: p1 2 = 1112
; arg: buffer p0
; arg: buffer p1
; arg: value 1 = 01
; arg: value 4 = 00000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, i8 %a0, i32 %a1) {
b0:
  %v0 = insertelement <2 x i8> poison, i8 %a0, i32 0
  %v1 = extractelement <2 x i8> %v0, i32 %a1
  %v2 = icmp eq i8 %v1, 0
  br i1 %v2, label %b2, label %b1

b1:
  br label %b2

b2:
  %v3 = phi i32 [ 0, %b0 ], [ 1, %b1 ]
  %v4 = icmp eq i32 %v3, 0
  br i1 %v4, label %b3, label %b4

b3:
  %v5 = load <2 x i8>, ptr addrspace(1) %p0, align 2
  br label %b4

b4:
  %v6 = phi <2 x i8> [ %v0, %b2 ], [ %v5, %b3 ]
  store <2 x i8> %v6, ptr addrspace(1) %p1, align 2
  ret void
}
