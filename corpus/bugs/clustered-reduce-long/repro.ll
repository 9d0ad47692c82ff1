; igcfuzz case 1
; kernel: k
; global: 4
; local: 4
; buffer: p0 32 = 11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i64 @_Z30sub_group_clustered_reduce_minlj(i64, i32)

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v1 = icmp eq i64 %v0, 0
  br i1 %v1, label %b2, label %b1

b1:
  %v2 = call spir_func i64 @_Z30sub_group_clustered_reduce_minlj(i64 %v0, i32 2)
  %v3 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v4 = getelementptr i64, ptr addrspace(1) %p0, i64 %v3
  store i64 %v2, ptr addrspace(1) %v4, align 8
  br label %b2

b2:
  ret void
}
