; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 64 =
;   11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
;   31323334 35363738 393a3b3c 3d3e3fa5 41424344 45464748 494a4b4c 4d4e4f50
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func <8 x double> @_Z17__spirv_ocl_floorDv8_d(<8 x double>)

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  %v0 = call spir_func <8 x double> @_Z17__spirv_ocl_floorDv8_d(<8 x double> <double 44.0, double 45.0, double 46.0, double 47.0, double 48.0, double 49.0, double -0.0, double 0xC340000000000001>)
  store <8 x double> %v0, ptr addrspace(1) %p0, align 64
  ret void
}
