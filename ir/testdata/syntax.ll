; Every form of syntax that the parser takes, much of it in an unusual order or spelling.
source_filename = "syntax.c"
target triple = "spir64-unknown-unknown"
$pick = comdat any

%Late = type { i8, [2 x %0] }
%0 = type <{ half, {}, [0 x i64] }>
%Unused = type { fp128 }
%Hidden = type opaque

@text = private unnamed_addr addrspace(2) constant [12 x i8] c"a \22b\22; \\\0A\FF\00x", align 1
@"odd name" = internal addrspace(1) global %Late { i8 -1, [2 x %0] zeroinitializer }, section "data", align 8
@0 = internal addrspace(3) global [4 x i32] undef
@outside = external addrspace(1) externally_initialized global i32
@link = addrspace(1) global ptr addrspace(1) getelementptr inbounds nuw (i8, ptr addrspace(1) @later, i64 1)
@later = dso_local addrspace(1) global <{ i8, i128 }> <{ i8 255, i128 -170141183460469231731687303715884105728 }>
@llvm.used = appending global [1 x ptr] [ptr @pick], section "llvm.metadata"

define linkonce_odr hidden spir_func noundef range(i32 0, 9) i32 @pick(i32 noundef signext %0, i1 %"5", i32) local_unnamed_addr #7 comdat align 4 {
  add nuw nsw i32 %0, u0x1F
  br i1 %"5", label %"the end", label %7
7:
  %10 = or disjoint i32 %3, 64
  br label %"the end"
"the end":
  %r = phi i32 [ %3, %2 ], [ %10, %7 ], !custom !{!"inline", null}
  ret i32 %r
}

define spir_kernel void @k(ptr addrspace(1) captures(none) align(4) initializes((0, 4), (8, 12)) %out,
                           ptr byval(%Late) align 1 %s, <2 x float> nofpclass(nan inf) %v) "key"="a\22b" nounwind !reqd_work_group_size !1 {
entry:
  %slot = alloca [2 x i16], i32 3, align 16
  %far = alloca i8, addrspace(5)
  br label %first
second: /* uses a value that is defined below */
  %f = fadd fast <2 x float> %v, splat (float 1.5)
  %g = fmul nnan contract float 0x7FF4000020000000, -0.0
  %h = fsub half 0xH7D01, 1.0e+01
  %d = fdiv reassoc arcp afn nsz ninf double 1.0E-300, 0x1
  %n = fneg float 0x36A0000000000000
  %c = fcmp nnan ult float %g, %n
  %e = icmp samesign ult i32 %later, 4294967295
  %z = zext nneg i32 %later to i65
  %w = mul i65 %z, 36893488147419103231
  %t = trunc nuw nsw i65 %w to i24
  %q = udiv exact i24 %t, 2
  %m = shufflevector <2 x float> %f, <2 x float> poison, <3 x i32> <i32 1, i32 poison, i32 3>
  %l = extractelement <3 x float> %m, i8 0
  %i = insertelement <2 x float> zeroinitializer, float %l, i64 1
  %p = getelementptr nusw nuw %Late, ptr %s, i32 0, i32 1, i24 %q, i32 0
  %ps = getelementptr i32, ptr addrspace(1) %out, <2 x i64> <i64 0, i64 1>
  %a = load volatile %Late, ptr %s, !nontemporal !2
  %b = insertvalue %Late %a, half %h, 1, 1, 0, !custom !3
  %x = extractvalue %Late %b, 1, 0
  %y = select i1 %c, %0 %x, %0 <{ half 0xH3C00, {} {}, [0 x i64] zeroinitializer }>
  %fr = freeze %0 %y
  %r = tail call spir_func i32 @pick(i32 signext %later, i1 true, i32 ptrtoint (ptr addrspace(3) @0 to i32)) #7
  %u = notail call i32 @llvm.umax.i32(i32 %r, i32 add (i32 ptrtoint (ptr addrspace(3) @0 to i32), i32 1))
  call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @text, double %d)
  store volatile i32 %u, ptr addrspace(4) addrspacecast (ptr addrspace(1) @outside to ptr addrspace(4)), align 4
  switch i32 %u, label %never [ i32 -1, label %done i32 2, label %second ], !llvm.loop !3
first:
  %later = load i32, ptr addrspace(1) %out, align 4, !range !4
  br label %second
never:
  unreachable
done:
  ret void
}

declare !custom !2 spir_func i32 @printf(ptr addrspace(2) nocapture readonly, ...)

attributes #7 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read, inaccessiblemem: none) uwtable(sync) "flag" }

!named\20list = !{!5}
!5 = !{ptr @k, ptr addrspace(3) @0, %0 undef, float 2.5, !"text"}
!1 = !{i32 8, i32 1, i32 1}
!2 = !{i32 1}
!3 = distinct !{!3, !{!"llvm.loop.unroll.disable"}}
!4 = !{i32 0, i32 100}

define void @atomics(ptr addrspace(1) %p, i32 %x, float %y) {
  %a = atomicrmw volatile umax ptr addrspace(1) %p, i32 %x syncscope("workgroup") monotonic, align 4
  %b = atomicrmw fadd ptr addrspace(1) %p, float %y seq_cst, align 8
  %c = cmpxchg weak volatile ptr addrspace(1) %p, i32 %a, i32 1 acq_rel acquire, align 4
  %d = load atomic volatile float, ptr addrspace(1) %p syncscope("device") unordered, align 4
  store atomic float %b, ptr addrspace(1) %p release, align 4
  fence syncscope("singlethread") acquire
  ret void
}
