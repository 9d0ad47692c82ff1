; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 8 = 11121314 15161718
; buffer: p1 1 = 11
; buffer: p2 8 = a5a5a5a5 15161718
; buffer: p3 8 = 11121314 15161718
; arg: buffer p0
; arg: buffer p1
; arg: buffer p2
; arg: buffer p3
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2, ptr addrspace(1) %p3) {
b0:
  %v0 = alloca { i32, i32 }, align 4
  %v1 = load { i32, i32 }, ptr addrspace(1) %p0, align 4
  store { i32, i32 } %v1, ptr %v0, align 4
  %v2 = load i32, ptr addrspace(1) %p0, align 4
  %v3 = getelementptr i8, ptr addrspace(1) %p0, i32 1
  %v4 = load i32, ptr addrspace(1) %v3, align 1
  %v5 = getelementptr i8, ptr %v0, i32 7
  %v6 = load i8, ptr %v5, align 1
  store i8 %v6, ptr addrspace(1) %p1, align 1
  store <4 x half> zeroinitializer, ptr %v0, align 1
  %v7 = insertvalue { i32, i32 } zeroinitializer, i32 %v2, 0
  store { i32, i32 } %v7, ptr addrspace(1) %p2, align 4
  %v8 = insertvalue { i32, i32 } zeroinitializer, i32 %v4, 0
  store { i32, i32 } %v8, ptr addrspace(1) %p3, align 4
  ret void
}
