; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 16 = 11121314 15161718 191a1b1c 1d1e1f20
; buffer: p1 4 = 11121314
; arg: buffer p0
; arg: buffer p1
; arg: value 4 = 01000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, i32 %a0) {
b0:
  %v0 = alloca [4 x <3 x i8>], align 4
  %v1 = load [4 x <3 x i8>], ptr addrspace(1) %p0, align 4
  store [4 x <3 x i8>] %v1, ptr %v0, align 4
  %v2 = getelementptr [4 x <3 x i8>], ptr %v0, i32 0, i32 %a0
  store <3 x i8> zeroinitializer, ptr %v2, align 4
  %v3 = load <3 x i8>, ptr %v0, align 4
  %v4 = getelementptr [4 x <3 x i8>], ptr %v0, i32 0, i32 3
  %v5 = load <3 x i8>, ptr %v4, align 4
  %v6 = extractelement <3 x i8> %v3, i32 1
  %v7 = sext i8 %v6 to i32
  %v8 = extractelement <3 x i8> %v5, i32 1
  %v9 = sext i8 %v8 to i32
  %v10 = add i32 %v7, %v9
  store i32 %v10, ptr addrspace(1) %p1, align 4
  ret void
}
