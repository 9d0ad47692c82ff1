; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 100 =
;   11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
;   31323334 35363738 393a3b3c 3d3e3f40 41424344 45464748 494a4b4c 4d4e4f50
;   51525354 55565758 595a5b5c 5d5e5f60 61626364 65666768 696a6b6c 6d6e6f70
;   71111213
; arg: buffer p0
; arg: value 4 = 01000000
; arg: value 4 = 02000000
; arg: value 8 = 03000000 00000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0, i32 %a1, i64 %a2) {
b0:
  %v0 = alloca { i32, { i64, i32 }, i32 }, align 8
  %v1 = insertvalue { i32, { i64, i32 }, i32 } zeroinitializer, i32 %a0, 2
  call spir_func void @f0(ptr %v0, { i32, { i64, i32 }, i32 } %v1, i32 %a1)
  %v2 = load i32, ptr %v0, align 4
  %v3 = getelementptr { i32, { i64, i32 }, i32 }, ptr addrspace(1) %p0, i64 %a2
  store i32 %v2, ptr addrspace(1) %v3, align 4
  ret void
}

define internal spir_func void @f0(ptr %p0, { i32, { i64, i32 }, i32 } %a0, i32 %a1) noinline {
b0:
  %v0 = insertvalue { i32, { i64, i32 }, i32 } %a0, i32 0, 0
  store i32 0, ptr %p0, align 4
  %v1 = getelementptr { i32, { i64, i32 }, i32 }, ptr %p0, i32 0, i32 1
  %v2 = extractvalue { i32, { i64, i32 }, i32 } %v0, 1, 0
  store i64 %v2, ptr %v1, align 8
  %v3 = getelementptr { i64, i32 }, ptr %v1, i32 0, i32 1
  store i32 %a1, ptr %v3, align 4
  ret void
}
