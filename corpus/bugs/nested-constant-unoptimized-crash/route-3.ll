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

define internal spir_func double @f0({ i32, double, i32 } %a0) {
b0:
  ret double 0.0
}

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  %v0 = call spir_func double @f0({ i32, double, i32 } zeroinitializer)
  %v1 = bitcast double %v0 to i64
  %v2 = trunc i64 %v1 to i32
  store i32 %v2, ptr addrspace(1) %p0, align 4
  ret void
}
