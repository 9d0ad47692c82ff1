; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 16 = 11121314 15161718 191a1b1c 1d1e1f20
; arg: buffer p0
; arg: value 16 = 01020304 05060708 090a0b0c 0d0e0f10
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare <16 x i8> @llvm.fshr.v16i8(<16 x i8>, <16 x i8>, <16 x i8>)

define spir_kernel void @k(ptr addrspace(1) %p0, <16 x i8> %a0) {
b0:
  %v0 = call <16 x i8> @llvm.fshr.v16i8(<16 x i8> zeroinitializer, <16 x i8> <i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7, i8 8, i8 9, i8 10, i8 11, i8 12, i8 13, i8 14, i8 15, i8 16>, <16 x i8> %a0)
  store <16 x i8> %v0, ptr addrspace(1) %p0, align 16
  ret void
}
