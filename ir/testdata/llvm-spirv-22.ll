target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-G1"
target triple = "spir64-unknown-unknown"

%struct.Item = type { i8, <2 x float>, [3 x i32] }

@weights = addrspace(2) constant [4 x i32] [i32 3, i32 1, i32 4, i32 1], align 4, !spirv.Decorations !0
@k.shared = internal addrspace(3) global [8 x i32] poison, align 4, !spirv.Decorations !4

; Function Attrs: noinline nounwind
define spir_func void @bump(ptr noalias sret(%struct.Item) align 8 captures(none) %0, ptr byval(%struct.Item) align 8 captures(none) %1, i32 %2) #0 !spirv.ParameterDecorations !10 {
  %4 = and i32 %2, 3
  %5 = zext i32 %4 to i64
  %6 = getelementptr inbounds [4 x i32], ptr addrspace(2) @weights, i64 0, i64 %5
  %7 = load i32, ptr addrspace(2) %6, align 4
  %8 = and i32 %2, 1
  %9 = zext i32 %8 to i64
  %10 = getelementptr inbounds %struct.Item, ptr %1, i64 0, i32 2, i64 %9
  %11 = load i32, ptr %10, align 4
  %12 = add nsw i32 %11, %7, !spirv.Decorations !18
  store i32 %12, ptr %10, align 4
  %13 = getelementptr inbounds %struct.Item, ptr %1, i64 0, i32 1
  %14 = load <2 x float>, ptr %13, align 8
  %15 = fmul <2 x float> %14, splat (float 0x3FB99999A0000000)
  store <2 x float> %15, ptr %13, align 8
  %16 = getelementptr inbounds %struct.Item, ptr %0, i64 0, i32 0
  %17 = getelementptr inbounds %struct.Item, ptr %1, i64 0, i32 0
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %16, ptr align 8 %17, i64 32, i1 false)
  ret void
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #1

; Function Attrs: nounwind
define spir_kernel void @k(ptr addrspace(1) captures(none) %0, ptr addrspace(1) readonly captures(none) %1, i32 %2) #2 !spirv.ParameterDecorations !20 !kernel_arg_addr_space !24 !kernel_arg_access_qual !25 !kernel_arg_type !26 !kernel_arg_type_qual !27 !kernel_arg_base_type !26 {
  %4 = alloca %struct.Item, align 8, !spirv.Decorations !28
  %5 = alloca %struct.Item, align 8, !spirv.Decorations !28
  %6 = call spir_func i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 0) #5
  %7 = insertelement <3 x i64> poison, i64 %6, i32 0
  %8 = call spir_func i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 1) #5
  %9 = insertelement <3 x i64> %7, i64 %8, i32 1
  %10 = call spir_func i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32 2) #5
  %11 = insertelement <3 x i64> %9, i64 %10, i32 2
  %12 = extractelement <3 x i64> %11, i32 0
  %13 = select i1 true, i64 %12, i64 0
  %14 = call spir_func i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 0) #5
  %15 = insertelement <3 x i64> poison, i64 %14, i32 0
  %16 = call spir_func i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 1) #5
  %17 = insertelement <3 x i64> %15, i64 %16, i32 1
  %18 = call spir_func i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 2) #5
  %19 = insertelement <3 x i64> %17, i64 %18, i32 2
  %20 = extractelement <3 x i64> %19, i32 0
  %21 = select i1 true, i64 %20, i64 0
  %22 = and i64 %21, 7
  %23 = getelementptr inbounds [8 x i32], ptr addrspace(3) @k.shared, i64 0, i64 %22
  store i32 %2, ptr addrspace(3) %23, align 4
  call spir_func void @_Z22__spirv_ControlBarrieriii(i32 2, i32 2, i32 272) #3
  %24 = getelementptr inbounds %struct.Item, ptr %4, i64 0, i32 0
  call void @llvm.lifetime.start.p0(ptr %4)
  %25 = getelementptr inbounds %struct.Item, ptr addrspace(1) %1, i64 %13, i32 0
  call void @llvm.memcpy.p0.p1.i64(ptr align 8 %24, ptr addrspace(1) align 8 %25, i64 32, i1 false)
  %26 = getelementptr inbounds [8 x i32], ptr addrspace(3) @k.shared, i64 0, i64 1
  %27 = load i32, ptr addrspace(3) %26, align 4
  %28 = icmp sgt i32 %27, 0
  br i1 %28, label %29, label %32

