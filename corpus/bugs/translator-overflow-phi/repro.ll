; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 8 = 11121314 15161718
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  switch i32 0, label %b1 [
    i32 5, label %b2
  ]

b1:
  %v0 = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 0, i32 0)
  br label %b2

b2:
  %v1 = phi { i32, i1 } [ zeroinitializer, %b0 ], [ %v0, %b1 ]
  store { i32, i1 } %v1, ptr addrspace(1) %p0, align 4
  ret void
}
