; igcfuzz case 1
; kernel: case0_k
; global: 1
; local: 1
; buffer: p0 64 =
;   11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
;   31323334 35363738 393a3b3c 3d3e3f40 41424344 45464748 494a4b4c 4d4e4f50
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

@case0_g0 = internal addrspace(3) global { <8 x i32>, <8 x i32> } undef, align 32

declare spir_func i64 @_Z13get_global_idj(i32)
declare void @llvm.memset.p3.i64(ptr addrspace(3), i8, i64, i1)
declare spir_func i64 @_Z12get_group_idj(i32)

define spir_kernel void @case0_k(ptr addrspace(1) %p0) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v1 = call spir_func i64 @_Z12get_group_idj(i32 0)
  %v2 = trunc i64 %v1 to i32
  %v3 = trunc i32 %v2 to i8
  call void @llvm.memset.p3.i64(ptr addrspace(3) @case0_g0, i8 %v3, i64 64, i1 false)
  %v4 = load { <8 x i32>, <8 x i32> }, ptr addrspace(3) @case0_g0, align 32
  %v5 = getelementptr { <8 x i32>, <8 x i32> }, ptr addrspace(1) %p0, i64 %v0
  store { <8 x i32>, <8 x i32> } %v4, ptr addrspace(1) %v5, align 32
  ret void
}

define spir_kernel void @case1_k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, i32 %a0) {
b0:
  %v0 = load i32, ptr addrspace(1) %p0, align 4
  %v1 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v2 = trunc i64 %v1 to i32
  %v3 = add i32 %a0, %v2
  %v4 = add i32 %v3, 1
  br label %b1

b1:
  %v5 = phi i32 [ 0, %b0 ], [ %v8, %b1 ]
  %v6 = phi i32 [ %v0, %b0 ], [ %v7, %b1 ]
  %v7 = add i32 1, %v6
  %v8 = add i32 %v5, 1
  %v9 = icmp eq i32 %v5, %v4
  br i1 %v9, label %b1, label %b2

b2:
  %v10 = add i32 %v7, 1
  %v11 = insertvalue { i32, i32 } zeroinitializer, i32 %v10, 1
  %v12 = getelementptr { i32, i32 }, ptr addrspace(1) %p1, i64 %v1
  store { i32, i32 } %v11, ptr addrspace(1) %v12, align 4
  ret void
}
