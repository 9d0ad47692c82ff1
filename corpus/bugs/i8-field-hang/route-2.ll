; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; spirv-version: 1.4
; buffer: p0 1 = 11
; arg: buffer p0
; arg: value 4 = 01000000
; arg: value 4 = 02000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define internal spir_func { i8 } @f0(i32 %a0) {
b0:
  %v0 = icmp eq i32 %a0, 0
  %v1 = select i1 %v0, { i8 } zeroinitializer, { i8 } { i8 1 }
  ret { i8 } %v1
}

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0, i32 %a1) {
b0:
  %v0 = call spir_func { i8 } @f0(i32 %a0)
  %v1 = icmp eq i32 %a1, 0
  %v2 = select i1 %v1, { i8 } %v0, { i8 } zeroinitializer
  store { i8 } %v2, ptr addrspace(1) %p0, align 1
  ret void
}
