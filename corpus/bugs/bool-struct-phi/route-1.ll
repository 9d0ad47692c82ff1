; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; arg: buffer p0
; arg: value 4 = 00000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0) {
b0:
  br label %b1

b1:
  %v0 = phi i32 [ 0, %b0 ], [ 4, %b1 ]
  %v1 = phi { i1, i1 } [ zeroinitializer, %b0 ], [ %v5, %b1 ]
  %v2 = icmp eq i32 %a0, 0
  %v3 = insertvalue { i1, i1 } %v1, i1 %v2, 0
  %v4 = extractvalue { i1, i1 } %v3, 1
  %v5 = insertvalue { i1, i1 } %v3, i1 %v4, 1
  %v6 = icmp ult i32 %v0, 1
  br i1 %v6, label %b1, label %b2

b2:
  %v7 = extractvalue { i1, i1 } %v1, 0
  %v8 = sext i1 %v7 to i32
  store i32 %v8, ptr addrspace(1) %p0, align 4
  ret void
}
