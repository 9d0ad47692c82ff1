; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 8 = 11121314 15161718
; buffer: p1 4 = a5a5a5a5
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define internal spir_func void @f0(ptr sret({ i32, i32 }) %p0, { i32, i32 } %a0) noinline {
b0:
  %v0 = extractvalue { i32, i32 } %a0, 0
  store i32 %v0, ptr %p0, align 4
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = alloca { i32, i32 }, align 4
  %v1 = load { i32, i32 }, ptr addrspace(1) %p0, align 4
  call spir_func void @f0(ptr sret({ i32, i32 }) %v0, { i32, i32 } %v1)
  %v2 = load { i32, i32 }, ptr %v0, align 4
  %v3 = extractvalue { i32, i32 } %v2, 0
  store i32 %v3, ptr addrspace(1) %p1, align 4
  ret void
}
