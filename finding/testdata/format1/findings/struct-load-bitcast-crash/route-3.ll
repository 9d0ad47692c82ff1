; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 12 = 11121314 15161718 191a1b1c
; buffer: p1 12 = a5a5a5a5*3
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define internal spir_func [3 x i32] @f0([3 x i32] %a0) {
b0:
  ret [3 x i32] %a0
}

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = load volatile [3 x i32], ptr addrspace(1) %p0, align 4
  %v1 = call spir_func [3 x i32] @f0([3 x i32] %v0)
  store [3 x i32] %v1, ptr addrspace(1) %p1, align 4
  ret void
}
