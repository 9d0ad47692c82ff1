; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; spirv-version: 1.4
; buffer: p0 2 = 1112
; buffer: p1 4 = 11121314
; buffer: p2 4 = 11121314
; arg: buffer p0
; arg: buffer p1
; arg: buffer p2
; arg: value 4 = 01000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2, i32 %a0) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  br label %b1

b1:
  %v1 = getelementptr { i16, i16 }, ptr addrspace(1) %p0, i64 %v0
  %v2 = load i16, ptr addrspace(1) %v1, align 2
  %v3 = icmp eq i16 %v2, 0
  %v4 = select i1 %v3, { i16, i16 } zeroinitializer, { i16, i16 } { i16 1, i16 2 }
  %v5 = getelementptr { i16, i16 }, ptr addrspace(1) %p1, i64 %v0
  store { i16, i16 } %v4, ptr addrspace(1) %v5, align 2
  %v6 = insertvalue { i16, i16 } %v4, i16 0, 1
  %v7 = icmp eq i32 %a0, 0
  br i1 %v7, label %b1, label %b2

b2:
  %v8 = getelementptr { i16, i16 }, ptr addrspace(1) %p2, i64 %v0
  store { i16, i16 } %v6, ptr addrspace(1) %v8, align 2
  ret void
}
