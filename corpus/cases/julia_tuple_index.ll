; igcfuzz case 3
; kernel: julia_tuple_index
; global: 8
; local: 4
; llc-opt-level: 2
; buffer: array1 16 =
;   a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5
; buffer: array2 16 =
;   f9ff0e00 ebff1c00 ddff2a00 cfff3800
; arg: buffer array1
; arg: buffer array2
; end of igcfuzz case

; Julia 1.12.5 compiled all but the kernel, from contrib/julia/testdata/corpus.jl.
target triple = "spir64-unknown-unknown"

define internal void @tuple_index(i64 signext %"i::Int64", ptr addrspace(1) %"out::LLVMPtr", ptr addrspace(1) %"input::LLVMPtr") {
top:
  %"new::Tuple" = alloca [3 x i16], align 2
  %0 = getelementptr i16, ptr addrspace(1) %"input::LLVMPtr", i64 %"i::Int64"
  %p.i = getelementptr i16, ptr addrspace(1) %0, i64 -1
  %x.i = load i16, ptr addrspace(1) %p.i, align 2
  %1 = add i16 %x.i, 1
  %2 = mul i16 %x.i, %x.i
  store i16 %x.i, ptr %"new::Tuple", align 2
  %3 = getelementptr inbounds i8, ptr %"new::Tuple", i64 2
  store i16 %1, ptr %3, align 2
  %4 = getelementptr inbounds i8, ptr %"new::Tuple", i64 4
  store i16 %2, ptr %4, align 2
  %5 = and i64 %"i::Int64", 1
  %6 = lshr i64 %"i::Int64", 2
  %7 = and i64 %6, 1
  %8 = getelementptr i16, ptr %"new::Tuple", i64 %5
  %9 = getelementptr i16, ptr %8, i64 %7
  %.unbox = load i16, ptr %9, align 2
  %10 = getelementptr i16, ptr addrspace(1) %"out::LLVMPtr", i64 %"i::Int64"
  %p.i1 = getelementptr i16, ptr addrspace(1) %10, i64 -1
  store i16 %.unbox, ptr addrspace(1) %p.i1, align 2
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @julia_tuple_index(ptr addrspace(1) %out, ptr addrspace(1) %input) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %i = add i64 %id, 1
  call void @tuple_index(i64 %i, ptr addrspace(1) %out, ptr addrspace(1) %input)
  ret void
}
