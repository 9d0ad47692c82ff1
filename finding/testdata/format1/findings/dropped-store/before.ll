target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-n8:16:32"
target triple = "spir64-unknown-unknown"
%structtype = type { i32, %structtype.0 }
%structtype.0 = type { i32 }

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0) {
b0:
  %v0 = insertvalue %structtype zeroinitializer, i32 %a0, 1, 0
  store %structtype %v0, ptr addrspace(1) %p0, align 4
  ret void
}
