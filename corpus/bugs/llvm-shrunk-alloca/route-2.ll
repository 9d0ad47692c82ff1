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
  %v0 = alloca { ptr addrspace(1), ptr addrspace(1) }, align 8
  %v1 = insertvalue { ptr addrspace(1), ptr addrspace(1) } zeroinitializer, ptr addrspace(1) %p0, 1
  store { ptr addrspace(1), ptr addrspace(1) } %v1, ptr %v0, align 8
  %v2 = getelementptr { ptr addrspace(1), ptr addrspace(1) }, ptr %v0, i32 0, i32 1
  %v3 = load ptr addrspace(1), ptr %v2, align 8
  %v4 = load ptr addrspace(1), ptr %v0, align 8
  %v5 = insertvalue { ptr addrspace(1), ptr addrspace(1) } zeroinitializer, ptr addrspace(1) %v3, 1
  %v6 = insertvalue { ptr addrspace(1), ptr addrspace(1) } %v5, ptr addrspace(1) %v4, 0
  %v7 = extractvalue { ptr addrspace(1), ptr addrspace(1) } %v6, 1
  %v8 = load i8, ptr addrspace(1) %v7, align 1
  %v9 = zext i8 %v8 to i32
  store i32 %v9, ptr addrspace(1) %p1, align 4
  ret void
}
