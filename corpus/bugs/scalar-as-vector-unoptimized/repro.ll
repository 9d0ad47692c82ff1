; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; options: -cl-opt-disable
; buffer: p0 16 = 11121314 15161718 191a1b1c 1d1e1f20
; buffer: p1 8 = 11121314 15161718
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = load { <2 x i64> }, ptr addrspace(1) %p0, align 16
  %v1 = insertvalue { <2 x i64> } %v0, <2 x i64> zeroinitializer, 0
  %v2 = extractvalue { <2 x i64> } %v1, 0
  %v3 = extractelement <2 x i64> %v2, i32 0
  %v4 = add i64 %v3, 0
  store i64 %v4, ptr addrspace(1) %p1, align 8
  ret void
}
