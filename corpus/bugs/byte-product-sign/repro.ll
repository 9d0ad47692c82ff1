; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; arg: buffer p0
; arg: value 1 = ac
; arg: value 4 = 3a215705
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %p0, i8 %a0, i32 %a1) {
b0:
  %v0 = mul i8 %a0, -45
  %v1 = sext i8 %v0 to i32
  %v2 = icmp ult i32 %v1, 1245332033
  %v3 = select i1 %v2, i32 %v1, i32 %a1
  store i32 %v3, ptr addrspace(1) %p0, align 4
  ret void
}
