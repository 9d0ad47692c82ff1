; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 8 = 11121314 15161718
; buffer: p1 4 = 11121314
; buffer: p2 4 = 11121314
; arg: buffer p0
; arg: buffer p1
; arg: buffer p2
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2) {
b0:
  %v0 = load { i32, i32 }, ptr addrspace(1) %p0, align 4
  %v1 = load { i32, i32 }, ptr addrspace(1) %p0, align 4
  %v2 = extractvalue { i32, i32 } %v1, 1
  %v3 = and i32 %v2, 1
  %v4 = extractvalue { i32, i32 } %v0, 0
  br label %b1

b1:
  %v5 = phi i32 [ 0, %b0 ], [ 1, %b1 ]
  %v6 = phi i32 [ %v4, %b0 ], [ %v12, %b1 ]
  %v7 = getelementptr i8, ptr addrspace(1) %p0, i32 1
  %v8 = load i32, ptr addrspace(1) %v7, align 1
  %v9 = load volatile i32, ptr addrspace(1) %p1, align 4
  %v10 = insertvalue { i32, i32 } zeroinitializer, i32 %v8, 0
  %v11 = insertvalue { i32, i32 } %v10, i32 %v9, 1
  %v12 = extractvalue { i32, i32 } %v11, 0
  %v13 = icmp ult i32 %v5, %v3
  br i1 %v13, label %b1, label %b2

b2:
  store i32 %v6, ptr addrspace(1) %p2, align 4
  ret void
}
