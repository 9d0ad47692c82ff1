; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; arg: buffer p0
; arg: value 2 = 0100
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, i16 %a0) {
b0:
  %v0 = alloca i32, align 4
  %v1 = sext i16 %a0 to i32
  store i32 %v1, ptr %v0, align 4
  %v2 = load <3 x i8>, ptr %v0, align 4
  store <3 x i8> %v2, ptr addrspace(1) %p0, align 4
  ret void
}
