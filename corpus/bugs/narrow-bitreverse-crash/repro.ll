; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; spirv-extensions: +SPV_INTEL_arbitrary_precision_integers
; buffer: p0 4 = 03000000
; buffer: p1 4 = a5a5a5a5
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare i4 @llvm.bitreverse.i4(i4)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %in = load i32, ptr addrspace(1) %p0, align 4
  %v0 = trunc i32 %in to i4
  %v1 = call i4 @llvm.bitreverse.i4(i4 %v0)
  %v2 = zext i4 %v1 to i32
  store i32 %v2, ptr addrspace(1) %p1, align 4
  ret void
}
