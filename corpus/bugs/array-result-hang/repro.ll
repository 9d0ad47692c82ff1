; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; buffer: p1 24 = 11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = load i32, ptr addrspace(1) %p0, align 4
  %v1 = call spir_func [6 x i32] @f0(i32 %v0)
  %v2 = extractvalue [6 x i32] %v1, 5
  %v3 = call spir_func [6 x i32] @f0(i32 %v2)
  store [6 x i32] %v3, ptr addrspace(1) %p1, align 4
  ret void
}

define internal spir_func [6 x i32] @f0(i32 %a0) noinline {
b0:
  %v0 = insertvalue [6 x i32] zeroinitializer, i32 %a0, 0
  ret [6 x i32] %v0
}
