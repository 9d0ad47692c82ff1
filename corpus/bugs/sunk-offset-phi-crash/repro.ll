; igcfuzz case 1
; kernel: case0_k
; global: 1
; local: 1
; buffer: p0 24 = 11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728
; buffer: p1 12 = 11121314 15161718 191a1b1c
; buffer: p2 12 = a5a5a5a5*3
; arg: buffer p0
; arg: buffer p1
; arg: buffer p2
; arg: value 4 = 01000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @case0_k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2, i32 %a0) {
b0:
  %v0 = getelementptr { i32, i32, i32 }, ptr addrspace(1) %p0, i32 1
  %v1 = getelementptr { i32, i32, i32 }, ptr addrspace(1) %v0, i32 0, i32 2
  %v2 = load i32, ptr addrspace(1) %v1, align 4
  %v3 = getelementptr { i32, i32, i32 }, ptr addrspace(1) %v0, i32 0, i32 1
  %v4 = load i32, ptr addrspace(1) %v3, align 4
  %v5 = insertvalue { i32, i32, i32 } zeroinitializer, i32 %v2, 2
  %v6 = insertvalue { i32, i32, i32 } %v5, i32 %v4, 1
  %v7 = and i32 %a0, 7
  %v8 = icmp eq i32 %v7, 0
  br i1 %v8, label %b3, label %b1

b1:
  %v9 = icmp eq i32 %v7, 7
  br i1 %v9, label %b3, label %b2

b2:
  %v10 = load { i32, i32, i32 }, ptr addrspace(1) %p1, align 4
  br label %b3

b3:
  %v11 = phi { i32, i32, i32 } [ %v6, %b0 ], [ poison, %b1 ], [ %v10, %b2 ]
  store { i32, i32, i32 } %v11, ptr addrspace(1) %p2, align 4
  ret void
}

define spir_kernel void @case1_k(ptr addrspace(1) %p0, i32 %a0) {
b0:
  %v0 = alloca [2 x i32], align 4
  %v1 = getelementptr [2 x i32], ptr %v0, i32 0, i32 %a0
  store i32 0, ptr %v1, align 4
  %v2 = load [2 x i32], ptr %v0, align 4
  store [2 x i32] %v2, ptr addrspace(1) %p0, align 4
  ret void
}
