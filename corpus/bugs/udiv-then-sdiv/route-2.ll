; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; arg: buffer p0
; arg: value 4 = 0f1c19e1
; arg: value 4 = 49000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0, i32 %a1) {
b0:
  %v0 = srem i32 %a0, %a1
  %v1 = udiv i32 %a0, %a1
  %v2 = add i32 %v0, %v1
  store i32 %v2, ptr addrspace(1) %p0, align 4
  ret void
}
