; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 2 = 1112
; buffer: p1 4 = 11121314
; arg: buffer p0
; arg: buffer p1
; arg: value 4 = 01000000
; arg: value 2 = 0200
; arg: value 2 = 0300
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare { i16, i1 } @llvm.uadd.with.overflow.i16(i16, i16)
declare { i16, i1 } @llvm.umul.with.overflow.i16(i16, i16)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, i32 %a0, i16 %a1, i16 %a2) {
b0:
  %v0 = icmp eq i32 %a0, 0
  br i1 %v0, label %b1, label %b2

b1:
  %v1 = call { i16, i1 } @llvm.uadd.with.overflow.i16(i16 1, i16 %a1)
  %v2 = extractvalue { i16, i1 } %v1, 0
  br label %b3

b2:
  %v3 = call { i16, i1 } @llvm.umul.with.overflow.i16(i16 56, i16 %a2)
  %v4 = extractvalue { i16, i1 } %v3, 0
  %v5 = extractvalue { i16, i1 } %v3, 1
  br label %b3

b3:
  %v6 = phi i16 [ %v2, %b1 ], [ %v4, %b2 ]
  %v7 = phi i1 [ false, %b1 ], [ %v5, %b2 ]
  store i16 %v6, ptr addrspace(1) %p0, align 2
  %v8 = sext i1 %v7 to i32
  store i32 %v8, ptr addrspace(1) %p1, align 4
  ret void
}
