; igcfuzz case 1
; kernel: k
; global: 9
; local: 9
; options: -cl-opt-disable
; buffer: p0 18 = 11121314 15161718 191a1b1c 1d1e1f20 2122
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  br i1 false, label %b2, label %b1

b1:
  br label %b2

b2:
  %v1 = phi [1 x half] [ zeroinitializer, %b0 ], [ zeroinitializer, %b1 ]
  %v2 = getelementptr [1 x half], ptr addrspace(1) %p0, i64 %v0
  store [1 x half] %v1, ptr addrspace(1) %v2, align 2
  ret void
}
