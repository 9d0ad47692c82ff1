; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; options: -cl-opt-disable
; buffer: p0 4 = 11121314
; buffer: p1 4 = 11121314
; buffer: p2 4 = 11121314
; arg: buffer p0
; arg: buffer p1
; arg: buffer p2
; arg: value 4 = 01000000
; arg: value 4 = 02000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2, i32 %a0, i32 %a1) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  br label %b1

b1:
  %v1 = add i32 0, 0
  %v2 = icmp eq i32 %a0, 0
  br i1 %v2, label %b1, label %b2

b2:
  %v3 = getelementptr { i32, { i32, i32 }, { i32, i32 }, { i32, i32 }, { i32, <16 x i32> } }, ptr addrspace(1) %p0, i64 %v0
  %v4 = insertvalue { i32, { i32, i32 }, { i32, i32 }, { i32, i32 }, { i32, <16 x i32> } } zeroinitializer, i32 %a1, 2, 1
  %v5 = load i32, ptr addrspace(1) %v3, align 4
  %v6 = insertvalue { i32, i32 } zeroinitializer, i32 %v5, 1
  %v7 = insertvalue { i32, { i32, i32 }, { i32, i32 }, { i32, i32 }, { i32, <16 x i32> } } %v4, { i32, i32 } %v6, 3
  %v8 = extractvalue { i32, { i32, i32 }, { i32, i32 }, { i32, i32 }, { i32, <16 x i32> } } %v7, 0
  store i32 %v8, ptr addrspace(1) %p1, align 4
  %v9 = getelementptr i32, ptr addrspace(1) %p2, i64 %v0
  store i32 %v1, ptr addrspace(1) %v9, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
