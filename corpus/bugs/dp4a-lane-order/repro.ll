; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; buffer: p1 4 = 11121314
; arg: buffer p0
; arg: buffer p1
; arg: value 1 = 01
; arg: value 1 = 02
; arg: value 1 = 03
; arg: value 1 = 04
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, i8 %a0, i8 %a1, i8 %a2, i8 %a3) {
b0:
  %v0 = load <4 x i8>, ptr addrspace(1) %p0, align 4
  %v1 = zext i8 %a0 to i32
  %v2 = extractelement <4 x i8> %v0, i32 3
  %v3 = sext i8 %v2 to i32
  %v4 = mul i32 %v1, %v3
  %v5 = zext i8 %a1 to i32
  %v6 = extractelement <4 x i8> %v0, i32 0
  %v7 = sext i8 %v6 to i32
  %v8 = mul i32 %v5, %v7
  %v9 = add i32 %v4, %v8
  %v10 = zext i8 %a2 to i32
  %v11 = extractelement <4 x i8> %v0, i32 2
  %v12 = sext i8 %v11 to i32
  %v13 = mul i32 %v10, %v12
  %v14 = add i32 %v9, %v13
  %v15 = zext i8 %a3 to i32
  %v16 = extractelement <4 x i8> %v0, i32 1
  %v17 = sext i8 %v16 to i32
  %v18 = mul i32 %v15, %v17
  %v19 = add i32 %v14, %v18
  store i32 %v19, ptr addrspace(1) %p1, align 4
  ret void
}
