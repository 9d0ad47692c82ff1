; igcfuzz case 1
; kernel: case0_k
; global: 1
; local: 1
; buffer: p0 2 = 1112
; buffer: p1 4 = 11121314
; arg: buffer p0
; arg: buffer p1
; arg: value 4 = 01000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @case0_k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, i32 %a0) {
b0:
  %v0 = alloca [1 x i32], align 4
  %v1 = getelementptr [2 x <2 x i8>], ptr %v0, i32 0, i32 1
  store <2 x i8> zeroinitializer, ptr %v1, align 2
  %v2 = getelementptr [2 x <2 x i8>], ptr %v0, i32 0, i32 %a0
  %v3 = load <2 x i8>, ptr %v2, align 2
  store <2 x i8> %v3, ptr addrspace(1) %p0, align 2
  %v4 = load <2 x i8>, ptr %v0, align 2
  %v5 = extractelement <2 x i8> %v4, i32 0
  %v6 = zext i8 %v5 to i32
  store i32 %v6, ptr addrspace(1) %p1, align 4
  ret void
}

define spir_kernel void @case1_k() {
b0:
  ret void
}
