; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; arg: buffer p0
; arg: value 4 = 01000000
; arg: value 4 = 02000000
; arg: value 4 = 03000000
; arg: value 4 = 04000000
; arg: value 4 = 05000000
; arg: value 4 = 06000000
; arg: value 4 = 07000000
; arg: value 4 = 08000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0, i32 %a1, i32 %a2, i32 %a3, i32 %a4, i32 %a5, i32 %a6, i32 %a7) {
b0:
  %v0 = and i32 %a0, 255
  %v1 = and i32 %a1, 255
  %v2 = mul i32 %v0, %v1
  %v3 = add i32 -32768, %v2
  %v4 = and i32 %a2, 255
  %v5 = and i32 %a3, 255
  %v6 = mul i32 %v4, %v5
  %v7 = add i32 %v3, %v6
  %v8 = and i32 %a4, 255
  %v9 = and i32 %a5, 255
  %v10 = mul i32 %v8, %v9
  %v11 = add i32 %v7, %v10
  %v12 = and i32 %a6, 255
  %v13 = and i32 %a7, 255
  %v14 = mul i32 %v12, %v13
  %v15 = add i32 %v11, %v14
  %v16 = add i32 %v15, -2147483648
  %v17 = icmp slt i32 %v16, -2147483647
  %v18 = select i1 %v17, i32 0, i32 %v16
  store i32 %v18, ptr addrspace(1) %p0, align 4
  ret void
}
