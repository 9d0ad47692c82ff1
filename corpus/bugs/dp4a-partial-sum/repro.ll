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
  %v0 = ashr i32 %a0, 24
  %v1 = ashr i32 %a1, 24
  %v2 = mul i32 %v0, %v1
  %v3 = add i32 1, %v2
  %v4 = ashr i32 %a2, 24
  %v5 = ashr i32 %a3, 24
  %v6 = mul i32 %v4, %v5
  %v7 = add i32 %v3, %v6
  %v8 = ashr i32 %a4, 24
  %v9 = ashr i32 %a5, 24
  %v10 = mul i32 %v8, %v9
  %v11 = add i32 %v7, %v10
  %v12 = ashr i32 %a6, 24
  %v13 = ashr i32 %a7, 24
  %v14 = mul i32 %v12, %v13
  %v15 = add i32 %v11, %v14
  %v16 = sub i32 0, %v15
  %v17 = or i32 %v15, %v16
  store i32 %v17, ptr addrspace(1) %p0, align 4
  ret void
}
