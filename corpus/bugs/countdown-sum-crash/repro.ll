; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; arg: buffer p0
; arg: value 8 = 01000000 00000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, i64 %a0) {
b0:
  br label %b1

b1:
  %v0 = phi i64 [ 31, %b0 ], [ %v5, %b2 ]
  %v1 = phi i32 [ 0, %b0 ], [ %v4, %b2 ]
  store i32 %v1, ptr addrspace(1) %p0, align 4
  %v2 = icmp sge i64 %v0, %a0
  br i1 %v2, label %b2, label %b3

b2:
  %v3 = trunc i64 %v0 to i32
  %v4 = add i32 %v3, %v1
  %v5 = add nsw i64 %v0, -1
  br label %b1

b3:
  ret void
}
