; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 32 = 11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
; arg: buffer p0
; arg: value 32 = 01000000 02000000 03000000 04000000 05000000 06000000 07000000 08000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare <8 x i32> @llvm.fshr.v8i32(<8 x i32>, <8 x i32>, <8 x i32>)

define spir_kernel void @k(ptr addrspace(1) %p0, <8 x i32> %a0) {
b0:
  %v0 = call <8 x i32> @llvm.fshr.v8i32(<8 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8>, <8 x i32> zeroinitializer, <8 x i32> %a0)
  store <8 x i32> %v0, ptr addrspace(1) %p0, align 32
  ret void
}
