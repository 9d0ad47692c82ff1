; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 16 = 11121314 15161718 191a1b1c 1d1e1f20
; arg: buffer p0
; arg: value 4 = 01000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0) {
b0:
  %v0 = alloca [2 x <3 x i32>], align 16
  %v1 = getelementptr <3 x i32>, ptr %v0, i32 %a0
  store <3 x i32> zeroinitializer, ptr %v1, align 16
  %v2 = getelementptr i32, ptr %v0, i32 4
  %v3 = load <3 x i32>, ptr %v2, align 16
  store <3 x i32> %v3, ptr addrspace(1) %p0, align 16
  ret void
}
