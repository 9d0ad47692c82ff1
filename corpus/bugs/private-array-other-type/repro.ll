; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; arg: buffer p0
; arg: value 4 = 00000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0) {
b0:
  %v0 = alloca [1 x i32], align 4
  %v1 = getelementptr { i8, [2 x i16] }, ptr %v0, i32 0, i32 1, i32 0
  store i16 1, ptr %v1, align 2
  %v2 = getelementptr { i8, [2 x i16] }, ptr %v0, i32 0, i32 1
  %v3 = getelementptr [2 x i16], ptr %v2, i32 0, i32 %a0
  %v4 = load i16, ptr %v3, align 2
  %v5 = insertvalue [2 x i16] zeroinitializer, i16 %v4, 1
  store [2 x i16] %v5, ptr addrspace(1) %p0, align 2
  ret void
}
