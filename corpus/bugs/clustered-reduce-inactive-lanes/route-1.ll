; igcfuzz case 1
; kernel: k
; global: 2
; local: 2
; buffer: p0 2 = 1112
; buffer: p1 4 = 11121314
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i16 @_Z30sub_group_clustered_reduce_addsj(i16, i32)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v1 = icmp eq i64 %v0, 0
  %v2 = xor i1 true, %v1
  br i1 %v2, label %b1, label %b2

b1:
  %v3 = load i16, ptr addrspace(1) %p0, align 2
  br label %b3

b2:
  %v4 = call spir_func i16 @_Z30sub_group_clustered_reduce_addsj(i16 0, i32 8)
  br label %b3

b3:
  %v5 = phi i16 [ %v3, %b1 ], [ %v4, %b2 ]
  %v6 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v7 = getelementptr i16, ptr addrspace(1) %p1, i64 %v6
  store i16 %v5, ptr addrspace(1) %v7, align 2
  ret void
}
