; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; arg: buffer p0
; arg: value 4 = 00000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define internal spir_func i32 @f0(ptr byval([1 x i32]) %p0, ptr byval([1 x i32]) %p1, i32 %a0) noinline {
b0:
  %v0 = getelementptr [1 x i32], ptr %p0, i32 0, i32 %a0
  store i32 0, ptr %v0, align 4
  %v1 = load i32, ptr %p0, align 4
  %v2 = load i32, ptr %p1, align 4
  %v3 = add i32 %v1, %v2
  ret i32 %v3
}

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0) {
b0:
  %v0 = alloca [1 x i32], align 4
  call void @llvm.memset.p0.i64(ptr %v0, i8 -13, i64 4, i1 false)
  %v1 = call spir_func i32 @f0(ptr byval([1 x i32]) %v0, ptr byval([1 x i32]) %v0, i32 %a0)
  store i32 %v1, ptr addrspace(1) %p0, align 4
  ret void
}
