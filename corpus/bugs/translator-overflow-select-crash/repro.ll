; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 1 = 11
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare { i8, i1 } @llvm.uadd.with.overflow.i8(i8, i8)

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  %v0 = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 0, i8 0)
  %v1 = select i1 false, { i8, i1 } zeroinitializer, { i8, i1 } %v0
  %v2 = extractvalue { i8, i1 } %v1, 1
  %v3 = zext i1 %v2 to i8
  store i8 %v3, ptr addrspace(1) %p0, align 1
  ret void
}
