; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; options: -cl-opt-disable
; buffer: p0 4 = 11121314
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define internal spir_func { i32 } @f0(i32 %a0, i32 %a1) {
b0:
  br label %b1

b1:
  %v0 = phi { i32 } [ zeroinitializer, %b0 ], [ zeroinitializer, %b1 ]
  %v1 = icmp eq i32 %a0, 0
  br i1 %v1, label %b1, label %b2

b2:
  %v2 = insertvalue { i32 } %v0, i32 %a1, 0
  ret { i32 } %v2
}

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  %v0 = call spir_func { i32 } @f0(i32 1, i32 0)
  store { i32 } %v0, ptr addrspace(1) %p0, align 4
  ret void
}
