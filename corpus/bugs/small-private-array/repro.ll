; igcfuzz case 1
; kernel: k
; global: 9
; local: 9
; options: -cl-opt-disable
; buffer: p0 36 =
;   11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
;   31323334
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  %v0 = alloca [1 x i16], align 2
  store i16 0, ptr %v0, align 2
  %v1 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v2 = getelementptr i32, ptr addrspace(1) %p0, i64 %v1
  store i32 0, ptr addrspace(1) %v2, align 4
  ret void
}
