; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; options: -cl-opt-disable
; buffer: p0 4 = 11121314
; arg: buffer p0
; arg: value 2 = 0100
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, i16 %a0) {
b0:
  %v0 = insertelement <8 x i16> zeroinitializer, i16 %a0, i32 0
  %v1 = extractelement <8 x i16> %v0, i32 1
  %v2 = sub i16 %v1, 1
  %v3 = zext i16 %v2 to i32
  store i32 %v3, ptr addrspace(1) %p0, align 4
  ret void
}
