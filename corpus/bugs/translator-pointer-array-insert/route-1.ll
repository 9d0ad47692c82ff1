; igcfuzz case 1
; kernel: case0_k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @case0_k(ptr addrspace(1) %p0) {
b0:
  %v0 = alloca [2 x ptr addrspace(1)], align 8
  store i32 0, ptr addrspace(1) %p0, align 4
  ret void
}

define spir_kernel void @case1_k() {
b0:
  %v0 = insertvalue { [2 x ptr addrspace(1)] } zeroinitializer, [2 x ptr addrspace(1)] poison, 0
  ret void
}
