; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; spirv-extensions: +SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float_min_max,+SPV_INTEL_cache_controls,+SPV_INTEL_memory_access_aliasing,+SPV_INTEL_subgroups,+SPV_KHR_expect_assume,+SPV_KHR_subgroup_rotate,+SPV_INTEL_arbitrary_precision_integers
; buffer: p0 8 = 11121314 15161718
; buffer: p1 2 = 1112
; buffer: p2 4 = 11121314
; arg: buffer p0
; arg: buffer p1
; arg: buffer p2
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func float @_Z13convert_floatm(i64)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2) {
b0:
  store i64 0, ptr addrspace(1) %p0, align 8
  %v0 = load i12, ptr addrspace(1) %p1, align 2
  %v1 = zext i12 %v0 to i64
  %v2 = call spir_func float @_Z13convert_floatm(i64 %v1)
  store float %v2, ptr addrspace(1) %p2, align 4
  ret void
}
