; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare i32 @llvm.fptoui.sat.i32.f32(float)

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  %v0 = call i32 @llvm.fptoui.sat.i32.f32(float 0x47EFFFFFE0000000)
  store i32 %v0, ptr addrspace(1) %p0, align 4
  ret void
}
