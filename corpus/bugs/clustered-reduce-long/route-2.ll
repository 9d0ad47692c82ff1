; igcfuzz case 1
; kernel: k
; global: 6
; local: 6
; buffer: p0 24 = 9295978d 79a9e44b 010080ff 000000ff 000080ff 7f000000
; buffer: p1 40 = a5a5a5a5*10
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i64 @_Z30sub_group_clustered_reduce_maxlj(i64, i32)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v1 = getelementptr i32, ptr addrspace(1) %p0, i64 %v0
  %v2 = load i32, ptr addrspace(1) %v1, align 4
  %v3 = and i32 %v2, 1
  %v4 = icmp eq i32 %v3, 0
  br i1 %v4, label %b1, label %b2

b1:
  %v5 = call spir_func i64 @_Z30sub_group_clustered_reduce_maxlj(i64 %v0, i32 2)
  %v6 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v7 = getelementptr i64, ptr addrspace(1) %p1, i64 %v6
  store i64 %v5, ptr addrspace(1) %v7, align 8
  br label %b2

b2:
  ret void
}
