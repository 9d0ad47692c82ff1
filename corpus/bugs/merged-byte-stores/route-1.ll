; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 1 = 11
; buffer: p1 52 =
;   11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
;   31323334 35363738 393a3b3c 3d3e3f40 41424344
; arg: buffer p0
; arg: buffer p1
; arg: value 1 = 01
; arg: value 1 = 02
; arg: value 1 = 03
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, i8 %a0, i8 %a1, i8 %a2) {
b0:
  %v0 = load i8, ptr addrspace(1) %p0, align 1
  %v1 = load i8, ptr addrspace(1) %p0, align 1
  %v2 = load i8, ptr addrspace(1) %p0, align 1
  %v3 = extractvalue [64 x i8] zeroinitializer, 24
  %v4 = getelementptr [64 x i8], ptr addrspace(1) %p1, i32 0, i32 24
  store i8 %v3, ptr addrspace(1) %v4, align 1
  %v5 = getelementptr [64 x i8], ptr addrspace(1) %p1, i32 0, i32 25
  store i8 %v0, ptr addrspace(1) %v5, align 1
  %v6 = getelementptr [64 x i8], ptr addrspace(1) %p1, i32 0, i32 26
  store i8 %a0, ptr addrspace(1) %v6, align 1
  %v7 = getelementptr [64 x i8], ptr addrspace(1) %p1, i32 0, i32 27
  store i8 0, ptr addrspace(1) %v7, align 1
  %v8 = extractvalue [64 x i8] zeroinitializer, 21
  %v9 = getelementptr [64 x i8], ptr addrspace(1) %p1, i32 0, i32 40
  store i8 %v8, ptr addrspace(1) %v9, align 1
  %v10 = getelementptr [64 x i8], ptr addrspace(1) %p1, i32 0, i32 41
  store i8 %v1, ptr addrspace(1) %v10, align 1
  %v11 = extractvalue [64 x i8] zeroinitializer, 56
  %v12 = getelementptr [64 x i8], ptr addrspace(1) %p1, i32 0, i32 42
  store i8 %v11, ptr addrspace(1) %v12, align 1
  %v13 = getelementptr [64 x i8], ptr addrspace(1) %p1, i32 0, i32 43
  store i8 %a1, ptr addrspace(1) %v13, align 1
  %v14 = extractvalue [64 x i8] zeroinitializer, 29
  %v15 = getelementptr [64 x i8], ptr addrspace(1) %p1, i32 0, i32 48
  store i8 %v14, ptr addrspace(1) %v15, align 1
  %v16 = getelementptr [64 x i8], ptr addrspace(1) %p1, i32 0, i32 49
  store i8 %v2, ptr addrspace(1) %v16, align 1
  %v17 = extractvalue [64 x i8] zeroinitializer, 38
  %v18 = getelementptr [64 x i8], ptr addrspace(1) %p1, i32 0, i32 50
  store i8 %v17, ptr addrspace(1) %v18, align 1
  %v19 = getelementptr [64 x i8], ptr addrspace(1) %p1, i32 0, i32 51
  store i8 %a2, ptr addrspace(1) %v19, align 1
  ret void
}
