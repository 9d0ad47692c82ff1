; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 14 = 11121314 15161718 191a1b1c 1d1e
; buffer: p1 6 = 11121314 1516
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func <3 x float> @_Z12vloada_half3mPU3AS1KDh(i64, ptr addrspace(1))
declare spir_func void @_Z16vstore_half3_rteDv3_fmPU3AS1Dh(<3 x float>, i64, ptr addrspace(1))

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = call spir_func <3 x float> @_Z12vloada_half3mPU3AS1KDh(i64 1, ptr addrspace(1) %p0)
  call spir_func void @_Z16vstore_half3_rteDv3_fmPU3AS1Dh(<3 x float> %v0, i64 0, ptr addrspace(1) %p1)
  ret void
}
