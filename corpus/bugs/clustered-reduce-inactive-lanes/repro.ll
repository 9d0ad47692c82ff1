; igcfuzz case 1
; kernel: k
; global: 2
; local: 2
; buffer: p0 8 = 11121314 15161718
; arg: buffer p0
; arg: value 4 = 01000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i32 @_Z30sub_group_clustered_reduce_maxjj(i32, i32)

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v1 = trunc i64 %v0 to i32
  br label %b1

b1:
  %v2 = phi i32 [ 0, %b0 ], [ %a0, %b1 ]
  %v3 = phi i32 [ 1, %b0 ], [ 0, %b1 ]
  %v4 = icmp eq i32 %v2, %v1
  br i1 %v4, label %b1, label %b2

b2:
  %v5 = icmp eq i32 %v3, 0
  br i1 %v5, label %b3, label %b4

b3:
  %v6 = call spir_func i32 @_Z30sub_group_clustered_reduce_maxjj(i32 0, i32 4)
  br label %b4

b4:
  %v7 = phi i32 [ 1, %b2 ], [ %v6, %b3 ]
  %v8 = getelementptr i32, ptr addrspace(1) %p0, i64 %v0
  store i32 %v7, ptr addrspace(1) %v8, align 4
  ret void
}
