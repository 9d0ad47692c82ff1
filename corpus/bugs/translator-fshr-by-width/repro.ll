; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 8 = 11121314 15161718
; arg: buffer p0
; arg: value 8 = 01020304 05060708
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare <8 x i8> @llvm.fshr.v8i8(<8 x i8>, <8 x i8>, <8 x i8>)

define spir_kernel void @k(ptr addrspace(1) %p0, <8 x i8> %a0) {
b0:
  %v0 = call <8 x i8> @llvm.fshr.v8i8(<8 x i8> zeroinitializer, <8 x i8> %a0, <8 x i8> <i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7, i8 8>)
  store <8 x i8> %v0, ptr addrspace(1) %p0, align 8
  ret void
}
