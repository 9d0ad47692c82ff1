; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 16 = 11121314 15161718 191a1b1c 1d1e1f20
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare <3 x i32> @llvm.fptosi.sat.v3i32.v3f32(<3 x float>)

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  %v0 = call <3 x i32> @llvm.fptosi.sat.v3i32.v3f32(<3 x float> <float -0.0, float 3.25, float 0x43F0000000000000>)
  store <3 x i32> %v0, ptr addrspace(1) %p0, align 16
  ret void
}
