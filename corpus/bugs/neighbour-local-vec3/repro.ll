; igcfuzz case 1
; kernel: case0_k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; arg: buffer p0
; arg: value 4 = 01000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

@case0_g0 = internal addrspace(3) global { <{ i32, <3 x i32> }>, { i32, <3 x i8> } } undef, align 4
@case0_g1 = internal addrspace(3) global <{ i32, <3 x i32> }> undef, align 1

define spir_kernel void @case0_k(ptr addrspace(1) %p0, i32 %a0) {
b0:
  %v0 = insertelement <3 x i32> zeroinitializer, i32 %a0, i32 2
  %v1 = getelementptr i8, ptr addrspace(3) @case0_g1, i32 4
  store <3 x i32> %v0, ptr addrspace(3) %v1, align 1
  %v2 = load <{ i32, <3 x i32> }>, ptr addrspace(3) @case0_g1, align 1
  %v3 = extractvalue <{ i32, <3 x i32> }> %v2, 1
  %v4 = getelementptr i8, ptr addrspace(3) @case0_g0, i32 6
  %v5 = getelementptr <{ i32, <3 x i32> }>, ptr addrspace(3) %v4, i32 0, i32 1
  store <3 x i32> %v3, ptr addrspace(3) %v5, align 1
  %v6 = getelementptr i8, ptr addrspace(3) @case0_g0, i32 16
  %v7 = load <3 x i8>, ptr addrspace(3) %v6, align 4
  store <3 x i8> %v7, ptr addrspace(1) %p0, align 4
  ret void
}

define spir_kernel void @case1_k() {
b0:
  ret void
}
