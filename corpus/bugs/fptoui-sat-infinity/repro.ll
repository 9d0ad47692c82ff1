; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 16 = 11121314 15161718 191a1b1c 1d1e1f20
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare <4 x i32> @llvm.fptoui.sat.v4i32.v4f32(<4 x float>)

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  %v0 = call <4 x i32> @llvm.fptoui.sat.v4i32.v4f32(<4 x float> <float 0x404905F500000000, float -6.5, float 0xB8976ECCE0000000, float 0x7FF0000000000000>)
  store <4 x i32> %v0, ptr addrspace(1) %p0, align 16
  ret void
}
