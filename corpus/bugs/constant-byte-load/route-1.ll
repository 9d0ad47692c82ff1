; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 1 = 11
; arg: buffer p0
; arg: value 4 = 01000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

@g0 = internal addrspace(2) constant [2 x i32] [i32 1, i32 2], align 4

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0) {
b0:
  %v0 = getelementptr inbounds i8, ptr addrspace(2) @g0, i32 %a0
  %v1 = load i8, ptr addrspace(2) %v0, align 1
  store i8 %v1, ptr addrspace(1) %p0, align 1
  ret void
}
