; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; spirv-version: 1.4
; buffer: p0 8 = 11121314 15161718
; arg: buffer p0
; arg: value 4 = 01000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define internal spir_func { { i32, i32 } } @f0({ { i32, i32 } } %a0) {
b0:
  %v0 = extractvalue { { i32, i32 } } %a0, 0
  %v1 = insertvalue { i32, i32 } %v0, i32 0, 1
  %v2 = insertvalue { { i32, i32 } } zeroinitializer, { i32, i32 } %v1, 0
  ret { { i32, i32 } } %v2
}

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0) {
b0:
  %v0 = icmp eq i32 %a0, 0
  %v1 = select i1 %v0, { { i32, i32 } } zeroinitializer, { { i32, i32 } } undef
  %v2 = call spir_func { { i32, i32 } } @f0({ { i32, i32 } } %v1)
  store { { i32, i32 } } %v2, ptr addrspace(1) %p0, align 4
  ret void
}
