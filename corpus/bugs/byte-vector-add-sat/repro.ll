; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 8 = 11121314 15161718
; arg: buffer p0
; arg: value 2 = 0102
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, <2 x i8> %a0) {
b0:
  %v0 = sext <2 x i8> %a0 to <2 x i32>
  %v1 = sext <2 x i8> <i8 1, i8 2> to <2 x i32>
  %v2 = add <2 x i32> %v0, %v1
  %v3 = icmp slt <2 x i32> %v2, <i32 -128, i32 -128>
  %v4 = select <2 x i1> %v3, <2 x i32> <i32 -128, i32 -128>, <2 x i32> %v2
  %v5 = icmp slt <2 x i32> %v4, <i32 127, i32 127>
  %v6 = select <2 x i1> %v5, <2 x i32> %v4, <2 x i32> <i32 127, i32 127>
  store <2 x i32> %v6, ptr addrspace(1) %p0, align 8
  ret void
}
