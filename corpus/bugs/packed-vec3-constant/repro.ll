; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 20 = 11121314 15161718 191a1b1c 1d1e1f20 21222324
; arg: buffer p0
; arg: value 4 = 00000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

@g0 = internal addrspace(2) constant [1 x <{ <3 x i32>, i32 }>] [<{ <3 x i32>, i32 }> <{ <3 x i32> <i32 1, i32 2, i32 3>, i32 4 }>], align 1

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0) {
b0:
  %v0 = getelementptr [1 x <{ <3 x i32>, i32 }>], ptr addrspace(2) @g0, i32 0, i32 %a0
  %v1 = load <{ <3 x i32>, i32 }>, ptr addrspace(2) %v0, align 1
  store <{ <3 x i32>, i32 }> %v1, ptr addrspace(1) %p0, align 1
  ret void
}
