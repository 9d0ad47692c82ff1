; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 32 = 11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func <4 x double> @_Z16__spirv_ocl_rintDv4_d(<4 x double>)

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  %v0 = call spir_func <4 x double> @_Z16__spirv_ocl_rintDv4_d(<4 x double> <double 0x43E0000000000000, double 0x43F0000000000000, double 65536.0, double 6.0>)
  store <4 x double> %v0, ptr addrspace(1) %p0, align 32
  ret void
}
