; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p1 8 = 11121314 15161718
; buffer: p3 8 = 11121314 15161718
; buffer: p4 4 = a5a5a5a5
; buffer: p5 4 = 11121314
; buffer: p6 4 = 11121314
; arg: local 64
; arg: buffer p1
; arg: local 64
; arg: buffer p3
; arg: buffer p4
; arg: buffer p5
; arg: buffer p6
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare void @llvm.memcpy.p3.p1.i32(ptr addrspace(3), ptr addrspace(1), i32, i1)
declare void @llvm.memcpy.p3.p1.i64(ptr addrspace(3), ptr addrspace(1), i64, i1)
declare void @llvm.memcpy.p0.p3.i32(ptr, ptr addrspace(3), i32, i1)

define spir_kernel void @k(ptr addrspace(3) %p0, ptr addrspace(1) %p1, ptr addrspace(3) %p2, ptr addrspace(1) %p3, ptr addrspace(1) %p4, ptr addrspace(1) %p5, ptr addrspace(1) %p6) {
b0:
  %v0 = alloca { i32, i32 }, align 4
  call void @llvm.memcpy.p3.p1.i64(ptr addrspace(3) %p0, ptr addrspace(1) %p1, i64 8, i1 false)
  call void @llvm.memcpy.p3.p1.i32(ptr addrspace(3) %p2, ptr addrspace(1) %p3, i32 8, i1 false)
  call void @llvm.memcpy.p0.p3.i32(ptr %v0, ptr addrspace(3) %p0, i32 8, i1 false)
  %v1 = load { i32, i32 }, ptr %v0, align 4
  %v2 = extractvalue { i32, i32 } %v1, 0
  store i32 %v2, ptr addrspace(1) %p4, align 4
  %v3 = extractvalue { i32, i32 } %v1, 1
  store i32 %v3, ptr addrspace(1) %p5, align 4
  %v4 = getelementptr i8, ptr addrspace(3) %p0, i32 1
  %v5 = load i32, ptr addrspace(3) %v4, align 1
  store i32 %v5, ptr addrspace(1) %p6, align 4
  ret void
}
