; igcfuzz case 1
; kernel: case1_k
; global: 17
; local: 17
; buffer: p0 34 =
;   11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
;   3132
; buffer: p1 17 = 11121314 15161718 191a1b1c 1d1e1f20 21
; arg: buffer p0
; arg: buffer p1
; arg: value 8 = 01000000 00000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define spir_kernel void @case0_k() {
b0:
  %v0 = alloca i32, align 4
  call void @llvm.memset.p0.i64(ptr %v0, i8 -28, i64 4, i1 false)
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @case1_k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, i64 %a0) {
b0:
  %v0 = alloca [2 x i8], align 1
  %v1 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v2 = getelementptr [2 x i8], ptr addrspace(1) %p0, i64 %v1
  %v3 = load [2 x i8], ptr addrspace(1) %v2, align 1
  store [2 x i8] %v3, ptr %v0, align 1
  %v4 = getelementptr [2 x i8], ptr %v0, i32 0, i64 %a0
  %v5 = load i8, ptr %v4, align 1
  %v6 = getelementptr i8, ptr addrspace(1) %p1, i64 %v1
  store i8 %v5, ptr addrspace(1) %v6, align 1
  ret void
}
