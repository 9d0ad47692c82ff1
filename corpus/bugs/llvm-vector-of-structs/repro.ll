; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 8 = 11121314 15161718
; buffer: p1 8 = a5a5a5a5 a5a5a5a5
; buffer: p2 8 = a5a5a5a5 a5a5a5a5
; arg: buffer p0
; arg: buffer p1
; arg: buffer p2
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2) {
b0:
  %v0 = load { <2 x i32> }, ptr addrspace(1) %p0, align 8
  store { <2 x i32> } %v0, ptr addrspace(1) %p1, align 8
  %v1 = extractvalue { <2 x i32> } %v0, 0
  %v2 = insertvalue { <2 x i32> } zeroinitializer, <2 x i32> %v1, 0
  store { <2 x i32> } %v2, ptr addrspace(1) %p2, align 8
  ret void
}
