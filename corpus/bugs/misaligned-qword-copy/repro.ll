; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 8 = 11121314 15161718
; arg: buffer p0
; arg: value 4 = 01000000
; arg: value 4 = 02000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

@g0 = internal addrspace(3) global { i32, i32, i64 } undef, align 8

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0, i32 %a1) {
b0:
  %v0 = sext i32 %a0 to i64
  %v1 = getelementptr { i32, i32, i64 }, ptr addrspace(3) @g0, i32 0, i32 2
  store i64 %v0, ptr addrspace(3) %v1, align 8
  %v2 = getelementptr { i32, i32, i64 }, ptr addrspace(3) @g0, i32 0, i32 2
  %v3 = load i64, ptr addrspace(3) %v2, align 8
  %v4 = add i32 1, %a1
  %v5 = getelementptr { i32, i32, i64 }, ptr addrspace(3) @g0, i32 0, i32 1
  store i32 %v4, ptr addrspace(3) %v5, align 4
  store i64 %v3, ptr addrspace(1) %p0, align 8
  ret void
}
