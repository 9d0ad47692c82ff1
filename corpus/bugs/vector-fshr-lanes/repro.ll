; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; arg: buffer p0
; arg: value 4 = 01000200
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare <2 x i16> @llvm.fshr.v2i16(<2 x i16>, <2 x i16>, <2 x i16>)

define spir_kernel void @k(ptr addrspace(1) %p0, <2 x i16> %a0) {
b0:
  %v0 = or <2 x i16> %a0, <i16 1, i16 2>
  %v1 = call <2 x i16> @llvm.fshr.v2i16(<2 x i16> zeroinitializer, <2 x i16> <i16 -17648, i16 20195>, <2 x i16> %v0)
  store <2 x i16> %v1, ptr addrspace(1) %p0, align 4
  ret void
}
