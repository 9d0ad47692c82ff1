; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; options: -cl-opt-disable
; buffer: p0 4 = 11121314
; arg: buffer p0
; arg: value 4 = 20000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %0) {
b0:
  %v2 = insertvalue { i32, { i32, i32, { i32, i1, { i32, i1 } } } } zeroinitializer, i32 %0, 1, 2, 2, 0
  %v3 = insertvalue { i32, { i32, i32, { i32, i1, { i32, i1 } } } } %v2, i32 0, 1, 2, 0
  %v7 = extractvalue { i32, { i32, i32, { i32, i1, { i32, i1 } } } } %v3, 1, 2, 1
  %v8 = sext i1 %v7 to i32
  store i32 %v8, ptr addrspace(1) %p0, align 4
  ret void
}
