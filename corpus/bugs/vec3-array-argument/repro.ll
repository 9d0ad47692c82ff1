; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p1 32 = 11121314 15161718 191a1b1c 1d1e1f20 21222324 25262728 292a2b2c 2d2e2f30
; arg: value 32 = ffffffff b4e6942f e5ce287d 00000000 8bcf292d 60ed148d 237821fe 00000000
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr byval({ [2 x <3 x i32>] }) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = load { [2 x <3 x i32>] }, ptr %p0, align 16
  store { [2 x <3 x i32>] } %v0, ptr addrspace(1) %p1, align 16
  ret void
}
