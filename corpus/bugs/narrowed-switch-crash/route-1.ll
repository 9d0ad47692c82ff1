; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; spirv-extensions: +SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float_min_max,+SPV_INTEL_cache_controls,+SPV_INTEL_memory_access_aliasing,+SPV_INTEL_subgroups,+SPV_KHR_expect_assume,+SPV_KHR_subgroup_rotate,+SPV_INTEL_arbitrary_precision_integers
; buffer: p0 4 = 11121314
; arg: buffer p0
; arg: value 4 = 01000000
; arg: value 4 = 02000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0, i32 %a1) {
b0:
  %v0 = icmp eq i32 %a0, 0
  %v1 = sext i1 %v0 to i32
  %v2 = trunc i32 %v1 to i2
  %v3 = trunc i32 %a1 to i2
  %v4 = icmp eq i2 %v2, %v3
  %v5 = sext i1 %v4 to i32
  store i32 %v5, ptr addrspace(1) %p0, align 4
  ret void
}
