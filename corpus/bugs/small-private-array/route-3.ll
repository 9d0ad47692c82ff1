; igcfuzz case 1
; kernel: k
; global: 20
; local: 20
; buffer: p1 20 = 11121314 15161718 191a1b1c 1d1e1f20 21222324
; arg: value 2 = dd12
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

%S1 = type <{ [2 x i8] }>

@g0 = internal addrspace(3) global [20 x %S1] undef, align 1

declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func i64 @_Z13get_global_idj(i32)
declare void @llvm.memset.p3.i64(ptr addrspace(3), i8, i64, i1)

define spir_kernel void @k(ptr byval(%S1) align 1 %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = call spir_func i64 @_Z12get_local_idj(i32 0)
  %v1 = trunc i64 %v0 to i32
  %v2 = and i32 %v1, 1
  %v3 = sext i32 %v2 to i64
  %v4 = getelementptr [2 x i8], ptr %p0, i32 0, i64 %v3
  store i8 0, ptr %v4, align 1
  %v5 = getelementptr [20 x %S1], ptr addrspace(3) @g0, i64 0, i64 %v0
  call void @llvm.memset.p3.i64(ptr addrspace(3) %v5, i8 0, i64 2, i1 false)
  %v6 = load %S1, ptr %p0, align 1
  %v7 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v8 = extractvalue %S1 %v6, 0, 0
  %v9 = getelementptr i8, ptr addrspace(1) %p1, i64 %v7
  store i8 %v8, ptr addrspace(1) %v9, align 1
  ret void
}
