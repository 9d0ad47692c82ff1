; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; arg: buffer p0
; arg: value 4 = 01000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0) {
b0:
  %v0 = sub i32 0, %a0
  %v1 = shl i32 %v0, 11
  %v2 = lshr i32 %v0, 21
  %v3 = add i32 %v1, %v2
  store i32 %v3, ptr addrspace(1) %p0, align 4
  ret void
}
