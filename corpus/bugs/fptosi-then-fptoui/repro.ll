; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: out 16 = a5a5a5a5*4
; buffer: in 16 = 00c96947 00000000*3
; arg: buffer out
; arg: buffer in
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %pa = getelementptr <2 x float>, ptr addrspace(1) %in, i64 %id
  %pb = getelementptr float, ptr addrspace(1) %pa, i64 1
  %a = load float, ptr addrspace(1) %pa
  %b = load float, ptr addrspace(1) %pb
  %out2 = getelementptr i64, ptr addrspace(1) %out, i64 1
  %s = fptosi float %a to i16
  %u = fptoui float %a to i16
  store i16 %s, ptr addrspace(1) %out
  store i16 %u, ptr addrspace(1) %out2
  ret void
}
