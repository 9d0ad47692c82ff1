; ModuleID = 'sample.cl'
source_filename = "sample.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

%struct.Item = type { i8, <2 x float>, [3 x i32] }

@weights = dso_local local_unnamed_addr addrspace(2) constant [4 x i32] [i32 3, i32 1, i32 4, i32 1], align 4
@k.shared = internal unnamed_addr addrspace(3) global [8 x i32] undef, align 4

; Function Attrs: mustprogress nofree noinline norecurse nosync nounwind willreturn
define dso_local spir_func void @bump(%struct.Item* noalias nocapture writeonly sret(%struct.Item) align 8 %0, %struct.Item* nocapture noundef byval(%struct.Item) align 8 %1, i32 noundef %2) local_unnamed_addr #0 {
  %4 = and i32 %2, 3
  %5 = zext i32 %4 to i64
  %6 = getelementptr inbounds [4 x i32], [4 x i32] addrspace(2)* @weights, i64 0, i64 %5
  %7 = load i32, i32 addrspace(2)* %6, align 4, !tbaa !4
  %8 = and i32 %2, 1
  %9 = zext i32 %8 to i64
  %10 = getelementptr inbounds %struct.Item, %struct.Item* %1, i64 0, i32 2, i64 %9
  %11 = load i32, i32* %10, align 4, !tbaa !4
  %12 = add nsw i32 %11, %7
  store i32 %12, i32* %10, align 4, !tbaa !4
  %13 = getelementptr inbounds %struct.Item, %struct.Item* %1, i64 0, i32 1
  %14 = load <2 x float>, <2 x float>* %13, align 8, !tbaa !8
  %15 = fmul <2 x float> %14, <float 0x3FB99999A0000000, float 0x3FB99999A0000000>
  store <2 x float> %15, <2 x float>* %13, align 8, !tbaa !8
  %16 = getelementptr inbounds %struct.Item, %struct.Item* %0, i64 0, i32 0
  %17 = getelementptr inbounds %struct.Item, %struct.Item* %1, i64 0, i32 0
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* noundef nonnull align 8 dereferenceable(32) %16, i8* noundef nonnull align 8 dereferenceable(32) %17, i64 32, i1 false), !tbaa.struct !9
  ret void
}

; Function Attrs: argmemonly mustprogress nofree nounwind willreturn
declare void @llvm.memcpy.p0i8.p0i8.i64(i8* noalias nocapture writeonly, i8* noalias nocapture readonly, i64, i1 immarg) #1

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @k(%struct.Item addrspace(1)* nocapture noundef writeonly %0, %struct.Item addrspace(1)* nocapture noundef readonly %1, i32 noundef %2) local_unnamed_addr #2 !kernel_arg_addr_space !10 !kernel_arg_access_qual !11 !kernel_arg_type !12 !kernel_arg_base_type !12 !kernel_arg_type_qual !13 {
  %4 = alloca %struct.Item, align 8
  %5 = alloca %struct.Item, align 8
  %6 = tail call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #6
  %7 = tail call spir_func i64 @_Z12get_local_idj(i32 noundef 0) #6
  %8 = and i64 %7, 7
  %9 = getelementptr inbounds [8 x i32], [8 x i32] addrspace(3)* @k.shared, i64 0, i64 %8
  store i32 %2, i32 addrspace(3)* %9, align 4, !tbaa !4
  tail call spir_func void @_Z7barrierj(i32 noundef 1) #7
  %10 = getelementptr inbounds %struct.Item, %struct.Item* %4, i64 0, i32 0
  call void @llvm.lifetime.start.p0i8(i64 32, i8* nonnull %10) #8
  %11 = getelementptr inbounds %struct.Item, %struct.Item addrspace(1)* %1, i64 %6, i32 0
  call void @llvm.memcpy.p0i8.p1i8.i64(i8* noundef nonnull align 8 dereferenceable(32) %10, i8 addrspace(1)* noundef align 8 dereferenceable(32) %11, i64 32, i1 false), !tbaa.struct !9
  %12 = load i32, i32 addrspace(3)* getelementptr inbounds ([8 x i32], [8 x i32] addrspace(3)* @k.shared, i64 0, i64 1), align 4, !tbaa !4
  %13 = icmp sgt i32 %12, 0
  br i1 %13, label %14, label %17

14:                                               ; preds = %3
  %15 = getelementptr inbounds %struct.Item, %struct.Item* %5, i64 0, i32 0
  %16 = getelementptr inbounds %struct.Item, %struct.Item* %4, i64 0, i32 2, i64 2
  br label %19

