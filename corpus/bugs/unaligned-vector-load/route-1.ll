; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; options: -cl-opt-disable
; buffer: p0 16 = 11121314 15161718 191a1b1c 1d1e1f20
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  %v0 = alloca <{ <2 x i64> }>, align 1
  store <2 x i64> zeroinitializer, ptr %v0, align 1
  %v1 = load <{ <2 x i64> }>, ptr %v0, align 1
  %v2 = extractvalue <{ <2 x i64> }> %v1, 0
  store <2 x i64> %v2, ptr addrspace(1) %p0, align 16
  ret void
}
