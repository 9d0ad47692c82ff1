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

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0) {
b0:
  switch i32 %a0, label %b2 [
    i32 2, label %b1
  ]

b1:
  br label %b2

b2:
  %v0 = phi [32 x i1] [ zeroinitializer, %b0 ], [ [i1 false, i1 false, i1 false, i1 false, i1 true, i1 true, i1 true, i1 false, i1 true, i1 false, i1 false, i1 false, i1 false, i1 true, i1 true, i1 false, i1 true, i1 true, i1 false, i1 false, i1 false, i1 false, i1 true, i1 false, i1 true, i1 false, i1 true, i1 true, i1 false, i1 true, i1 false, i1 true], %b1 ]
  %v1 = extractvalue [32 x i1] %v0, 31
  %v2 = sext i1 %v1 to i32
  store i32 %v2, ptr addrspace(1) %p0, align 4
  ret void
}
