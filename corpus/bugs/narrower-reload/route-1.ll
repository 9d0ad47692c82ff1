; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 16 = 11121314 15161718 191a1b1c 1d1e1f20
; buffer: p1 2 = a5a5
; arg: buffer p0
; arg: buffer p1
; arg: value 4 = 01000000
; arg: value 4 = 02000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, i32 %a0, i32 %a1) {
b0:
  %v0 = alloca i32, align 4
  %v1 = icmp eq i32 %a0, 0
  br i1 %v1, label %b2, label %b1

b1:
  %v2 = load <3 x i32>, ptr addrspace(1) %p0, align 16
  %v3 = extractelement <3 x i32> %v2, i32 0
  %v4 = load <3 x i16>, ptr addrspace(1) %p0, align 8
  br label %b2

b2:
  %v5 = phi i32 [ %a1, %b0 ], [ %v3, %b1 ]
  %v6 = phi <3 x i16> [ zeroinitializer, %b0 ], [ %v4, %b1 ]
  store i32 %v5, ptr %v0, align 4
  %v7 = extractelement <3 x i16> %v6, i32 2
  %v8 = zext i16 %v7 to i32
  %v9 = icmp eq i32 %v8, 0
  br i1 %v9, label %b3, label %b4

b3:
  ret void

b4:
  %v10 = load i16, ptr %v0, align 2
  store i16 %v10, ptr addrspace(1) %p1, align 2
  ret void
}
