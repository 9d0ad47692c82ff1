; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 2 = 1112
; buffer: p1 8 = a5121314 15161718
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

@g0 = internal addrspace(3) global { <3 x i16>, <3 x i16>, <3 x i16>, <3 x i16>, <3 x i16>, <3 x i16>, <3 x i16>, <3 x i16> } undef, align 8
@g1 = internal addrspace(3) global <3 x i32> undef, align 16

declare spir_func i64 @_Z13get_global_idj(i32)
declare void @llvm.memset.p3.i64(ptr addrspace(3), i8, i64, i1)

define internal spir_func void @f0(ptr addrspace(3) %p0) noinline {
b0:
  store <3 x i32> zeroinitializer, ptr addrspace(3) %p0, align 16
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v1 = getelementptr i16, ptr addrspace(1) %p0, i64 %v0
  %v2 = load i16, ptr addrspace(1) %v1, align 2
  %v3 = zext i16 %v2 to i32
  %v4 = trunc i32 %v3 to i8
  call void @llvm.memset.p3.i64(ptr addrspace(3) @g0, i8 %v4, i64 64, i1 false)
  %v5 = load { <3 x i16>, <3 x i16>, <3 x i16>, <3 x i16>, <3 x i16>, <3 x i16>, <3 x i16>, <3 x i16> }, ptr addrspace(3) @g0, align 8
  %v6 = extractvalue { <3 x i16>, <3 x i16>, <3 x i16>, <3 x i16>, <3 x i16>, <3 x i16>, <3 x i16>, <3 x i16> } %v5, 0
  store <3 x i16> %v6, ptr addrspace(1) %p1, align 8
  call spir_func void @f0(ptr addrspace(3) @g1)
  ret void
}
