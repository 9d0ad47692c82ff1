; igcfuzz case 1
; kernel: k
; global: 5
; local: 5
; options: -cl-opt-disable
; buffer: p0 5 = 11121314 15
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  br i1 false, label %b2, label %b1

b1:
  br label %b2

b2:
  %v0 = phi [1 x i8] [ zeroinitializer, %b0 ], [ zeroinitializer, %b1 ]
  %v1 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v2 = getelementptr [1 x i8], ptr addrspace(1) %p0, i64 %v1
  store [1 x i8] %v0, ptr addrspace(1) %v2, align 1
  ret void
}
