; igcfuzz case 3
; kernel: julia_nested_struct
; global: 8
; local: 4
; llc-opt-level: 2
; buffer: array1 96 =
;   a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5
;   a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5
;   a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5
; buffer: array2 96 =
;   01000000 14000000 f9ff0000 02000000 14000000 0e000000 03000000 14000000
;   ebff0000 04000000 14000000 1c000000 05000000 14000000 ddff0000 06000000
;   14000000 2a000000 07000000 14000000 cfff0000 08000000 14000000 38000000
; arg: buffer array1
; arg: buffer array2
; end of igcfuzz case

; Julia 1.12.5 compiled all but the kernel, from contrib/julia/testdata/corpus.jl.
target triple = "spir64-unknown-unknown"

define internal void @nested_struct(i64 signext %"i::Int64", ptr addrspace(1) %"out::LLVMPtr", ptr addrspace(1) %"input::LLVMPtr") {
top:
  %0 = getelementptr { i8, { i32, i16 } }, ptr addrspace(1) %"input::LLVMPtr", i64 %"i::Int64"
  %p.i = getelementptr { i8, { i32, i16 } }, ptr addrspace(1) %0, i64 -1
  %x.i = load { i8, { i32, i16 } }, ptr addrspace(1) %p.i, align 4
  %.fca.0.extract = extractvalue { i8, { i32, i16 } } %x.i, 0
  %.fca.1.0.extract = extractvalue { i8, { i32, i16 } } %x.i, 1, 0
  %.fca.1.1.extract = extractvalue { i8, { i32, i16 } } %x.i, 1, 1
  %1 = sext i16 %.fca.1.1.extract to i32
  %2 = add i32 %.fca.1.0.extract, %1
  %.lobit = lshr i32 %2, 31
  %3 = trunc i32 %.lobit to i8
  %4 = add i8 %.fca.0.extract, %3
  %5 = call i32 @llvm.abs.i32(i32 %2, i1 false)
  %6 = sub i16 0, %.fca.1.1.extract
  %7 = icmp slt i32 %2, 0
  %8 = select i1 %7, i16 %6, i16 %.fca.1.1.extract
  %"new::Particle.unbox.fca.0.insert" = insertvalue { i8, { i32, i16 } } zeroinitializer, i8 %4, 0
  %"new::Particle.unbox.fca.1.0.insert" = insertvalue { i8, { i32, i16 } } %"new::Particle.unbox.fca.0.insert", i32 %5, 1, 0
  %"new::Particle.unbox.fca.1.1.insert" = insertvalue { i8, { i32, i16 } } %"new::Particle.unbox.fca.1.0.insert", i16 %8, 1, 1
  %9 = getelementptr { i8, { i32, i16 } }, ptr addrspace(1) %"out::LLVMPtr", i64 %"i::Int64"
  %p.i5 = getelementptr { i8, { i32, i16 } }, ptr addrspace(1) %9, i64 -1
  store { i8, { i32, i16 } } %"new::Particle.unbox.fca.1.1.insert", ptr addrspace(1) %p.i5, align 4
  ret void
}

declare i32 @llvm.abs.i32(i32, i1 immarg)

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @julia_nested_struct(ptr addrspace(1) %out, ptr addrspace(1) %input) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %i = add i64 %id, 1
  call void @nested_struct(i64 %i, ptr addrspace(1) %out, ptr addrspace(1) %input)
  ret void
}
