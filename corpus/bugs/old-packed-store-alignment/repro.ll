; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 9 = 11121314 15161718 19
; arg: buffer p0
; arg: value 4 = 01000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define internal spir_func <2 x i32> @f0(i32 %a0) noinline {
b0:
  %v0 = insertelement <2 x i32> zeroinitializer, i32 %a0, i32 0
  ret <2 x i32> %v0
}

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0) {
b0:
  %v0 = call spir_func <2 x i32> @f0(i32 %a0)
  %v1 = insertvalue <{ i8, <2 x i32> }> zeroinitializer, <2 x i32> %v0, 1
  store <{ i8, <2 x i32> }> %v1, ptr addrspace(1) %p0, align 1
  ret void
}
