; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 20 = 11121314 15161718 191a1b1c 1d1e1f20 21222324
; arg: buffer p0
; arg: value 4 = 01000000
; arg: value 4 = 01000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

@g0 = internal addrspace(2) constant [2 x <{ <3 x i32> }>] [<{ <3 x i32> }> <{ <3 x i32> <i32 1, i32 2, i32 3> }>, <{ <3 x i32> }> <{ <3 x i32> <i32 4, i32 5, i32 6> }>], align 1
@g1 = internal addrspace(2) constant [2 x i32] zeroinitializer, align 4

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0, i32 %a1) {
b0:
  %v0 = getelementptr [2 x <{ <3 x i32> }>], ptr addrspace(2) @g0, i32 0, i32 %a0
  %v1 = load <{ <3 x i32> }>, ptr addrspace(2) %v0, align 1
  %v2 = getelementptr [2 x i32], ptr addrspace(2) @g1, i32 0, i32 %a1
  %v3 = load i32, ptr addrspace(2) %v2, align 4
  %v4 = insertvalue { i32, <{ <3 x i32> }> } zeroinitializer, <{ <3 x i32> }> %v1, 1
  %v5 = insertvalue { i32, <{ <3 x i32> }> } %v4, i32 %v3, 0
  store { i32, <{ <3 x i32> }> } %v5, ptr addrspace(1) %p0, align 4
  ret void
}
