; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; buffer: p1 4 = 11121314
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = extractvalue { i32, [1 x i32] } zeroinitializer, 1, 0
  store i32 %v0, ptr addrspace(1) %p0, align 4
  %v1 = add i32 0, 0
  %v2 = icmp eq i32 %v1, 0
  br i1 %v2, label %b2, label %b1

b1:
  br label %b2

b2:
  %v3 = phi i32 [ 0, %b0 ], [ 0, %b1 ]
  store i32 %v3, ptr addrspace(1) %p1, align 4
  ret void
}
