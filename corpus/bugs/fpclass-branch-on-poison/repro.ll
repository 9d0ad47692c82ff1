; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; arg: value 32 = 0000803f 00000040 00004040 00008040 0000a040 0000c040 0000e040 00000041
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

@g0 = internal addrspace(2) constant [6 x i8] [i8 37, i8 118, i8 56, i8 108, i8 117, i8 0], align 1

declare spir_func i32 @printf(ptr addrspace(2), ...)
declare <8 x i1> @llvm.is.fpclass.v8f32(<8 x float>, i32)

define spir_kernel void @k(<8 x float> %a0) {
b0:
  %v0 = call <8 x i1> @llvm.is.fpclass.v8f32(<8 x float> %a0, i32 391)
  %v1 = extractelement <8 x i1> %v0, i32 1
  %v2 = zext i1 %v1 to i64
  %v3 = insertelement <8 x i64> zeroinitializer, i64 %v2, i32 0
  %v4 = extractelement <8 x i1> %v0, i32 1
  %v5 = zext i1 %v4 to i64
  %v6 = insertelement <8 x i64> %v3, i64 %v5, i32 1
  %v7 = call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @g0, <8 x i64> %v6)
  ret void
}
