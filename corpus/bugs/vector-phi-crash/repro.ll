; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 8 = 11121314 15161718
; buffer: p1 8 = 11121314 15161718
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = load <2 x i32>, ptr addrspace(1) %p0, align 8
  %v1 = extractelement <2 x i32> %v0, i32 0
  %v2 = and i32 %v1, 3
  br label %b1

b1:
  %v3 = phi i32 [ 0, %b0 ], [ %v8, %b1 ]
  %v4 = phi <2 x i64> [ zeroinitializer, %b0 ], [ %v7, %b1 ]
  %v5 = extractelement <2 x i64> %v4, i32 0
  %v6 = add i64 %v5, 1
  store i64 %v6, ptr addrspace(1) %p1, align 8
  %v7 = insertelement <2 x i64> zeroinitializer, i64 %v6, i32 0
  %v8 = add i32 %v3, 1
  %v9 = icmp ult i32 %v3, %v2
  br i1 %v9, label %b1, label %b2

b2:
  ret void
}
