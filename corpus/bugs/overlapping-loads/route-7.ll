; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; buffer: p1 4 = 11121314
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

@g0 = internal addrspace(3) global { i32, i32, i32, i32 } undef, align 4

define internal spir_func i32 @f0(ptr addrspace(3) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2) noinline {
b0:
  %v0 = load i32, ptr addrspace(3) %p0, align 4
  store i32 %v0, ptr addrspace(1) %p1, align 4
  %v1 = getelementptr i8, ptr addrspace(3) %p0, i32 12
  %v2 = load i32, ptr addrspace(3) %v1, align 4
  %v3 = getelementptr i8, ptr addrspace(3) %p0, i32 11
  %v4 = load i32, ptr addrspace(3) %v3, align 1
  store i32 %v4, ptr addrspace(1) %p2, align 4
  %v5 = add i32 %v2, 1
  ret i32 %v5
}

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = getelementptr i8, ptr addrspace(3) @g0, i32 12
  store i32 0, ptr addrspace(3) %v0, align 4
  %v1 = call spir_func i32 @f0(ptr addrspace(3) @g0, ptr addrspace(1) %p0, ptr addrspace(1) %p1)
  ret void
}
