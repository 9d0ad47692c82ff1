; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 8 = 11121314 15161718
; buffer: p1 4 = 11121314
; buffer: p2 4 = a5a5a5a5
; arg: buffer p0
; arg: buffer p1
; arg: buffer p2
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

@g0 = internal addrspace(3) global { i32, i32 } undef, align 4

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2) {
b0:
  %v0 = load { i32, i32 }, ptr addrspace(1) %p0, align 4
  %v1 = extractvalue { i32, i32 } %v0, 0
  store i32 %v1, ptr addrspace(3) @g0, align 4
  %v2 = extractvalue { i32, i32 } %v0, 1
  %v3 = getelementptr { i32, i32 }, ptr addrspace(3) @g0, i32 0, i32 1
  store i32 %v2, ptr addrspace(3) %v3, align 4
  %v4 = getelementptr i8, ptr addrspace(1) %p0, i32 1
  %v5 = load i32, ptr addrspace(1) %v4, align 1
  store i32 %v5, ptr addrspace(1) %p1, align 4
  %v6 = load { i32, i32 }, ptr addrspace(3) @g0, align 4
  %v7 = extractvalue { i32, i32 } %v6, 0
  store i32 %v7, ptr addrspace(1) %p2, align 4
  ret void
}
