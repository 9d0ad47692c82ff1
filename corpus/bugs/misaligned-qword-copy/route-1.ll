; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 24 = 11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728
; buffer: p1 24 = a5a5a5a5*6
; buffer: p2 24 = a5a5a5a5 a5a5a5a5 191a1b1c 1d1e1f20 21222324 25262728
; arg: buffer p0
; arg: buffer p1
; arg: buffer p2
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare void @llvm.memcpy.p1.p1.i64(ptr addrspace(1), ptr addrspace(1), i64, i1)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2) {
b0:
  %v0 = load i64, ptr addrspace(1) %p0, align 8
  %v1 = getelementptr { i64, i32, i32, i64 }, ptr addrspace(1) %p0, i32 0, i32 1
  %v2 = load i32, ptr addrspace(1) %v1, align 4
  %v3 = getelementptr { i64, i32, i32, i64 }, ptr addrspace(1) %p0, i32 0, i32 1
  %v4 = load i64, ptr addrspace(1) %v3, align 8
  %v5 = call spir_func i64 @_Z13get_global_idj(i32 0)
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) %p1, ptr addrspace(1) %p0, i64 24, i1 false)
  %v6 = insertvalue { i64, i32, i32, i64 } undef, i64 %v0, 0
  %v7 = insertvalue { i64, i32, i32, i64 } %v6, i32 %v2, 2
  %v8 = insertvalue { i64, i32, i32, i64 } %v7, i64 %v4, 3
  %v9 = getelementptr { i64, i32, i32, i64 }, ptr addrspace(1) %p2, i64 %v5
  store { i64, i32, i32, i64 } %v8, ptr addrspace(1) %v9, align 8
  ret void
}
