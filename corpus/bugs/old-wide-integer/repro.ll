; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 8 = 11121314 15161718
; arg: buffer p0
; arg: value 4 = 01000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0) {
b0:
  %v0 = alloca { { i32, i64 }, { i32, i64 } }, align 8
  %v1 = alloca { { i32, i64 }, { i32, i64 } }, align 8
  %v2 = getelementptr { { i32, i64 }, { i32, i64 } }, ptr %v1, i32 0, i32 1
  store i64 -6951122078589807987, ptr %v2, align 8
  br label %b1

b1:
  %v3 = getelementptr i8, ptr %v1, i64 14
  %v4 = load <3 x i32>, ptr %v3, align 2
  br i1 false, label %b1, label %b2

b2:
  %v5 = extractelement <3 x i32> %v4, i32 0
  %v6 = zext i32 %v5 to i64
  %v7 = icmp eq i32 %a0, 0
  %v8 = getelementptr { i32, i64 }, ptr %v0, i32 0, i32 1
  %v9 = select i1 %v7, ptr %v8, ptr %v0
  store i64 %v6, ptr %v9, align 8
  %v10 = getelementptr i8, ptr %v1, i64 16
  %v11 = load i64, ptr %v10, align 8
  store i64 %v11, ptr addrspace(1) %p0, align 8
  ret void
}
