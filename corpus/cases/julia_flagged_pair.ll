; igcfuzz case 3
; kernel: julia_flagged_pair
; global: 8
; local: 4
; llc-opt-level: 2
; buffer: array1 96 =
;   a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5
;   a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5
;   a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5
; buffer: array2 32 =
;   0000e0c0 00006041 0000a8c1 0000e041 00000cc2 00002842 000044c2 00006042
; arg: buffer array1
; arg: buffer array2
; end of igcfuzz case

; Julia 1.12.5 compiled all but the kernel, from contrib/julia/testdata/corpus.jl.
target triple = "spir64-unknown-unknown"

define internal void @flagged_pair(i64 signext %"i::Int64", ptr addrspace(1) %"out::LLVMPtr", ptr addrspace(1) %"input::LLVMPtr") {
top:
  %0 = getelementptr float, ptr addrspace(1) %"input::LLVMPtr", i64 %"i::Int64"
  %p.i = getelementptr float, ptr addrspace(1) %0, i64 -1
  %x.i = load float, ptr addrspace(1) %p.i, align 4
  %1 = fcmp ogt float %x.i, 0.000000e+00
  %2 = trunc i64 %"i::Int64" to i32
  %3 = zext i1 %1 to i8
  %"new::Tuple1.unbox.fca.0.insert" = insertvalue { i8, { float, i32 } } zeroinitializer, i8 %3, 0
  %"new::Tuple1.unbox.fca.1.0.insert" = insertvalue { i8, { float, i32 } } %"new::Tuple1.unbox.fca.0.insert", float %x.i, 1, 0
  %"new::Tuple1.unbox.fca.1.1.insert" = insertvalue { i8, { float, i32 } } %"new::Tuple1.unbox.fca.1.0.insert", i32 %2, 1, 1
  %4 = getelementptr { i8, { float, i32 } }, ptr addrspace(1) %"out::LLVMPtr", i64 %"i::Int64"
  %p.i2 = getelementptr { i8, { float, i32 } }, ptr addrspace(1) %4, i64 -1
  store { i8, { float, i32 } } %"new::Tuple1.unbox.fca.1.1.insert", ptr addrspace(1) %p.i2, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @julia_flagged_pair(ptr addrspace(1) %out, ptr addrspace(1) %input) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %i = add i64 %id, 1
  call void @flagged_pair(i64 %i, ptr addrspace(1) %out, ptr addrspace(1) %input)
  ret void
}
