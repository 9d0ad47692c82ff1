; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; arg: buffer p0
; arg: value 4 = 01000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define internal spir_func { i1, i1 } @f0({ i1, i1 } %a0) noinline {
b0:
  ret { i1, i1 } %a0
}

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0) {
b0:
  %v0 = icmp eq i32 %a0, 0
  %v1 = insertvalue { i1, i1 } undef, i1 %v0, 1
  %v2 = call spir_func { i1, i1 } @f0({ i1, i1 } %v1)
  %v3 = extractvalue { i1, i1 } %v2, 0
  %v4 = zext i1 %v3 to i32
  store i32 %v4, ptr addrspace(1) %p0, align 4
  ret void
}
