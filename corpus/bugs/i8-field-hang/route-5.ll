; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; buffer: p1 4 = 11121314
; arg: buffer p0
; arg: buffer p1
; arg: value 4 = 01000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define internal spir_func { i32, i1 } @f0(i32 %a0) {
b0:
  %v0 = icmp eq i32 %a0, 0
  br i1 %v0, label %b1, label %b2

b1:
  ret { i32, i1 } { i32 1, i1 false }

b2:
  ret { i32, i1 } zeroinitializer
}

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, i32 %a0) {
b0:
  %v0 = call spir_func { i32, i1 } @f0(i32 %a0)
  %v1 = extractvalue { i32, i1 } %v0, 1
  %v2 = zext i1 %v1 to i32
  store i32 %v2, ptr addrspace(1) %p0, align 4
  %v3 = extractvalue { i32, i1 } %v0, 0
  store i32 %v3, ptr addrspace(1) %p1, align 4
  ret void
}
