; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 12 = 11121314 15161718 191a1b1c
; buffer: p1 2 = 1112
; buffer: p2 4 = a5a5a5a5
; arg: buffer p0
; arg: buffer p1
; arg: buffer p2
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2) {
b0:
  %v0 = load { i32, half, { i32 } }, ptr addrspace(1) %p0, align 4
  %v1 = insertvalue { i32, half, { i32 } } %v0, i32 0, 2, 0
  %v2 = extractvalue { i32, half, { i32 } } %v1, 1
  store half %v2, ptr addrspace(1) %p1, align 2
  %v3 = extractvalue { i32, half, { i32 } } %v1, 0
  store i32 %v3, ptr addrspace(1) %p2, align 4
  ret void
}
