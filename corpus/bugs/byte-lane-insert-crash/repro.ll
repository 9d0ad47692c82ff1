; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 1 = 11
; buffer: p1 8 = 11121314 15161718
; buffer: p2 8 = a5a5a5a5 15161718
; arg: buffer p0
; arg: buffer p1
; arg: buffer p2
; arg: value 4 = 01000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2, i32 %a0) {
b0:
  %v0 = load i8, ptr addrspace(1) %p0, align 1
  %v1 = load <2 x i32>, ptr addrspace(1) %p1, align 8
  %v2 = zext i8 %v0 to i32
  %v3 = insertelement <2 x i32> %v1, i32 %v2, i32 %a0
  store <2 x i32> %v3, ptr addrspace(1) %p2, align 8
  ret void
}
