; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 8 = 11121314 15161718
; buffer: p1 8 = a5a5a5a5 a5a51718
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define internal spir_func { i32, half } @f0({ i32, half } %a0) {
b0:
  ret { i32, half } %a0
}

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = load { i32, half }, ptr addrspace(1) %p0, align 4
  %v1 = call spir_func { i32, half } @f0({ i32, half } %v0)
  store { i32, half } %v1, ptr addrspace(1) %p1, align 4
  ret void
}
