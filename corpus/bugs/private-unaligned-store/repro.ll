; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; options: -cl-opt-disable
; buffer: p0 4 = 11121314
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  %v0 = alloca [2 x i32], align 4
  %v1 = getelementptr <{ i8, i32 }>, ptr %v0, i32 0, i32 0
  store i8 0, ptr %v1, align 1
  %v2 = getelementptr <{ i8, i32 }>, ptr %v0, i32 0, i32 1
  store i32 1, ptr %v2, align 1
  %v3 = getelementptr <{ i8, i32 }>, ptr %v0, i32 0, i32 0
  %v4 = load i8, ptr %v3, align 1
  %v5 = sext i8 %v4 to i32
  store i32 %v5, ptr addrspace(1) %p0, align 4
  ret void
}
