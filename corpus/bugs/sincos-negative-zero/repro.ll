; igcfuzz case 1
; kernel: k
; global: 8
; local: 8
; buffer: p0 32 = 0100803f 010080df 01000000 0000e03f ffffffde 00000080 000080ff 00004000
; buffer: p1 32 = 7df056c0 3fbb7c42 a5a5a5f5 f3eca843 a5a5a5a5 bdde82c1 0801a2c0 84125df5
; buffer: p2 32 = 473b7443 98615742 0abec443 6b3f4442 2609c2bf 57123f43 f42b9842 9b157240
; arg: buffer p0
; arg: buffer p1
; arg: buffer p2
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func float @_Z6sincosfPU3AS1f(float, ptr addrspace(1))

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v1 = getelementptr float, ptr addrspace(1) %p0, i64 %v0
  %v2 = load float, ptr addrspace(1) %v1, align 4
  %v3 = getelementptr float, ptr addrspace(1) %p1, i64 %v0
  %v4 = call spir_func float @_Z6sincosfPU3AS1f(float %v2, ptr addrspace(1) %v3)
  %v5 = getelementptr float, ptr addrspace(1) %p2, i64 %v0
  store float %v4, ptr addrspace(1) %v5, align 4
  ret void
}
