; igcfuzz case 1
; kernel: k
; global: 9
; local: 9
; buffer: p0 9 = 11121314 15161718 19
; arg: buffer p0
; arg: value 4 = 01000000
; arg: value 4 = 02000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0, i32 %a1) {
b0:
  %v0 = alloca [1 x i8], align 1
  call void @llvm.memset.p0.i32(ptr %v0, i8 1, i32 1, i1 false)
  %v1 = icmp eq i32 %a0, 0
  %v2 = getelementptr [1 x i8], ptr %v0, i32 0, i32 %a1
  %v3 = select i1 %v1, ptr %v2, ptr %v0
  %v4 = load i8, ptr %v3, align 1
  %v5 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v6 = getelementptr i8, ptr addrspace(1) %p0, i64 %v5
  store i8 %v4, ptr addrspace(1) %v6, align 1
  ret void
}
