; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 16 = 11121314 15161718 191a1b1c 1d1e1f20
; arg: buffer p0
; arg: value 4 = 01000000
; arg: value 4 = 02000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare void @llvm.memcpy.p1.p0.i64(ptr addrspace(1), ptr, i64, i1)

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0, i32 %a1) {
b0:
  %v0 = alloca [2 x <2 x i32>], align 8
  %v1 = getelementptr [2 x <2 x i32>], ptr %v0, i32 0, i32 1
  store <2 x i32> zeroinitializer, ptr %v1, align 8
  %v2 = icmp eq i32 %a0, 0
  %v3 = getelementptr [2 x <2 x i32>], ptr %v0, i32 0, i32 %a1
  %v4 = select i1 %v2, ptr %v3, ptr %v0
  store <2 x i32> zeroinitializer, ptr %v4, align 8
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) %p0, ptr %v0, i64 16, i1 false)
  ret void
}
