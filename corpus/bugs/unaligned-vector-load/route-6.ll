; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 16 = 11121314 15161718 191a1b1c 1d1e1f20
; buffer: p1 16 = a5a5a5a5*4
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v1 = getelementptr { <2 x i64> }, ptr addrspace(1) %p0, i64 %v0
  %v2 = load { <2 x i64> }, ptr addrspace(1) %v1, align 2
  %v3 = extractvalue { <2 x i64> } %v2, 0
  store <2 x i64> %v3, ptr addrspace(1) %p1, align 16
  ret void
}
