; igcfuzz case 1
; kernel: k
; global: 2
; local: 2
; buffer: p0 8 = 11121314 15161718
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define internal spir_func void @f0(ptr sret([1 x i32]) %p0) noinline {
b0:
  store [1 x i32] zeroinitializer, ptr %p0, align 4
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  %v0 = alloca [1 x i32], align 4
  call spir_func void @f0(ptr sret([1 x i32]) %v0)
  %v1 = load [1 x i32], ptr %v0, align 4
  %v2 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v3 = extractvalue [1 x i32] %v1, 0
  %v4 = getelementptr i32, ptr addrspace(1) %p0, i64 %v2
  store i32 %v3, ptr addrspace(1) %v4, align 4
  ret void
}
