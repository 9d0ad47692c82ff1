; igcfuzz case 1
; kernel: k
; global: 2
; local: 2
; buffer: p0 16 = 00ffffff ffffffff b958746c 5019ec02
; buffer: p1 2 = 7400
; buffer: p2 4 = a5a5a5a5
; arg: buffer p0
; arg: buffer p1
; arg: buffer p2
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i16 @_Z30sub_group_clustered_reduce_minsj(i16, i32)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v1 = getelementptr i64, ptr addrspace(1) %p0, i64 %v0
  %v2 = load i64, ptr addrspace(1) %v1, align 8
  %v3 = icmp slt i64 %v2, 0
  br i1 %v3, label %b1, label %b2

b1:
  %v4 = call spir_func i16 @_Z30sub_group_clustered_reduce_minsj(i16 0, i32 2)
  br label %b3

b2:
  %v5 = load i16, ptr addrspace(1) %p1, align 2
  br label %b3

b3:
  %v6 = phi i16 [ %v4, %b1 ], [ %v5, %b2 ]
  %v7 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v8 = getelementptr i16, ptr addrspace(1) %p2, i64 %v7
  store i16 %v6, ptr addrspace(1) %v8, align 2
  ret void
}
