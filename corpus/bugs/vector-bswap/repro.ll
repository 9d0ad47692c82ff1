; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 16 = 11121314 15161718 191a1b1c 1d1e1f20
; arg: buffer p0
; arg: value 16 = 01000200 03000400 05000600 07000800
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare <8 x i16> @llvm.bswap.v8i16(<8 x i16>)

define spir_kernel void @k(ptr addrspace(1) %p0, <8 x i16> %a0) {
b0:
  %v0 = call <8 x i16> @llvm.bswap.v8i16(<8 x i16> %a0)
  store <8 x i16> %v0, ptr addrspace(1) %p0, align 16
  ret void
}
