; igcfuzz case 1
; kernel: case0_k
; global: 1
; local: 1
; buffer: p0 2 = 1112
; buffer: p1 2 = 1112
; arg: buffer p0
; arg: buffer p1
; arg: value 4 = 00000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @case0_k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, i32 %a0) {
b0:
  %v0 = alloca [2 x i32], align 4
  %v1 = getelementptr { [2 x i8], [2 x i16] }, ptr %v0, i32 0, i32 1, i32 0
  store i16 0, ptr %v1, align 2
  %v2 = load { [2 x i8], [2 x i16] }, ptr %v0, align 2
  %v3 = extractvalue { [2 x i8], [2 x i16] } %v2, 1
  %v4 = extractvalue [2 x i16] %v3, 0
  store i16 %v4, ptr addrspace(1) %p0, align 2
  %v5 = getelementptr { [2 x i8], [2 x i16] }, ptr %v0, i32 0, i32 1
  %v6 = getelementptr [2 x i16], ptr %v5, i32 0, i32 %a0
  %v7 = load i16, ptr %v6, align 2
  store i16 %v7, ptr addrspace(1) %p1, align 2
  ret void
}

define spir_kernel void @case1_k() {
b0:
  ret void
}
