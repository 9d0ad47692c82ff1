; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 12 = 11121314 15161718 191a1b1c
; buffer: p1 4 = 11121314
; buffer: p2 4 = 11121314
; buffer: p3 4 = 11121314
; arg: buffer p0
; arg: buffer p1
; arg: buffer p2
; arg: buffer p3
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2, ptr addrspace(1) %p3) {
b0:
  %v0 = alloca { i32, i32, i32 }, align 4
  %v1 = load { i32, i32, i32 }, ptr addrspace(1) %p0, align 4
  %v2 = extractvalue { i32, i32, i32 } %v1, 1
  %v3 = getelementptr { i32, i32, i32 }, ptr %v0, i32 0, i32 1
  store i32 %v2, ptr %v3, align 4
  %v4 = extractvalue { i32, i32, i32 } %v1, 2
  %v5 = getelementptr i8, ptr %v0, i32 8
  store i32 %v4, ptr %v5, align 4
  %v6 = getelementptr i8, ptr addrspace(1) %p0, i32 7
  %v7 = load i32, ptr addrspace(1) %v6, align 1
  store i32 %v7, ptr addrspace(1) %p1, align 4
  %v8 = load { i32, i32, i32 }, ptr %v0, align 4
  %v9 = extractvalue { i32, i32, i32 } %v8, 1
  store i32 %v9, ptr addrspace(1) %p2, align 4
  %v10 = extractvalue { i32, i32, i32 } %v8, 2
  store i32 %v10, ptr addrspace(1) %p3, align 4
  ret void
}
