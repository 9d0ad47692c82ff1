; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; buffer: p1 8 = 11121314 15161718
; buffer: p2 8 = 11a5a5a5 a5a5a5a5
; arg: buffer p0
; arg: buffer p1
; arg: buffer p2
; arg: value 4 = 01000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2, i32 %a0) {
b0:
  br label %b1

b1:
  %v0 = phi { i32, i32 } [ { i32 1, i32 2 }, %b0 ], [ %v9, %b1 ]
  store i32 0, ptr addrspace(1) %p0, align 4
  %v1 = load { i32, i32 }, ptr addrspace(1) %p1, align 4
  %v2 = extractvalue { i32, i32 } %v1, 0
  %v3 = extractvalue { i32, i32 } %v0, 0
  %v4 = extractvalue { i32, i32 } %v0, 1
  %v5 = add i32 %v3, %v4
  %v6 = add i32 %v2, %v5
  %v7 = insertvalue { i32, i32 } zeroinitializer, i32 %v6, 0
  %v8 = extractvalue { i32, i32 } %v1, 1
  %v9 = insertvalue { i32, i32 } %v7, i32 %v8, 1
  %v10 = icmp eq i32 %a0, 0
  br i1 %v10, label %b1, label %b2

b2:
  store volatile { i32, i32 } %v9, ptr addrspace(1) %p2, align 4
  ret void
}
