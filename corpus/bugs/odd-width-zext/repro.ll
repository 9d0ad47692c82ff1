; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; spirv-extensions: +SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float_min_max,+SPV_INTEL_cache_controls,+SPV_INTEL_memory_access_aliasing,+SPV_INTEL_subgroups,+SPV_KHR_expect_assume,+SPV_KHR_subgroup_rotate,+SPV_INTEL_arbitrary_precision_integers
; buffer: p0 5 = b9e14c4b 58
; buffer: p1 8 = a5a5a5a5 a5a5a5a5
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = load i40, ptr addrspace(1) %p0, align 8
  %v1 = add i40 -313298669309, %v0
  %v2 = zext i40 %v1 to i64
  store i64 %v2, ptr addrspace(1) %p1, align 8
  ret void
}
