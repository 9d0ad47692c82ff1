; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 32 = 11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
; buffer: p1 16 = 11121314 15161718 191a1b1c 1d1e1f20
; buffer: p2 4 = 11121314
; arg: buffer p0
; arg: buffer p1
; arg: buffer p2
; arg: value 4 = 01000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare void @llvm.memcpy.p0.p1.i32(ptr, ptr addrspace(1), i32, i1)
declare void @llvm.memcpy.p0.p1.i64(ptr, ptr addrspace(1), i64, i1)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2, i32 %a0) {
b0:
  %v0 = alloca [2 x <3 x i32>], align 16
  %v1 = alloca <3 x i32>, align 16
  call void @llvm.memcpy.p0.p1.i32(ptr %v0, ptr addrspace(1) %p0, i32 32, i1 false)
  %v2 = icmp eq i32 %a0, 0
  %v3 = select i1 %v2, ptr %v0, ptr %v1
  call void @llvm.memcpy.p0.p1.i64(ptr %v3, ptr addrspace(1) %p1, i64 16, i1 false)
  %v4 = getelementptr [2 x <3 x i32>], ptr %v0, i32 0, i32 1
  %v5 = load <3 x i32>, ptr %v4, align 16
  %v6 = extractelement <3 x i32> %v5, i32 0
  %v7 = extractelement <3 x i32> %v5, i32 1
  %v8 = add i32 %v6, %v7
  store i32 %v8, ptr addrspace(1) %p2, align 4
  ret void
}
