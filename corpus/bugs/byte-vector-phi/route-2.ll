; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 8 = 11121314 15161718
; arg: buffer p0
; arg: value 4 = 01000000
; arg: value 4 = 02000000
; arg: value 4 = 03000000
; arg: value 4 = 04000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0, i32 %a1, i32 %a2, i32 %a3) {
b0:
  %v0 = insertelement <8 x i8> zeroinitializer, i8 0, i32 %a0
  %v1 = icmp eq i32 %a1, 0
  br i1 %v1, label %b2, label %b1

b1:
  %v2 = extractelement <8 x i8> %v0, i32 %a2
  %v3 = insertelement <8 x i8> zeroinitializer, i8 %v2, i32 %a3
  br label %b2

b2:
  %v4 = phi <8 x i8> [ %v0, %b0 ], [ %v3, %b1 ]
  store <8 x i8> %v4, ptr addrspace(1) %p0, align 8
  ret void
}
