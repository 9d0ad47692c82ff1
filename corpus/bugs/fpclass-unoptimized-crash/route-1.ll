; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; options: -cl-opt-disable
; buffer: p0 4 = 11121314
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare i1 @llvm.is.fpclass.f32(float, i32)

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  %v0 = call i1 @llvm.is.fpclass.f32(float 0.0, i32 1)
  %v1 = zext i1 %v0 to i32
  store i32 %v1, ptr addrspace(1) %p0, align 4
  ret void
}
