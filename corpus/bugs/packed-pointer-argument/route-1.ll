; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 2 = 1112
; buffer: p1 4 = a5121314
; arg: buffer p0
; arg: buffer p1
; arg: value 4 = 01000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define internal spir_func ptr addrspace(4) @f0(<{ i8, ptr addrspace(4) }> %a0, ptr addrspace(1) %p0) noinline {
b0:
  %v0 = extractvalue <{ i8, ptr addrspace(4) }> %a0, 1
  %v1 = load i8, ptr addrspace(4) %v0, align 1
  %v2 = zext i8 %v1 to i32
  %v3 = and i32 %v2, 1
  %v4 = getelementptr i8, ptr addrspace(1) %p0, i32 %v3
  %v5 = addrspacecast ptr addrspace(1) %v4 to ptr addrspace(4)
  ret ptr addrspace(4) %v5
}

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, i32 %a0) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v1 = getelementptr i8, ptr addrspace(1) %p0, i32 %a0
  %v2 = addrspacecast ptr addrspace(1) %v1 to ptr addrspace(4)
  %v3 = insertvalue <{ i8, ptr addrspace(4) }> undef, ptr addrspace(4) %v2, 1
  %v4 = insertvalue <{ i8, ptr addrspace(4) }> %v3, i8 0, 0
  %v5 = call spir_func ptr addrspace(4) @f0(<{ i8, ptr addrspace(4) }> %v4, ptr addrspace(1) %p0)
  %v6 = load i8, ptr addrspace(4) %v5, align 1
  %v7 = zext i8 %v6 to i32
  %v8 = getelementptr i32, ptr addrspace(1) %p1, i64 %v0
  store i32 %v7, ptr addrspace(1) %v8, align 4
  ret void
}