29:                                               ; preds = %3
  %30 = getelementptr inbounds %struct.Item, ptr %5, i64 0, i32 0
  %31 = getelementptr inbounds %struct.Item, ptr %4, i64 0, i32 2, i64 2
  br label %34

32:                                               ; preds = %47, %3
  %33 = getelementptr inbounds %struct.Item, ptr addrspace(1) %0, i64 %13, i32 0
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) align 8 %33, ptr align 8 %24, i64 32, i1 false)
  call void @llvm.lifetime.end.p0(ptr %4)
  ret void

34:                                               ; preds = %47, %29
  %35 = phi i32 [ %27, %29 ], [ %48, %47 ]
  %36 = phi i32 [ 0, %29 ], [ %49, %47 ]
  %37 = load i8, ptr %24, align 8
  %38 = sext i8 %37 to i32
  switch i32 %38, label %44 [
    i32 1, label %39
    i32 7, label %41
  ]

39:                                               ; preds = %34
  call void @llvm.lifetime.start.p0(ptr %5)
  call spir_func void @bump(ptr noalias sret(%struct.Item) align 8 captures(none) %5, ptr byval(%struct.Item) align 8 captures(none) %4, i32 %36) #0
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %24, ptr align 8 %30, i64 32, i1 false)
  call void @llvm.lifetime.end.p0(ptr %5)
  %40 = load i32, ptr addrspace(3) %26, align 4
  br label %47

41:                                               ; preds = %34
  %42 = trunc i32 %36 to i8
  %43 = xor i8 %42, 7
  store i8 %43, ptr %24, align 8
  br label %47

44:                                               ; preds = %34
  %45 = load i32, ptr %31, align 8
  %46 = add nsw i32 %45, 1, !spirv.Decorations !18
  store i32 %46, ptr %31, align 8
  br label %47

47:                                               ; preds = %44, %41, %39
  %48 = phi i32 [ %40, %39 ], [ %35, %41 ], [ %35, %44 ]
  %49 = add nuw nsw i32 %36, 1, !spirv.Decorations !29
  %50 = icmp slt i32 %49, %48
  br i1 %50, label %34, label %32
}

; Function Attrs: convergent nounwind
declare spir_func void @_Z22__spirv_ControlBarrieriii(i32, i32, i32) #3

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #4

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p1.i64(ptr noalias writeonly captures(none), ptr addrspace(1) noalias readonly captures(none), i64, i1 immarg) #1

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #4

; Function Attrs: nounwind willreturn memory(none)
declare spir_func i64 @_Z33__spirv_BuiltInGlobalInvocationIdi(i32) #5

; Function Attrs: nounwind willreturn memory(none)
declare spir_func i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32) #5

attributes #0 = { noinline nounwind }
attributes #1 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nounwind }
attributes #3 = { convergent nounwind }
attributes #4 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #5 = { nounwind willreturn memory(none) }

!spirv.MemoryModel = !{!5}
!opencl.enable.FP_CONTRACT = !{}
!spirv.Source = !{!6}
!opencl.spir.version = !{!7}
!opencl.ocl.version = !{!7}
!opencl.used.extensions = !{!8}
!opencl.used.optional.core.features = !{!8}
!spirv.Generator = !{!9}

!0 = !{!1, !2, !3}
!1 = !{i32 22}
!2 = !{i32 41, !"weights", i32 0}
!3 = !{i32 44, i32 4}
!4 = !{!3}
!5 = !{i32 2, i32 2}
!6 = !{i32 3, i32 200000}
!7 = !{i32 2, i32 0}
!8 = !{}
!9 = !{i16 6, i16 14}
!10 = !{!11, !16, !8}
!11 = !{!12, !13, !14, !15}
!12 = !{i32 38, i32 4}
!13 = !{i32 38, i32 5}
!14 = !{i32 38, i32 3}
!15 = !{i32 44, i32 8}
!16 = !{!17, !13, !15}
!17 = !{i32 38, i32 2}
!18 = !{!19}
!19 = !{i32 4469}
!20 = !{!21, !22, !8}
!21 = !{!13}
!22 = !{!13, !23}
!23 = !{i32 38, i32 6}
!24 = !{i32 1, i32 1, i32 0}
!25 = !{!"none", !"none", !"none"}
!26 = !{!"struct Item*", !"struct Item*", !"int"}
!27 = !{!"", !"", !""}
!28 = !{!15}
!29 = !{!19, !30}
!30 = !{i32 4470}
