; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 2 = 1112
; arg: buffer p0
; arg: value 4 = 01000000
; arg: value 4 = 00000000
; arg: value 1 = 03
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0, i32 %a1, i8 %a2) {
b0:
  %v0 = insertelement <2 x i8> zeroinitializer, i8 0, i32 %a0
  %v1 = extractelement <2 x i8> %v0, i32 %a1
  %v2 = sext i8 %v1 to i32
  br label %b1

b1:
  %v3 = phi i32 [ 0, %b0 ], [ %v9, %b2 ]
  %v4 = phi <2 x i8> [ zeroinitializer, %b0 ], [ %v8, %b2 ]
  %v5 = phi <2 x i8> [ %v0, %b0 ], [ %v4, %b2 ]
  %v6 = icmp ult i32 %v3, %v2
  br i1 %v6, label %b2, label %b3

b2:
  %v7 = add i8 %a2, 1
  %v8 = insertelement <2 x i8> zeroinitializer, i8 %v7, i32 0
  %v9 = add i32 %v3, 1
  br label %b1

b3:
  store <2 x i8> %v5, ptr addrspace(1) %p0, align 2
  ret void
}
