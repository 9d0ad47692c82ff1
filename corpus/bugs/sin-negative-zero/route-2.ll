; igcfuzz case 1
; kernel: k
; global: 5
; local: 5
; buffer: p0 180 =
;   00000000 64c1a1c2 01000000 01800000 00000000 aef096c3 ef734dbf a6abcb42
;   8212cb42 ec8affc3 00000047 00000000 ec8affc3 ffff7fcb 0000c0ff ffff7fcb
;   0000c0ff 00000000 00000080 4c6e0453 ffff7fcb 00000080 00000000 00000000
;   00000080 ec8affc3 00000040 ffff7fcb 00000080 0000c0ff 00000040 ffff7fcb
;   00000047 0000c0ff 00000000 00000000 01808100 00000080 ec8affc3 4c6e0453
;   00000040 ffff7fcb 00000047 00000080 0000c0ff
; buffer: p1 20 = a5a5a5a5*5
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func float @_Z15__spirv_ocl_sinf(float)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v1 = add i64 %v0, 40
  %v2 = getelementptr float, ptr addrspace(1) %p0, i64 %v1
  %v3 = load float, ptr addrspace(1) %v2, align 4
  %v4 = call spir_func float @_Z15__spirv_ocl_sinf(float %v3)
  %v5 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v6 = getelementptr float, ptr addrspace(1) %p1, i64 %v5
  store float %v4, ptr addrspace(1) %v6, align 4
  ret void
}
