; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; spirv-version: 1.4
; buffer: p0 1 = 11
; arg: buffer p0
; arg: value 4 = 01000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0) {
b0:
  %v0 = icmp eq i32 %a0, 0
  %v1 = insertvalue { i1 } zeroinitializer, i1 %v0, 0
  %v2 = select i1 false, { i1 } zeroinitializer, { i1 } %v1
  %v3 = extractvalue { i1 } %v2, 0
  br i1 %v3, label %b2, label %b1

b1:
  br label %b2

b2:
  %v4 = phi i8 [ 26, %b0 ], [ 0, %b1 ]
  store i8 %v4, ptr addrspace(1) %p0, align 1
  ret void
}
