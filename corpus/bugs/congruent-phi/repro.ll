; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 8 = 11121314 15161718
; buffer: p1 8 = 11121314 15161718
; buffer: p2 4 = 11121314
; arg: buffer p0
; arg: buffer p1
; arg: buffer p2
; arg: value 4 = 01000000
; arg: value 8 = 02000000 00000000
; arg: value 4 = 03000000
; arg: value 2 = 0400
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define internal spir_func i32 @f0(i32 %a0, { i32, i32 } %a1, { i32, i32 } %a2, i64 %a3, i32 %a4, i16 %a5) noinline {
b0:
  %v0 = add i32 %a0, 1
  %v1 = extractvalue { i32, i32 } %a1, 0
  %v2 = extractvalue { i32, i32 } %a1, 1
  br label %b1

b1:
  %v3 = phi i32 [ 0, %b0 ], [ %v6, %b1 ]
  %v4 = phi i32 [ %v1, %b0 ], [ %v2, %b1 ]
  %v5 = extractvalue { i32, i32 } %a2, 0
  %v6 = add i32 %v3, 1
  %v7 = icmp ult i32 %v3, %v0
  br i1 %v7, label %b1, label %b2

b2:
  %v8 = add i32 %v5, 1
  %v9 = trunc i32 %v8 to i16
  %v10 = trunc i64 %a3 to i32
  %v11 = and i32 %v10, 1
  br label %b3

b3:
  %v12 = phi i32 [ 0, %b2 ], [ %a4, %b3 ]
  %v13 = add i16 %v9, %a5
  %v14 = icmp eq i32 %v12, %v11
  br i1 %v14, label %b3, label %b4

b4:
  %v15 = zext i16 %v13 to i32
  %v16 = add i32 %v4, %v15
  ret i32 %v16
}

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2, i32 %a0, i64 %a1, i32 %a2, i16 %a3) {
b0:
  %v0 = load { i32, i32 }, ptr addrspace(1) %p0, align 4
  %v1 = load { i32, i32 }, ptr addrspace(1) %p1, align 4
  %v2 = call spir_func i32 @f0(i32 %a0, { i32, i32 } %v0, { i32, i32 } %v1, i64 %a1, i32 %a2, i16 %a3)
  store i32 %v2, ptr addrspace(1) %p2, align 4
  ret void
}
