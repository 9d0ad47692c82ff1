; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; buffer: p1 2 = 1112
; buffer: p2 1 = 11
; buffer: p3 4 = 11a5a5a5
; arg: buffer p0
; arg: buffer p1
; arg: buffer p2
; arg: buffer p3
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define internal spir_func ptr addrspace(1) @f0(ptr %p0, ptr addrspace(1) %p1) noinline {
b0:
  %v0 = getelementptr i8, ptr %p0, i32 40
  store i32 1, ptr %v0, align 4
  %v1 = getelementptr i8, ptr addrspace(1) %p1, i32 1
  ret ptr addrspace(1) %v1
}

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2, ptr addrspace(1) %p3) {
b0:
  %v0 = alloca { i32, ptr addrspace(4), { i32, i32 }, { i32, i32 }, { i32, ptr addrspace(1) } }, align 8
  %v1 = load i32, ptr addrspace(1) %p0, align 4
  %v2 = getelementptr i8, ptr %v0, i32 40
  store i32 0, ptr %v2, align 4
  %v3 = call spir_func ptr addrspace(1) @f0(ptr %v0, ptr addrspace(1) %p1)
  %v4 = load i8, ptr addrspace(1) %v3, align 1
  store i8 %v4, ptr addrspace(1) %p2, align 1
  %v5 = load i32, ptr %v2, align 4
  %v6 = add i32 %v1, %v5
  store i32 %v6, ptr addrspace(1) %p3, align 4
  ret void
}
