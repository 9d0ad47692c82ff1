; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; options: -cl-opt-disable
; buffer: p0 1 = 11
; arg: buffer p0
; arg: value 1 = 01
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i8 @_Z8abs_diffcc(i8, i8)
declare i8 @llvm.ssub.sat.i8(i8, i8)

define spir_kernel void @k(ptr addrspace(1) %p0, i8 %a0) {
b0:
  %v0 = call spir_func i8 @_Z8abs_diffcc(i8 0, i8 %a0)
  %v1 = call i8 @llvm.ssub.sat.i8(i8 %v0, i8 1)
  store i8 %v1, ptr addrspace(1) %p0, align 1
  ret void
}
