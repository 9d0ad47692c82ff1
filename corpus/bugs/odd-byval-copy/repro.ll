; igcfuzz case 1
; kernel: k
; global: 16
; local: 16
; buffer: p0 16 = 11121314 15161718 191a1b1c 1d1e1f20
; arg: buffer p0
; arg: value 4 = 00000000
; arg: value 4 = 02000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

@g0 = internal addrspace(3) global [16 x i32] undef, align 4

declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func i64 @_Z13get_global_idj(i32)

define internal spir_func void @f0(ptr addrspace(3) %p0, ptr byval([5 x i8]) %p1, ptr byval([5 x i8]) %p2, ptr %p3, i32 %a0, i32 %a1) {
b0:
  %v0 = load i32, ptr addrspace(3) %p0, align 4
  %v1 = icmp eq i32 %a0, 0
  %v2 = getelementptr [5 x i8], ptr %p1, i32 0, i32 1
  %v3 = select i1 %v1, ptr %p1, ptr %v2
  store i8 1, ptr %v3, align 1
  %v4 = trunc i32 %v0 to i8
  %v5 = getelementptr [5 x i8], ptr %p2, i32 0, i32 %a1
  store i8 %v4, ptr %v5, align 1
  %v6 = getelementptr [5 x i8], ptr %p2, i32 0, i32 4
  %v7 = load i8, ptr %v6, align 1
  store i8 %v7, ptr %p3, align 1
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0, i32 %a1) {
b0:
  %v0 = alloca i8, align 1
  %v1 = alloca { i32, i32 }, align 4
  %v2 = call spir_func i64 @_Z12get_local_idj(i32 0)
  %v3 = call spir_func i64 @_Z13get_global_idj(i32 0)
  store i8 0, ptr %v1, align 1
  %v4 = getelementptr [5 x i8], ptr %v1, i32 0, i32 4
  store i8 0, ptr %v4, align 1
  %v5 = getelementptr [16 x i32], ptr addrspace(3) @g0, i64 0, i64 %v2
  call spir_func void @f0(ptr addrspace(3) %v5, ptr byval([5 x i8]) %v1, ptr byval([5 x i8]) %v1, ptr %v0, i32 %a0, i32 %a1)
  %v6 = load i8, ptr %v0, align 1
  %v7 = getelementptr i8, ptr addrspace(1) %p0, i64 %v3
  store i8 %v6, ptr addrspace(1) %v7, align 1
  ret void
}
