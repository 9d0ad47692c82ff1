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
  %v0 = icmp eq i64 %a0, 0
  %v1 = sext i1 %v0 to i32
  %v2 = and i32 %v1, 7
  %v3 = sext i32 %v2 to i64
  switch i64 %v3, label %b1 [
    i64 6, label %b2
  ]

b1:
  br label %b2

b2:
  %v4 = phi i1 [ false, %b0 ], [ false, %b1 ]
  %v5 = sext i1 %v4 to i32
  store i32 %v5, ptr addrspace(1) %p0, align 4
  ret void
}
