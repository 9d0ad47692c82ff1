; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; buffer: p1 4 = a5a5a5a5
; arg: buffer p0
; arg: buffer p1
; arg: value 4 = 00000000
; arg: value 4 = 01000000
; arg: value 4 = 03000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, i32 %a0, i32 %a1, i32 %a2) {
b0:
  %v0 = alloca { [1 x i32] }, align 4
  store i32 0, ptr %v0, align 4
  %v1 = icmp eq i32 %a0, 0
  br i1 %v1, label %b1, label %b2

b1:
  %v2 = load [1 x i32], ptr addrspace(1) %p0, align 4
  %v3 = extractvalue [1 x i32] %v2, 0
  br label %b2

b2:
  %v4 = phi i32 [ 0, %b0 ], [ %v3, %b1 ]
  %v5 = insertvalue [1 x i32] zeroinitializer, i32 %v4, 0
  %v6 = insertvalue { [1 x i32] } zeroinitializer, [1 x i32] %v5, 0
  %v7 = extractvalue { [1 x i32] } %v6, 0, 0
  %v8 = icmp eq i32 %a1, 0
  %v9 = getelementptr [1 x i32], ptr %v0, i32 0, i32 %a2
  %v10 = select i1 %v8, ptr %v9, ptr %v0
  store i32 %v7, ptr %v10, align 4
  %v11 = load i32, ptr %v0, align 4
  store i32 %v11, ptr addrspace(1) %p1, align 4
  ret void
}
