; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 32 = 11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
; buffer: p1 32 = 11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare <4 x i64> @llvm.fshr.v4i64(<4 x i64>, <4 x i64>, <4 x i64>)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v1 = getelementptr <4 x i64>, ptr addrspace(1) %p0, i64 %v0
  %v2 = load <4 x i64>, ptr addrspace(1) %v1, align 32
  %v3 = call <4 x i64> @llvm.fshr.v4i64(<4 x i64> <i64 1, i64 2, i64 3, i64 4>, <4 x i64> zeroinitializer, <4 x i64> %v2)
  store <4 x i64> %v3, ptr addrspace(1) %p1, align 32
  ret void
}
