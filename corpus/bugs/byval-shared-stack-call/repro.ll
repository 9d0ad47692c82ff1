; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; options: -igc_opts 'FunctionControl=3'
; buffer: p0 4 = 11121314
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)

define internal spir_func i32 @f0(ptr byval({ i32, { i32, i32 }, { i32, i32 } }) %p0, ptr byval({ i32, { i32, i32 }, { i32, i32 } }) %p1) {
b0:
  call void @llvm.memset.p0.i32(ptr %p0, i8 96, i32 20, i1 false)
  %v0 = load i32, ptr %p0, align 4
  %v1 = load i32, ptr %p1, align 4
  %v2 = add i32 %v0, %v1
  ret i32 %v2
}

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  %v0 = alloca { i32, { i32, i32 }, { i32, i32 } }, align 4
  call void @llvm.memset.p0.i32(ptr %v0, i8 38, i32 20, i1 false)
  %v1 = call spir_func i32 @f0(ptr byval({ i32, { i32, i32 }, { i32, i32 } }) %v0, ptr byval({ i32, { i32, i32 }, { i32, i32 } }) %v0)
  store i32 %v1, ptr addrspace(1) %p0, align 4
  ret void
}
