; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 20 = 11121314 15161718 191a1b1c 1d1e1f20 21222324
; arg: buffer p0
; arg: value 4 = 01000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define internal spir_func { i32, i32, i32, i32, i32 } @f0(ptr byval({ i32, i32, i32, i32, i32 }) %p0) noinline {
b0:
  %v0 = load i32, ptr %p0, align 4
  %v1 = insertvalue { i32, i32, i32, i32, i32 } undef, i32 %v0, 0
  %v2 = insertvalue { i32, i32, i32, i32, i32 } %v1, i32 0, 3
  ret { i32, i32, i32, i32, i32 } %v2
}

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0) {
b0:
  %v0 = alloca { i32, i32, i32, i32, i32 }, align 4
  store i32 %a0, ptr %v0, align 4
  %v1 = call spir_func { i32, i32, i32, i32, i32 } @f0(ptr byval({ i32, i32, i32, i32, i32 }) %v0)
  store { i32, i32, i32, i32, i32 } %v1, ptr addrspace(1) %p0, align 4
  ret void
}
