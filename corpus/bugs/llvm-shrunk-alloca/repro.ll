; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 1 = 11
; buffer: p1 1 = 11
; buffer: p2 1 = a5
; arg: buffer p0
; arg: buffer p1
; arg: buffer p2
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2) {
b0:
  %v0 = alloca [2 x ptr addrspace(1)], align 8
  %v1 = getelementptr [2 x ptr addrspace(1)], ptr %v0, i32 0, i32 0
  store ptr addrspace(1) %p0, ptr %v1, align 8
  %v2 = getelementptr i8, ptr %v0, i32 0
  store ptr addrspace(1) %p1, ptr %v2, align 8
  %v3 = load volatile ptr addrspace(1), ptr %v0, align 8
  %v4 = load i8, ptr addrspace(1) %v3, align 1
  store i8 %v4, ptr addrspace(1) %p2, align 1
  ret void
}
