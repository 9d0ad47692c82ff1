; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 16 = 11121314 15161718 191a1b1c 1d1e1f20
; buffer: p1 16 = 11121314 15161718 191a1b1c 1d1e1f20
; buffer: p2 16 = 11121314 15161718 191a1b1c 1d1e1f20
; arg: buffer p0
; arg: buffer p1
; arg: buffer p2
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define internal spir_func void @f0(ptr byval({ i32, { <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64> } }) %p0, ptr byval({ i32, { <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64> } }) %p1, ptr addrspace(1) %p2) noinline {
b0:
  store i32 0, ptr %p0, align 4
  %v0 = load <2 x i64>, ptr %p1, align 16
  store <2 x i64> %v0, ptr addrspace(1) %p2, align 16
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2) {
b0:
  %v0 = alloca { i32, { <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64> } }, align 16
  store <2 x i64> zeroinitializer, ptr addrspace(1) %p0, align 16
  call spir_func void @f0(ptr byval({ i32, { <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64> } }) %v0, ptr byval({ i32, { <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64>, <2 x i64> } }) %v0, ptr addrspace(1) %p1)
  %v1 = getelementptr i8, ptr %v0, i64 162
  %v2 = load <2 x i64>, ptr %v1, align 2
  store <2 x i64> %v2, ptr addrspace(1) %p2, align 16
  ret void
}
