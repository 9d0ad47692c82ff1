; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; arg: buffer p0
; arg: value 4 = 01000000
; arg: value 4 = 02000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define internal spir_func void @f0(ptr byval({ i32 }) %p0, ptr byval({ i32 }) %p1, ptr addrspace(1) %p2, i32 %a0) noinline {
b0:
  switch i32 %a0, label %b1 [
    i32 0, label %b2
  ]

b1:
  %v0 = load { i32 }, ptr %p0, align 4
  br label %b3

b2:
  %v1 = load { i32 }, ptr %p1, align 4
  br label %b3

b3:
  %v2 = phi { i32 } [ %v0, %b1 ], [ %v1, %b2 ]
  store { i32 } %v2, ptr addrspace(1) %p2, align 4
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0, i32 %a1) {
b0:
  %v0 = alloca { i32 }, align 4
  store i32 %a0, ptr %v0, align 4
  call spir_func void @f0(ptr byval({ i32 }) %v0, ptr byval({ i32 }) %v0, ptr addrspace(1) %p0, i32 %a1)
  ret void
}
