; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 32 = 11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
; arg: buffer p0
; arg: value 8 = 01000000 00000000
; arg: value 4 = 02000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define internal spir_func i64 @f0(i64 %a0) noinline {
b0:
  %v0 = add i64 1, %a0
  ret i64 %v0
}

define spir_kernel void @k(ptr addrspace(1) %p0, i64 %a0, i32 %a1) {
b0:
  %v0 = alloca [2 x { i64, i64 }], align 8
  %v1 = call spir_func i64 @f0(i64 %a0)
  call void @llvm.memset.p0.i64(ptr %v0, i8 0, i64 32, i1 false)
  %v2 = icmp eq i64 %v1, 0
  br i1 %v2, label %b1, label %b2

b1:
  %v3 = getelementptr [2 x { i64, i64 }], ptr %v0, i32 0, i32 %a1
  %v4 = getelementptr { i64, i64 }, ptr %v3, i32 0, i32 1
  call void @llvm.memset.p0.i64(ptr %v4, i8 0, i64 8, i1 false)
  br label %b2

b2:
  %v5 = load [2 x { i64, i64 }], ptr %v0, align 8
  store [2 x { i64, i64 }] %v5, ptr addrspace(1) %p0, align 8
  ret void
}
