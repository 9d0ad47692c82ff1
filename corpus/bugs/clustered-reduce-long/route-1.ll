; igcfuzz case 1
; kernel: k
; global: 17
; local: 17
; buffer: p0 68 =
;   00000000 dbd564fc f5b10068 062f0bd8 7cba76b0 ffffffff b1984b9a 1c2d2a48
;   ccc8c595 da1a2b7b 1ca654f9 a83794dd 5d65c395 00000080 00000000 790387d1
;   2d7a3c14
; buffer: p1 120 = a5a5a5a5 a5a5a5a5 00000000*26 a5a5a5a5 a5a5a5a5
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i64 @_Z30sub_group_clustered_reduce_addlj(i64, i32)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v1 = getelementptr i32, ptr addrspace(1) %p0, i64 %v0
  %v2 = load i32, ptr addrspace(1) %v1, align 4
  %v3 = icmp eq i32 %v2, 0
  br i1 %v3, label %b1, label %b2

b1:
  %v4 = call spir_func i64 @_Z30sub_group_clustered_reduce_addlj(i64 1, i32 8)
  %v5 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v6 = getelementptr i64, ptr addrspace(1) %p1, i64 %v5
  store i64 %v4, ptr addrspace(1) %v6, align 8
  br label %b2

b2:
  ret void
}
