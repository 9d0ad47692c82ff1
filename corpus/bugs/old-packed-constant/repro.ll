; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 8 = 11121314 15161718
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

@g0 = internal addrspace(2) constant <{ i32, i64 }> <{ i32 1, i64 2 }>, align 1

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  %v0 = load volatile i64, ptr addrspace(2) @g0, align 1
  store i64 %v0, ptr addrspace(1) %p0, align 8
  ret void
}
