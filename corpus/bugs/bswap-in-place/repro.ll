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

declare i32 @llvm.bswap.i32(i32)

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0) {
b0:
  br label %b1

b1:
  %v0 = phi i32 [ 1, %b0 ], [ %v1, %b1 ]
  %v1 = call i32 @llvm.bswap.i32(i32 %v0)
  store i32 %v1, ptr addrspace(1) %p0, align 4
  %v2 = icmp eq i32 %a0, 0
  br i1 %v2, label %b1, label %b2

b2:
  ret void
}
