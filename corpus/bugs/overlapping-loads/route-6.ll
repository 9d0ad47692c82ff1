; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 18 = 11121314 15161718 191a1b1c 1d1e1f20 2122
; buffer: p1 18 = a5a5a5a5 1516a5a5 a5a51b1c 1d1e1f20 2122
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = load { <{ i32, i16 }>, <{ i32, i16 }>, <{ i32, i16 }> }, ptr addrspace(1) %p0, align 1
  %v1 = extractvalue { <{ i32, i16 }>, <{ i32, i16 }>, <{ i32, i16 }> } %v0, 2, 0
  %v2 = trunc i32 %v1 to i16
  %v3 = insertvalue <{ i32, i16 }> zeroinitializer, i16 %v2, 1
  %v4 = extractvalue { <{ i32, i16 }>, <{ i32, i16 }>, <{ i32, i16 }> } %v0, 0, 0
  %v5 = insertvalue <{ i32, i16 }> %v3, i32 %v4, 0
  %v6 = insertvalue { <{ i32, i16 }>, <{ i32, i16 }>, <{ i32, i16 }> } zeroinitializer, <{ i32, i16 }> %v5, 0
  %v7 = extractvalue { <{ i32, i16 }>, <{ i32, i16 }>, <{ i32, i16 }> } %v0, 1, 0
  %v8 = insertvalue <{ i32, i16 }> zeroinitializer, i32 %v7, 0
  %v9 = insertvalue { <{ i32, i16 }>, <{ i32, i16 }>, <{ i32, i16 }> } %v6, <{ i32, i16 }> %v8, 1
  store { <{ i32, i16 }>, <{ i32, i16 }>, <{ i32, i16 }> } %v9, ptr addrspace(1) %p1, align 1
  ret void
}
