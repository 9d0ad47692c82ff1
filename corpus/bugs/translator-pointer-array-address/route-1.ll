; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; buffer: p1 4 = a5a5a5a5
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define internal spir_func ptr addrspace(1) @f0(ptr byval([1 x ptr addrspace(1)]) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = addrspacecast ptr %p0 to ptr addrspace(4)
  ret ptr addrspace(1) %p1
}

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = alloca [1 x ptr addrspace(1)], align 8
  %v1 = call spir_func ptr addrspace(1) @f0(ptr byval([1 x ptr addrspace(1)]) %v0, ptr addrspace(1) %p0)
  %v2 = load i32, ptr addrspace(1) %v1, align 4
  store i32 %v2, ptr addrspace(1) %p1, align 4
  ret void
}
