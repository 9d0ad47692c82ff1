; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; options: -cl-opt-disable
; buffer: p0 16 = 11121314 15161718 191a1b1c 1d1e1f20
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define internal spir_func <3 x i32> @f0({ <3 x i32> } %a0) {
b0:
  ret <3 x i32> zeroinitializer
}

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  br label %b1

b1:
  %v0 = phi { i32 } [ zeroinitializer, %b0 ], [ zeroinitializer, %b1 ]
  br i1 false, label %b1, label %b2

b2:
  %v1 = extractvalue { i32 } %v0, 0
  %v2 = insertelement <3 x i32> zeroinitializer, i32 %v1, i32 0
  %v3 = insertvalue { <3 x i32> } zeroinitializer, <3 x i32> %v2, 0
  %v4 = call spir_func <3 x i32> @f0({ <3 x i32> } %v3)
  store <3 x i32> %v4, ptr addrspace(1) %p0, align 16
  ret void
}
