; igcfuzz case 1
; kernel: k
; global: 5
; local: 5
; buffer: p0 20 = 40c104e3 4535d81b ffffffff 67028e34 e8e7415b
; buffer: p1 40 = a5a5a5a5 a5a5a5a5 00000000*4 a5a5a5a5*4
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i64 @_Z30sub_group_clustered_reduce_xormj(i64, i32)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v1 = getelementptr i32, ptr addrspace(1) %p0, i64 %v0
  %v2 = load i32, ptr addrspace(1) %v1, align 4
  %v3 = mul i32 %v2, -1160196901
  %v4 = sext i32 %v3 to i64
  %v5 = icmp ule i64 %v4, 7901859955536157275
  br i1 %v5, label %b2, label %b1

b1:
  %v6 = call spir_func i64 @_Z30sub_group_clustered_reduce_xormj(i64 1, i32 4)
  %v7 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v8 = getelementptr i64, ptr addrspace(1) %p1, i64 %v7
  store i64 %v6, ptr addrspace(1) %v8, align 8
  br label %b2

b2:
  ret void
}
