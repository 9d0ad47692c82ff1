; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 32 = 11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare <8 x i32> @llvm.fptosi.sat.v8i32.v8f32(<8 x float>)

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  %v0 = call <8 x i32> @llvm.fptosi.sat.v8i32.v8f32(<8 x float> <float 0x3810000000000000, float 0x3CC5B5B520000000, float 0x3FF0000020000000, float 0x40DFFFFFE0000000, float 0x45EBEF17E0000000, float 0xFFF0000000000000, float 0x43F0000020000000, float 0x7FF8000000000000>)
  store <8 x i32> %v0, ptr addrspace(1) %p0, align 32
  ret void
}
