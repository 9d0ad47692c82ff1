; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; spirv-extensions: +SPV_EXT_shader_atomic_float_add,+SPV_EXT_shader_atomic_float_min_max,+SPV_INTEL_cache_controls,+SPV_INTEL_memory_access_aliasing,+SPV_INTEL_subgroups,+SPV_KHR_expect_assume,+SPV_KHR_subgroup_rotate,+SPV_INTEL_arbitrary_precision_integers
; buffer: p0 8 = 11121314 15161718
; arg: buffer p0
; arg: value 4 = 01000000
; arg: value 1 = 02
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0, i8 %a1) {
b0:
  br label %b1

b1:
  %v0 = phi i64 [ 0, %b0 ], [ %v4, %b2 ]
  store i64 %v0, ptr addrspace(1) %p0, align 8
  %v1 = icmp eq i32 %a0, 0
  br i1 %v1, label %b2, label %b3

b2:
  %v2 = sext i8 %a1 to i64
  %v3 = trunc i64 %v2 to i17
  %v4 = zext i17 %v3 to i64
  br label %b1

b3:
  ret void
}
