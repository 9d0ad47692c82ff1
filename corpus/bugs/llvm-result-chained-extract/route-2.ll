; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 1 = 11
; buffer: p1 4 = a5121314
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = load { { i8 } }, ptr addrspace(1) %p0, align 1
  %v1 = extractvalue { { i8 } } %v0, 0
  %v2 = extractvalue { i8 } %v1, 0
  %v3 = sext i8 %v2 to i32
  store i32 %v3, ptr addrspace(1) %p1, align 4
  ret void
}
