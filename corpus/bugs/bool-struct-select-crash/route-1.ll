; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; spirv-version: 1.4
; buffer: p0 4 = 11121314
; arg: buffer p0
; arg: value 4 = 01000000
; arg: value 4 = 02000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0, i32 %a1) {
b0:
  %v0 = icmp eq i32 %a0, 0
  %v1 = icmp eq i32 %a1, 0
  %v2 = insertvalue { i1 } zeroinitializer, i1 %v1, 0
  %v3 = select i1 true, { i1 } %v2, { i1 } zeroinitializer
  %v4 = extractvalue { i1 } %v3, 0
  %v5 = select i1 %v0, i1 %v4, i1 false
  %v6 = select i1 %v5, i1 %v4, i1 false
  %v7 = zext i1 %v6 to i32
  store i32 %v7, ptr addrspace(1) %p0, align 4
  ret void
}
