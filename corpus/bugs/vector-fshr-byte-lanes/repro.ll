; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; arg: buffer p0
; arg: value 4 = ff01047f
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare <4 x i8> @llvm.fshr.v4i8(<4 x i8>, <4 x i8>, <4 x i8>)

define spir_kernel void @k(ptr addrspace(1) %p0, <4 x i8> %a0) {
b0:
  %v0 = call <4 x i8> @llvm.fshr.v4i8(<4 x i8> zeroinitializer, <4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x i8> %a0)
  store <4 x i8> %v0, ptr addrspace(1) %p0, align 4
  ret void
}
