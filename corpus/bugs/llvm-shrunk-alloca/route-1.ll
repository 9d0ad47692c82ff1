; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; buffer: p1 1 = 11
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = alloca { ptr addrspace(1) }, align 8
  br i1 true, label %b1, label %b2

b1:
  store i32 0, ptr addrspace(1) %p0, align 4
  ret void

b2:
  %v1 = getelementptr i32, ptr %v0, i32 0
  %v2 = getelementptr inbounds { ptr addrspace(1) }, ptr %v0, i32 0, i32 0
  %v3 = select i1 false, ptr %v1, ptr %v2
  store ptr addrspace(1) %p1, ptr %v3, align 8
  ret void
}
