; igcfuzz case 3
; kernel: julia_helper_call
; global: 8
; local: 4
; llc-opt-level: 2
; buffer: array1 64 =
;   a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5
;   a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5 a5a5a5a5
; buffer: array2 32 =
;   f9ffffff 0e000000 ebffffff 1c000000 ddffffff 2a000000 cfffffff 38000000
; arg: buffer array1
; arg: buffer array2
; end of igcfuzz case

; Julia 1.12.5 compiled all but the kernel, from contrib/julia/testdata/corpus.jl.
target triple = "spir64-unknown-unknown"

define internal void @helper_call(i64 signext %"i::Int64", ptr addrspace(1) %"out::LLVMPtr", ptr addrspace(1) %"input::LLVMPtr") {
top:
  %"new::Tuple" = alloca [2 x i32], align 4
  %0 = alloca [2 x i32], align 4
  %1 = getelementptr i32, ptr addrspace(1) %"input::LLVMPtr", i64 %"i::Int64"
  %p.i = getelementptr i32, ptr addrspace(1) %1, i64 -1
  %x.i = load i32, ptr addrspace(1) %p.i, align 4
  %2 = trunc i64 %"i::Int64" to i32
  store i32 -9, ptr %"new::Tuple", align 4
  %3 = getelementptr inbounds i8, ptr %"new::Tuple", i64 4
  store i32 %2, ptr %3, align 4
  %4 = call [2 x i32] @widen_range(ptr nocapture nonnull readonly %"new::Tuple", i32 signext %x.i)
  %.fca.0.extract1 = extractvalue [2 x i32] %4, 0
  store i32 %.fca.0.extract1, ptr %0, align 4
  %.fca.1.extract2 = extractvalue [2 x i32] %4, 1
  %.fca.1.gep = getelementptr inbounds [2 x i32], ptr %0, i64 0, i64 1
  store i32 %.fca.1.extract2, ptr %.fca.1.gep, align 4
  %5 = ashr i32 %x.i, 1
  %6 = add nsw i32 %5, 20
  %7 = call [2 x i32] @widen_range(ptr nocapture nonnull readonly %0, i32 signext %6)
  %8 = getelementptr [2 x i32], ptr addrspace(1) %"out::LLVMPtr", i64 %"i::Int64"
  %p.i3 = getelementptr [2 x i32], ptr addrspace(1) %8, i64 -1
  %.elt = extractvalue [2 x i32] %7, 0
  store i32 %.elt, ptr addrspace(1) %p.i3, align 4
  %p.i3.repack4 = getelementptr [2 x i32], ptr addrspace(1) %8, i64 -1, i64 1
  %.elt5 = extractvalue [2 x i32] %7, 1
  store i32 %.elt5, ptr addrspace(1) %p.i3.repack4, align 4
  ret void
}

define internal [2 x i32] @widen_range(ptr nocapture noundef nonnull readonly align 4 dereferenceable(8) %"#2::Tuple", i32 signext %"x::Int32") {
top:
  %"#2::Tuple[2]_ptr" = getelementptr inbounds i8, ptr %"#2::Tuple", i64 4
  %"#2::Tuple.unbox" = load i32, ptr %"#2::Tuple", align 4
  %0 = call i32 @llvm.smin.i32(i32 %"#2::Tuple.unbox", i32 %"x::Int32")
  %"#2::Tuple[2]_ptr.unbox" = load i32, ptr %"#2::Tuple[2]_ptr", align 4
  %1 = call i32 @llvm.smax.i32(i32 %"#2::Tuple[2]_ptr.unbox", i32 %"x::Int32")
  %"new::Tuple.unbox.fca.0.insert" = insertvalue [2 x i32] zeroinitializer, i32 %0, 0
  %"new::Tuple.unbox.fca.1.insert" = insertvalue [2 x i32] %"new::Tuple.unbox.fca.0.insert", i32 %1, 1
  ret [2 x i32] %"new::Tuple.unbox.fca.1.insert"
}

declare i32 @llvm.smin.i32(i32, i32)

declare i32 @llvm.smax.i32(i32, i32)

declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture)

declare void @llvm.lifetime.end.p0(i64 immarg, ptr nocapture)

declare void @llvm.assume(i1 noundef)

declare void @llvm.memset.p0.i64(ptr nocapture writeonly, i8, i64, i1 immarg)

declare void @llvm.memcpy.p0.p0.i64(ptr noalias nocapture writeonly, ptr noalias nocapture readonly, i64, i1 immarg)

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @julia_helper_call(ptr addrspace(1) %out, ptr addrspace(1) %input) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %i = add i64 %id, 1
  call void @helper_call(i64 %i, ptr addrspace(1) %out, ptr addrspace(1) %input)
  ret void
}
