; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define internal spir_func i32 @f0(ptr byval([2 x <2 x i32>]) %p0) noinline {
b0:
  store <2 x i32> zeroinitializer, ptr %p0, align 8
  %v0 = getelementptr [2 x <2 x i32>], ptr %p0, i32 0, i32 1
  %v1 = load <2 x i32>, ptr %v0, align 8
  %v2 = extractelement <2 x i32> %v1, i32 0
  ret i32 %v2
}

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  %v0 = alloca [2 x <2 x i32>], align 8
  %v1 = getelementptr [2 x <2 x i32>], ptr %v0, i32 0, i32 1
  store <2 x i32> zeroinitializer, ptr %v1, align 8
  %v2 = call spir_func i32 @f0(ptr byval([2 x <2 x i32>]) %v0)
  store i32 %v2, ptr addrspace(1) %p0, align 4
  ret void
}
