; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; spirv-version: 1.4
; buffer: p0 4 = 11121314
; arg: buffer p0
; arg: value 4 = 01000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define internal spir_func { i1 } @f0(i32 %a0) noinline {
b0:
  %v0 = icmp eq i32 %a0, 0
  %v1 = insertvalue { i1 } zeroinitializer, i1 true, 0
  %v2 = select i1 %v0, { i1 } %v1, { i1 } zeroinitializer
  ret { i1 } %v2
}

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0) {
b0:
  %v0 = call spir_func { i1 } @f0(i32 %a0)
  %v1 = extractvalue { i1 } %v0, 0
  %v2 = zext i1 %v1 to i32
  store i32 %v2, ptr addrspace(1) %p0, align 4
  ret void
}
