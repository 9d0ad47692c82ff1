; igcfuzz case 1
; kernel: k
; global: 2
; local: 2
; buffer: p0 8 = 11121314 15161718
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i32 @_Z17__spirv_GroupIAddiij(i32, i32, i32)

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  %v0 = call spir_func i32 @_Z17__spirv_GroupIAddiij(i32 2, i32 1, i32 -2147483648)
  %v1 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v2 = getelementptr i32, ptr addrspace(1) %p0, i64 %v1
  store i32 %v0, ptr addrspace(1) %v2, align 4
  ret void
}
