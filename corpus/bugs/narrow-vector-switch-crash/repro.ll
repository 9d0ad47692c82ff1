; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 16 = 11121314 15161718 191a1b1c 1d1e1f20
; arg: buffer p0
; arg: value 16 = 01000000 00000000 02000000 00000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, <2 x i64> %a0) {
b0:
  %v0 = extractelement <2 x i64> %a0, i32 0
  %v1 = trunc i64 %v0 to i32
  %v2 = and i32 %v1, 3
  %v3 = sext i32 %v2 to i64
  switch i64 %v3, label %b1 [
    i64 2, label %b2
  ]

b1:
  br label %b2

b2:
  %v4 = phi <2 x i64> [ zeroinitializer, %b0 ], [ zeroinitializer, %b1 ]
  store <2 x i64> %v4, ptr addrspace(1) %p0, align 16
  ret void
}
