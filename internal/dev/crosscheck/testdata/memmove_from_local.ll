; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: out 4 = a5a5a5a5
; arg: buffer out
; arg: value 8 = 04000000 00000000
; end of igcfuzz case

@shared = internal addrspace(3) global i32 undef, align 4

define spir_kernel void @k(ptr addrspace(1) %out, i64 %length) {
  store i32 7, ptr addrspace(3) @shared, align 4
  call void @llvm.memmove.p1.p3.i64(ptr addrspace(1) %out, ptr addrspace(3) @shared, i64 %length, i1 false)
  ret void
}

declare void @llvm.memmove.p1.p3.i64(ptr addrspace(1), ptr addrspace(3), i64, i1)
