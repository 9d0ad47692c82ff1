; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; options: -cl-opt-disable
; buffer: p0 8 = 11121314 15161718
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

@g0 = internal addrspace(2) constant <2 x i64> zeroinitializer, align 16

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  %v0 = load i64, ptr addrspace(2) @g0, align 8
  %v1 = insertelement <2 x i64> zeroinitializer, i64 %v0, i32 0
  %v2 = extractelement <2 x i64> %v1, i32 0
  %v3 = add i64 %v2, 0
  store i64 %v3, ptr addrspace(1) %p0, align 8
  ret void
}