17:                                               ; preds = %32, %3
  %18 = getelementptr inbounds %struct.Item, %struct.Item addrspace(1)* %0, i64 %6, i32 0
  call void @llvm.memcpy.p1i8.p0i8.i64(i8 addrspace(1)* noundef align 8 dereferenceable(32) %18, i8* noundef nonnull align 8 dereferenceable(32) %10, i64 32, i1 false), !tbaa.struct !9
  call void @llvm.lifetime.end.p0i8(i64 32, i8* nonnull %10) #8
  ret void

19:                                               ; preds = %14, %32
  %20 = phi i32 [ %12, %14 ], [ %33, %32 ]
  %21 = phi i32 [ 0, %14 ], [ %34, %32 ]
  %22 = load i8, i8* %10, align 8, !tbaa !14
  %23 = sext i8 %22 to i32
  switch i32 %23, label %29 [
    i32 1, label %24
    i32 7, label %26
  ]

24:                                               ; preds = %19
  call void @llvm.lifetime.start.p0i8(i64 32, i8* nonnull %15) #8
  call spir_func void @bump(%struct.Item* nonnull sret(%struct.Item) align 8 %5, %struct.Item* noundef nonnull byval(%struct.Item) align 8 %4, i32 noundef %21)
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* noundef nonnull align 8 dereferenceable(32) %10, i8* noundef nonnull align 8 dereferenceable(32) %15, i64 32, i1 false), !tbaa.struct !9
  call void @llvm.lifetime.end.p0i8(i64 32, i8* nonnull %15) #8
  %25 = load i32, i32 addrspace(3)* getelementptr inbounds ([8 x i32], [8 x i32] addrspace(3)* @k.shared, i64 0, i64 1), align 4, !tbaa !4
  br label %32

26:                                               ; preds = %19
  %27 = trunc i32 %21 to i8
  %28 = xor i8 %27, 7
  store i8 %28, i8* %10, align 8, !tbaa !14
  br label %32

29:                                               ; preds = %19
  %30 = load i32, i32* %16, align 8, !tbaa !4
  %31 = add nsw i32 %30, 1
  store i32 %31, i32* %16, align 8, !tbaa !4
  br label %32

32:                                               ; preds = %24, %26, %29
  %33 = phi i32 [ %25, %24 ], [ %20, %26 ], [ %20, %29 ]
  %34 = add nuw nsw i32 %21, 1
  %35 = icmp slt i32 %34, %33
  br i1 %35, label %19, label %17
}

; Function Attrs: argmemonly mustprogress nofree nosync nounwind willreturn
declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture) #3

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) local_unnamed_addr #4

; Function Attrs: convergent mustprogress nofree nounwind readnone willreturn
declare dso_local spir_func i64 @_Z12get_local_idj(i32 noundef) local_unnamed_addr #4

; Function Attrs: convergent
declare dso_local spir_func void @_Z7barrierj(i32 noundef) local_unnamed_addr #5

; Function Attrs: argmemonly mustprogress nofree nounwind willreturn
declare void @llvm.memcpy.p0i8.p1i8.i64(i8* noalias nocapture writeonly, i8 addrspace(1)* noalias nocapture readonly, i64, i1 immarg) #1

; Function Attrs: argmemonly mustprogress nofree nosync nounwind willreturn
declare void @llvm.lifetime.end.p0i8(i64 immarg, i8* nocapture) #3

; Function Attrs: argmemonly mustprogress nofree nounwind willreturn
declare void @llvm.memcpy.p1i8.p0i8.i64(i8 addrspace(1)* noalias nocapture writeonly, i8* noalias nocapture readonly, i64, i1 immarg) #1

attributes #0 = { mustprogress nofree noinline norecurse nosync nounwind willreturn "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #1 = { argmemonly mustprogress nofree nounwind willreturn }
attributes #2 = { convergent norecurse nounwind "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #3 = { argmemonly mustprogress nofree nosync nounwind willreturn }
attributes #4 = { convergent mustprogress nofree nounwind readnone willreturn "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #5 = { convergent "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #6 = { convergent nounwind readnone willreturn }
attributes #7 = { convergent nounwind }
attributes #8 = { nounwind }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!opencl.spir.version = !{!2}
!llvm.ident = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 2, i32 0}
!3 = !{!"Debian clang version 14.0.6"}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C/C++ TBAA"}
!8 = !{!6, !6, i64 0}
!9 = !{i64 0, i64 1, !8, i64 8, i64 8, !8, i64 16, i64 12, !8}
!10 = !{i32 1, i32 1, i32 0}
!11 = !{!"none", !"none", !"none"}
!12 = !{!"Item*", !"Item*", !"int"}
!13 = !{!"", !"const", !""}
!14 = !{!15, !6, i64 0}
!15 = !{!"", !6, i64 0, !6, i64 8, !6, i64 16}
