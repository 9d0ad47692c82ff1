; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 8 = 11121314 15161718
; arg: buffer p0
; arg: value 8 = 01000000 02000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, <2 x i32> %a0) {
b0:
  %v0 = add <2 x i32> %a0, <i32 1, i32 2>
  %v1 = icmp ult <2 x i32> %v0, <i32 1, i32 2>
  %v2 = select <2 x i1> %v1, <2 x i32> <i32 -1, i32 -1>, <2 x i32> %v0
  store <2 x i32> %v2, ptr addrspace(1) %p0, align 8
  ret void
}
