; igcfuzz case 1
; kernel: k
; global: 8
; local: 8
; buffer: p0 32 = 11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z21work_group_reduce_addm(i64)
declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  %v0 = call spir_func i64 @_Z21work_group_reduce_addm(i64 1)
  %v1 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v2 = trunc i64 %v0 to i32
  %v3 = getelementptr i32, ptr addrspace(1) %p0, i64 %v1
  store i32 %v2, ptr addrspace(1) %v3, align 4
  ret void
}
