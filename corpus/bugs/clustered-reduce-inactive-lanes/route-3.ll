; igcfuzz case 1
; kernel: k
; global: 2
; local: 2
; buffer: p0 8 = 11121314 15161718
; buffer: p1 8 = 11121314 15161718
; arg: buffer p0
; arg: buffer p1
; arg: value 4 = 01000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i32 @_Z30sub_group_clustered_reduce_andij(i32, i32)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, i32 %0) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v1 = icmp eq i64 %v0, 0
  br i1 %v1, label %b2, label %b1

b1:
  %v2 = call spir_func i32 @_Z30sub_group_clustered_reduce_andij(i32 0, i32 2)
  br label %b2

b2:
  %v3 = phi i32 [ 1, %b0 ], [ %v2, %b1 ]
  %v4 = getelementptr i32, ptr addrspace(1) %p0, i32 %v3
  br label %b3

b3:
  %1 = icmp eq i32 %0, 0
  br i1 %1, label %b3, label %b4

b4:
  %v6 = phi ptr addrspace(1) [ %v4, %b3 ]
  %v7 = load i32, ptr addrspace(1) %v6, align 4
  %v8 = getelementptr i32, ptr addrspace(1) %p1, i64 %v0
  store i32 %v7, ptr addrspace(1) %v8, align 4
  ret void
}
