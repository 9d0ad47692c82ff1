; igcfuzz case 1
; kernel: k
; global: 7
; local: 7
; options: -cl-opt-disable
; buffer: p0 28 = 11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c
; buffer: p1 7 = 11121314 151617
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v1 = getelementptr i32, ptr addrspace(1) %p0, i64 %v0
  %v2 = load i32, ptr addrspace(1) %v1, align 4
  %v3 = trunc i32 %v2 to i8
  %v4 = insertvalue { { i32, i8, i8 }, i8 } zeroinitializer, i8 %v3, 0, 2
  %v6 = insertvalue { { i32, i8, i8 }, i8 } %v4, i32 1, 0, 0
  %v7 = extractvalue { { i32, i8, i8 }, i8 } %v6, 1
  %v8 = getelementptr i8, ptr addrspace(1) %p1, i64 %v0
  store i8 %v7, ptr addrspace(1) %v8, align 1
  ret void
}
