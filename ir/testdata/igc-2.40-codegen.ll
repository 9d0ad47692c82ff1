; ------------------------------------------------
; OCL_asm39b61f31f114c241_codegen.ll
; ------------------------------------------------
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-n8:16:32-p131072:32:32:32-p131073:32:32:32"
target triple = "spir64-unknown-unknown"

%struct.Item = type { i8, <2 x float>, [3 x i32] }

@weights = addrspace(2) constant [4 x i32] [i32 3, i32 1, i32 4, i32 1], align 4, !spirv.Decorations !0
@k.shared = addrspace(3) global [8 x i32] undef, section "localSLM", align 4, !spirv.Decorations !4
@llvm.used = appending global [1 x ptr] [ptr addrspacecast (ptr addrspace(2) @weights to ptr)], section "llvm.metadata"

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none)
define spir_kernel void @Intel_Symbol_Table_Void_Program() #0 {
entry:
  ret void, !stats.blockFrequency.digits !493, !stats.blockFrequency.scale !494
}

; Function Attrs: convergent nounwind
define spir_kernel void @k(ptr addrspace(1) nocapture writeonly align 8 %0, ptr addrspace(1) nocapture readonly align 8 %1, i32 %2, <8 x i32> %r0, <8 x i32> %payloadHeader, <3 x i32> %enqueuedLocalSize, i16 %localIdX, i16 %localIdY, i16 %localIdZ, ptr addrspace(2) nocapture readnone %constBase, ptr nocapture readnone %privateBase, i32 %bufferOffset, i32 %bufferOffset1) #1 {
  %4 = call i16 @llvm.genx.GenISA.simdLaneId()
  %5 = extractelement <8 x i32> %r0, i32 5
  %6 = and i32 %5, -1024
  %7 = extractelement <8 x i32> %payloadHeader, i32 0
  %8 = extractelement <3 x i32> %enqueuedLocalSize, i32 0
  %9 = extractelement <8 x i32> %r0, i32 1
  %10 = call { i32, i32 } @llvm.genx.GenISA.mul.pair(i32 %8, i32 0, i32 %9, i32 0)
  %11 = extractvalue { i32, i32 } %10, 0
  %12 = extractvalue { i32, i32 } %10, 1
  %13 = zext i16 %localIdX to i32
  %14 = call { i32, i32 } @llvm.genx.GenISA.add.pair(i32 %11, i32 %12, i32 %13, i32 0)
  %15 = extractvalue { i32, i32 } %14, 0
  %16 = extractvalue { i32, i32 } %14, 1
  %17 = call { i32, i32 } @llvm.genx.GenISA.add.pair(i32 %15, i32 %16, i32 %7, i32 0)
  %18 = extractvalue { i32, i32 } %17, 0
  %19 = shl i16 %localIdX, 2
  %20 = and i16 %19, 28
  %21 = inttoptr i16 %20 to ptr addrspace(3)
  store i32 %2, ptr addrspace(3) %21, align 4
  call void @llvm.genx.GenISA.memoryfence(i1 true, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i32 0)
  call void @llvm.genx.GenISA.threadgroupbarrier()
  %22 = zext i16 %4 to i32
  %23 = shl nuw nsw i32 %22, 5
  %24 = add nuw nsw i32 %6, %23
  %25 = inttoptr i32 %24 to ptr
  %26 = shl i32 %18, 5
  %27 = add i32 %26, %bufferOffset1
  %28 = inttoptr i32 %27 to ptr addrspace(131073)
  %29 = load <8 x i32>, ptr addrspace(131073) %28, align 8
  store <8 x i32> %29, ptr %25, align 32, !user_as_priv !495
  %30 = inttoptr i32 4 to ptr addrspace(3)
  %31 = load i32, ptr addrspace(3) %30, align 4
  %32 = icmp sgt i32 %31, 0
  br i1 %32, label %33, label %.._crit_edge_crit_edge, !stats.blockFrequency.digits !496, !stats.blockFrequency.scale !497

.._crit_edge_crit_edge:                           ; preds = %3
  br label %._crit_edge, !stats.blockFrequency.digits !498, !stats.blockFrequency.scale !499

33:                                               ; preds = %3
  %34 = call i32 @llvm.genx.GenISA.simdSize()
  %35 = or i32 %24, 24
  %36 = inttoptr i32 %35 to ptr
  %37 = add i32 %34, %22
  %38 = shl i32 %37, 5
  %39 = add nuw nsw i32 %6, %38
  %40 = inttoptr i32 %39 to ptr
  %41 = shl i32 %34, 6
  %42 = add i32 %41, %23
  %43 = add nuw nsw i32 %6, %42
  %44 = inttoptr i32 %43 to ptr
  br label %NodeBlock, !stats.blockFrequency.digits !500, !stats.blockFrequency.scale !501

NodeBlock:                                        ; preds = %.NodeBlock_crit_edge.NodeBlock_crit_edge, %33
  %45 = phi i32 [ 0, %33 ], [ %55, %.NodeBlock_crit_edge.NodeBlock_crit_edge ]
  %46 = load i8, ptr %25, align 32, !user_as_priv !495
  %Pivot = icmp slt i8 %46, 7
  br i1 %Pivot, label %LeafBlock, label %LeafBlock21, !stats.blockFrequency.digits !502, !stats.blockFrequency.scale !503

LeafBlock21:                                      ; preds = %NodeBlock
  %SwitchLeaf22 = icmp eq i8 %46, 7
  br i1 %SwitchLeaf22, label %47, label %LeafBlock21.LeafBlock21._crit_edge_crit_edge, !stats.blockFrequency.digits !502, !stats.blockFrequency.scale !504

LeafBlock21.LeafBlock21._crit_edge_crit_edge:     ; preds = %LeafBlock21
  br label %LeafBlock21._crit_edge, !stats.blockFrequency.digits !505, !stats.blockFrequency.scale !506

47:                                               ; preds = %LeafBlock21
  %48 = trunc i32 %45 to i8
  %49 = xor i8 %48, 7
  store i8 %49, ptr %25, align 32, !user_as_priv !495
  br label %.NodeBlock_crit_edge, !stats.blockFrequency.digits !505, !stats.blockFrequency.scale !506

LeafBlock:                                        ; preds = %NodeBlock
  %SwitchLeaf = icmp eq i8 %46, 1
  br i1 %SwitchLeaf, label %52, label %LeafBlock.LeafBlock21._crit_edge_crit_edge, !stats.blockFrequency.digits !502, !stats.blockFrequency.scale !504

LeafBlock.LeafBlock21._crit_edge_crit_edge:       ; preds = %LeafBlock
  br label %LeafBlock21._crit_edge, !stats.blockFrequency.digits !505, !stats.blockFrequency.scale !506

LeafBlock21._crit_edge:                           ; preds = %LeafBlock.LeafBlock21._crit_edge_crit_edge, %LeafBlock21.LeafBlock21._crit_edge_crit_edge
  %50 = load i32, ptr %36, align 8, !user_as_priv !495
  %51 = add nsw i32 %50, 1, !spirv.Decorations !507
  store i32 %51, ptr %36, align 8, !user_as_priv !495
  br label %.NodeBlock_crit_edge, !stats.blockFrequency.digits !502, !stats.blockFrequency.scale !504

52:                                               ; preds = %LeafBlock
  %53 = load <8 x i32>, ptr %25, align 32
  store <8 x i32> %53, ptr %44, align 32
  call spir_func void @bump(ptr nonnull %40, ptr nonnull %44, i32 %45, ptr addrspace(2) %constBase), !user_as_priv !509
  %54 = load <8 x i32>, ptr %40, align 32, !user_as_priv !495
  store <8 x i32> %54, ptr %25, align 32, !user_as_priv !495
  br label %.NodeBlock_crit_edge, !stats.blockFrequency.digits !505, !stats.blockFrequency.scale !506

.NodeBlock_crit_edge:                             ; preds = %LeafBlock21._crit_edge, %47, %52
  %55 = add nuw nsw i32 %45, 1, !spirv.Decorations !510
  %56 = icmp slt i32 %55, %31
  br i1 %56, label %.NodeBlock_crit_edge.NodeBlock_crit_edge, label %._crit_edge.loopexit, !stats.blockFrequency.digits !502, !stats.blockFrequency.scale !503

._crit_edge.loopexit:                             ; preds = %.NodeBlock_crit_edge
  br label %._crit_edge, !stats.blockFrequency.digits !500, !stats.blockFrequency.scale !501

.NodeBlock_crit_edge.NodeBlock_crit_edge:         ; preds = %.NodeBlock_crit_edge
  br label %NodeBlock, !stats.blockFrequency.digits !512, !stats.blockFrequency.scale !503

._crit_edge:                                      ; preds = %.._crit_edge_crit_edge, %._crit_edge.loopexit
  %57 = add i32 %26, %bufferOffset
  %58 = load <8 x i32>, ptr %25, align 32, !user_as_priv !495
  %59 = inttoptr i32 %57 to ptr addrspace(131072)
  store <8 x i32> %58, ptr addrspace(131072) %59, align 8
  ret void, !stats.blockFrequency.digits !496, !stats.blockFrequency.scale !497
}

; Function Attrs: mustprogress nofree noinline nosync nounwind willreturn memory(argmem: readwrite)
define internal spir_func void @bump(ptr noalias nocapture nonnull writeonly sret(%struct.Item) align 8 %0, ptr nocapture nonnull byval(%struct.Item) align 8 %1, i32 %2, ptr addrspace(2) nocapture readnone %constBase) #2 {
  %4 = call { i32, i32 } @llvm.genx.GenISA.ptr.to.pair.p2(ptr addrspace(2) %constBase)
  %5 = extractvalue { i32, i32 } %4, 0
  %6 = extractvalue { i32, i32 } %4, 1
  %7 = shl i32 %2, 2
  %8 = and i32 %7, 12
  %9 = call { i32, i32 } @llvm.genx.GenISA.add.pair(i32 %5, i32 %6, i32 %8, i32 0)
  %10 = extractvalue { i32, i32 } %9, 0
  %11 = extractvalue { i32, i32 } %9, 1
  %12 = call ptr addrspace(2) @llvm.genx.GenISA.pair.to.ptr.p2(i32 %10, i32 %11)
  %13 = load <1 x i32>, ptr addrspace(2) %12, align 4
  %14 = extractelement <1 x i32> %13, i32 0
  %15 = call { i32, i32 } @llvm.genx.GenISA.ptr.to.pair.p0(ptr %1)
  %16 = extractvalue { i32, i32 } %15, 0
  %17 = add i32 %16, 16
  %18 = and i32 %7, 4
  %19 = or i32 %17, %18
  %20 = inttoptr i32 %19 to ptr
  %21 = load i32, ptr %20, align 4
  %22 = add nsw i32 %21, %14, !spirv.Decorations !507
  store i32 %22, ptr %20, align 4
  %23 = add i32 %16, 8
  %24 = inttoptr i32 %23 to ptr
  %25 = load <2 x float>, ptr %24, align 8
  %26 = extractelement <2 x float> %25, i32 0
  %27 = extractelement <2 x float> %25, i32 1
  %28 = fmul float %26, 0x3FB99999A0000000
  %29 = fmul float %27, 0x3FB99999A0000000
  %30 = insertelement <2 x float> undef, float %28, i32 0
  %31 = insertelement <2 x float> %30, float %29, i32 1
  store <2 x float> %31, ptr %24, align 8
  %32 = load <8 x i32>, ptr %1, align 8
  store <8 x i32> %32, ptr %0, align 8
  ret void, !stats.blockFrequency.digits !505, !stats.blockFrequency.scale !506
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture) #3

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(i64 immarg, ptr nocapture) #3

; Function Desc: 
; Output: 
; Arg 0: 
; Arg 1: 
; Arg 2: 
; Arg 3: 
; Arg 4: 
; Arg 5: 
; Arg 6: 
; Arg 7: 
; Arg 8: 
; Function Attrs: convergent nounwind memory(readwrite)
declare void @llvm.genx.GenISA.memoryfence(i1, i1, i1, i1, i1, i1, i1, i1, i32) #4

; Function Desc: 
; Output: 
; Function Attrs: convergent nounwind memory(readwrite)
declare void @llvm.genx.GenISA.threadgroupbarrier() #4

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias nocapture writeonly, ptr noalias nocapture readonly, i64, i1 immarg) #5

; Function Desc: 
; Output: 
; Function Attrs: nounwind willreturn memory(none)
declare i16 @llvm.genx.GenISA.simdLaneId() #6

; Function Desc: 
; Output: 
; Function Attrs: nounwind willreturn memory(none)
declare i32 @llvm.genx.GenISA.simdSize() #6

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @llvm.assume(i1 noundef) #7

; Function Desc: 
; Output: 
; Arg 0: 
; Arg 1: 
; Arg 2: 
; Arg 3: 
; Function Attrs: nounwind willreturn memory(none)
declare { i32, i32 } @llvm.genx.GenISA.mul.pair(i32, i32, i32, i32) #6

; Function Desc: 
; Output: 
; Arg 0: 
; Arg 1: 
; Arg 2: 
; Arg 3: 
; Function Attrs: nounwind willreturn memory(none)
declare { i32, i32 } @llvm.genx.GenISA.add.pair(i32, i32, i32, i32) #6

; Function Desc: 
; Output: 
; Arg 0: 
; Function Attrs: nounwind willreturn memory(none)
declare { i32, i32 } @llvm.genx.GenISA.ptr.to.pair.p2(ptr addrspace(2)) #6

; Function Desc: 
; Output: 
; Arg 0: 
; Arg 1: 
; Function Attrs: nounwind willreturn memory(none)
declare ptr addrspace(2) @llvm.genx.GenISA.pair.to.ptr.p2(i32, i32) #6

; Function Desc: 
; Output: 
; Arg 0: 
; Function Attrs: nounwind willreturn memory(none)
declare { i32, i32 } @llvm.genx.GenISA.ptr.to.pair.p0(ptr) #6

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) }
attributes #1 = { convergent nounwind "less-precise-fpmad"="true" }
attributes #2 = { mustprogress nofree noinline nosync nounwind willreturn memory(argmem: readwrite) "less-precise-fpmad"="true" }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #4 = { convergent nounwind memory(readwrite) }
attributes #5 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #6 = { nounwind willreturn memory(none) }
attributes #7 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: readwrite) }

!spirv.MemoryModel = !{!5}
!spirv.Source = !{!6}
!spirv.Generator = !{!7}
!igc.functions = !{!8, !11, !14}
!IGCMetadata = !{!15}
!opencl.ocl.version = !{!490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490}
!opencl.spir.version = !{!490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490, !490}
!llvm.ident = !{!491, !491, !491, !491, !491, !491, !491, !491, !491, !491, !491, !491, !491, !491, !491, !491, !491, !491, !491, !491, !491, !491, !491, !491}
!llvm.module.flags = !{!492}

!0 = !{!1, !2, !3}
!1 = !{i32 22}
!2 = !{i32 41, !"weights", i32 0}
!3 = !{i32 44, i32 4}
!4 = !{!3}
!5 = !{i32 2, i32 2}
!6 = !{i32 3, i32 200000}
!7 = !{i16 6, i16 14}
!8 = !{ptr @bump, !9}
!9 = !{!10}
!10 = !{!"function_type", i32 2}
!11 = !{ptr @k, !12}
!12 = !{!13}
!13 = !{!"function_type", i32 0}
!14 = !{ptr @Intel_Symbol_Table_Void_Program, !12}
!15 = !{!"ModuleMD", !16, !17, !131, !317, !348, !365, !386, !396, !398, !399, !414, !415, !416, !417, !418, !422, !423, !431, !432, !433, !434, !435, !436, !437, !438, !441, !443, !447, !448, !449, !450, !451, !452, !453, !454, !455, !456, !457, !458, !459, !460, !461, !313, !462, !467, !468, !470, !472, !475, !476, !477, !479, !480, !481, !486, !487, !488, !489}
!16 = !{!"isPrecise", i1 false}
!17 = !{!"compOpt", !18, !19, !20, !21, !22, !23, !24, !25, !26, !27, !28, !29, !30, !31, !32, !33, !34, !35, !36, !37, !38, !39, !40, !41, !42, !43, !44, !45, !46, !47, !48, !49, !50, !51, !52, !53, !54, !55, !56, !57, !58, !59, !60, !61, !62, !63, !64, !65, !66, !67, !68, !69, !70, !71, !72, !73, !74, !75, !76, !77, !78, !79, !80, !81, !82, !83, !84, !85, !86, !87, !88, !89, !90, !91, !92, !93, !94, !95, !96, !97, !98, !99, !100, !101, !102, !103, !104, !105, !106, !107, !108, !109, !110, !111, !112, !113, !114, !115, !116, !117, !118, !119, !120, !121, !122, !123, !124, !125, !126, !127, !128, !129, !130}
!18 = !{!"DenormsAreZero", i1 false}
!19 = !{!"BFTFDenormsAreZero", i1 false}
!20 = !{!"CorrectlyRoundedDivSqrt", i1 false}
!21 = !{!"OptDisable", i1 false}
!22 = !{!"MadEnable", i1 true}
!23 = !{!"NoSignedZeros", i1 false}
!24 = !{!"NoNaNs", i1 false}
!25 = !{!"FloatDenormMode16", !"FLOAT_DENORM_RETAIN"}
!26 = !{!"FloatDenormMode32", !"FLOAT_DENORM_RETAIN"}
!27 = !{!"FloatDenormMode64", !"FLOAT_DENORM_RETAIN"}
!28 = !{!"FloatDenormModeBFTF", !"FLOAT_DENORM_FLUSH_TO_ZERO"}
!29 = !{!"FloatRoundingMode", i32 0}
!30 = !{!"FloatCvtIntRoundingMode", i32 3}
!31 = !{!"LoadCacheDefault", i32 -1}
!32 = !{!"StoreCacheDefault", i32 -1}
!33 = !{!"VISAPreSchedRPThreshold", i32 0}
!34 = !{!"VISAPreSchedCtrl", i32 0}
!35 = !{!"SetLoopUnrollThreshold", i32 0}
!36 = !{!"UnsafeMathOptimizations", i1 false}
!37 = !{!"disableCustomUnsafeOpts", i1 false}
!38 = !{!"disableReducePow", i1 false}
!39 = !{!"disableSqrtOpt", i1 false}
!40 = !{!"FiniteMathOnly", i1 false}
!41 = !{!"FastRelaxedMath", i1 false}
!42 = !{!"DashGSpecified", i1 false}
!43 = !{!"FastCompilation", i1 false}
!44 = !{!"UseScratchSpacePrivateMemory", i1 true}
!45 = !{!"RelaxedBuiltins", i1 false}
!46 = !{!"SubgroupIndependentForwardProgressRequired", i1 true}
!47 = !{!"GreaterThan2GBBufferRequired", i1 true}
!48 = !{!"GreaterThan4GBBufferRequired", i1 false}
!49 = !{!"DisableA64WA", i1 false}
!50 = !{!"ForceEnableA64WA", i1 false}
!51 = !{!"PushConstantsEnable", i1 true}
!52 = !{!"HasPositivePointerOffset", i1 false}
!53 = !{!"HasBufferOffsetArg", i1 true}
!54 = !{!"BufferOffsetArgOptional", i1 true}
!55 = !{!"replaceGlobalOffsetsByZero", i1 false}
!56 = !{!"forcePixelShaderSIMDMode", i32 0}
!57 = !{!"forceTotalGRFNum", i32 0}
!58 = !{!"ForceGeomFFShaderSIMDMode", i32 0}
!59 = !{!"pixelShaderDoNotAbortOnSpill", i1 false}
!60 = !{!"UniformWGS", i1 false}
!61 = !{!"disableVertexComponentPacking", i1 false}
!62 = !{!"disablePartialVertexComponentPacking", i1 false}
!63 = !{!"PreferBindlessImages", i1 false}
!64 = !{!"UseBindlessMode", i1 false}
!65 = !{!"UseLegacyBindlessMode", i1 true}
!66 = !{!"disableMathRefactoring", i1 false}
!67 = !{!"atomicBranch", i1 false}
!68 = !{!"spillCompression", i1 false}
!69 = !{!"AllowLICM", i1 true}
!70 = !{!"DisableEarlyOut", i1 false}
!71 = !{!"ForceInt32DivRemEmu", i1 false}
!72 = !{!"ForceInt32DivRemEmuSP", i1 false}
!73 = !{!"DisableIntDivRemIncrementReduction", i1 false}
!74 = !{!"DisableFastestSingleCSSIMD", i1 false}
!75 = !{!"DisableFastestLinearScan", i1 false}
!76 = !{!"UseStatelessforPrivateMemory", i1 false}
!77 = !{!"EnableTakeGlobalAddress", i1 false}
!78 = !{!"IsLibraryCompilation", i1 false}
!79 = !{!"LibraryCompileSIMDSize", i32 0}
!80 = !{!"FastVISACompile", i1 false}
!81 = !{!"MatchSinCosPi", i1 false}
!82 = !{!"ExcludeIRFromZEBinary", i1 false}
!83 = !{!"EmitZeBinVISASections", i1 false}
!84 = !{!"FP64GenEmulationEnabled", i1 false}
!85 = !{!"FP64GenConvEmulationEnabled", i1 false}
!86 = !{!"allowDisableRematforCS", i1 false}
!87 = !{!"DisableIncSpillCostAllAddrTaken", i1 false}
!88 = !{!"DisableCPSOmaskWA", i1 false}
!89 = !{!"DisableFastestGopt", i1 false}
!90 = !{!"WaForceHalfPromotionComputeShader", i1 false}
!91 = !{!"WaForceHalfPromotionPixelVertexShader", i1 false}
!92 = !{!"DisableConstantCoalescing", i1 false}
!93 = !{!"EnableUndefAlphaOutputAsRed", i1 true}
!94 = !{!"WaEnableALTModeVisaWA", i1 false}
!95 = !{!"WaConvergentGradientsOnGenISA", i1 false}
!96 = !{!"WaDisableDualSIMD8", i1 false}
!97 = !{!"EnableLdStCombineforLoad", i1 false}
!98 = !{!"EnableLdStCombinewithDummyLoad", i1 false}
!99 = !{!"ForceUniformBuffer", i1 false}
!100 = !{!"ForceUniformSurfaceSampler", i1 false}
!101 = !{!"EnableIndependentSharedMemoryFenceFunctionality", i1 false}
!102 = !{!"NewSpillCostFunction", i1 false}
!103 = !{!"EnableVRT", i1 true}
!104 = !{!"ForceLargeGRFNum4RQ", i1 false}
!105 = !{!"DisableEUFusion", i1 false}
!106 = !{!"DisableFDivToFMulInvOpt", i1 false}
!107 = !{!"initializePhiSampleSourceWA", i1 false}
!108 = !{!"WaDisableSubspanUseNoMaskForCB", i1 false}
!109 = !{!"DisableLoosenSimd32Occu", i1 false}
!110 = !{!"FastestS1Options", i32 0}
!111 = !{!"DisableFastestForWaveIntrinsicsCS", i1 false}
!112 = !{!"ForceLinearWalkOnLinearUAV", i1 false}
!113 = !{!"LscSamplerRouting", i32 0}
!114 = !{!"UseBarrierControlFlowOptimization", i1 false}
!115 = !{!"EnableDynamicRQManagement", i1 false}
!116 = !{!"WaDisablePayloadCoalescing", i1 false}
!117 = !{!"Quad8InputThreshold", i32 0}
!118 = !{!"UseResourceLoopUnrollNested", i1 false}
!119 = !{!"DisableLoopUnroll", i1 false}
!120 = !{!"ForcePushConstantMode", i32 0}
!121 = !{!"UseInstructionHoistingOptimization", i1 false}
!122 = !{!"DisableResourceLoopDestLifeTimeStart", i1 false}
!123 = !{!"ForceVRTGRFCeiling", i32 0}
!124 = !{!"EnableSamplerBackingByLSC", i32 0}
!125 = !{!"UseLinearScanRA", i1 false}
!126 = !{!"DisableConvertingAtomicIAddToIncDec", i1 false}
!127 = !{!"ZeroInitRegistersBeforeExecution", i1 false}
!128 = !{!"VISASpillAllowed", i32 0}
!129 = !{!"ConstantCoalescingMaxBBDepthDelta", i32 0}
!130 = !{!"ConstantCoalescingDepthCheckMinBytes", i32 0}
!131 = !{!"FuncMD", !132, !133, !235, !236, !303, !304}
!132 = !{!"FuncMDMap[0]", ptr @bump}
!133 = !{!"FuncMDValue[0]", !134, !135, !139, !140, !141, !142, !143, !144, !151, !152, !153, !176, !189, !190, !191, !192, !193, !194, !195, !196, !197, !198, !199, !200, !201, !202, !203, !204, !205, !206, !207, !208, !209, !210, !211, !212, !213, !214, !215, !216, !220, !221, !225, !226, !230, !231}
!134 = !{!"localOffsets"}
!135 = !{!"workGroupWalkOrder", !136, !137, !138}
!136 = !{!"dim0", i32 0}
!137 = !{!"dim1", i32 0}
!138 = !{!"dim2", i32 0}
!139 = !{!"threadGroupSize", !136, !137, !138}
!140 = !{!"threadGroupSizeHint", !136, !137, !138}
!141 = !{!"vecTypeHint", !""}
!142 = !{!"funcArgs"}
!143 = !{!"argInfoList"}
!144 = !{!"implicitArgInfoList", !145}
!145 = !{!"implicitArgInfoListVec[0]", !146, !147, !148, !149, !150}
!146 = !{!"argId", i32 11}
!147 = !{!"explicitArgNum", i32 -1}
!148 = !{!"structArgOffset", i32 -1}
!149 = !{!"imgAccessFloatCoords", i32 -1}
!150 = !{!"imgAccessIntCoords", i32 -1}
!151 = !{!"functionType", !"UserFunction"}
!152 = !{!"requiredSubGroupSize", i32 0}
!153 = !{!"rtInfo", !154, !155, !156, !157, !158, !159, !160, !161, !162, !163, !164, !165, !166, !167, !168, !169, !171, !172, !173, !174, !175}
!154 = !{!"callableShaderType", !"NumberOfCallableShaderTypes"}
!155 = !{!"isContinuation", i1 false}
!156 = !{!"hasTraceRayPayload", i1 false}
!157 = !{!"hasHitAttributes", i1 false}
!158 = !{!"hasCallableData", i1 false}
!159 = !{!"ShaderStackSize", i32 0}
!160 = !{!"ShaderHash", i64 0}
!161 = !{!"ShaderName", !""}
!162 = !{!"ParentName", !""}
!163 = !{!"SlotNum", ptr null}
!164 = !{!"NOSSize", i32 0}
!165 = !{!"globalRootSignatureSize", i32 0}
!166 = !{!"Entries"}
!167 = !{!"SpillUnions"}
!168 = !{!"CustomHitAttrSizeInBytes", i32 0}
!169 = !{!"Types", !170}
!170 = !{!"FullFrameTys"}
!171 = !{!"Aliases"}
!172 = !{!"numSyncRTStacks", i32 0}
!173 = !{!"NumCoherenceHintBits", i32 0}
!174 = !{!"useSyncHWStack", i1 false}
!175 = !{!"OriginatingShaderName", !""}
!176 = !{!"resAllocMD", !177, !178, !179, !180, !188}
!177 = !{!"uavsNumType", i32 0}
!178 = !{!"srvsNumType", i32 0}
!179 = !{!"samplersNumType", i32 0}
!180 = !{!"argAllocMDList", !181, !185, !186, !187}
!181 = !{!"argAllocMDListVec[0]", !182, !183, !184}
!182 = !{!"type", i32 0}
!183 = !{!"extensionType", i32 -1}
!184 = !{!"indexType", i32 -1}
!185 = !{!"argAllocMDListVec[1]", !182, !183, !184}
!186 = !{!"argAllocMDListVec[2]", !182, !183, !184}
!187 = !{!"argAllocMDListVec[3]", !182, !183, !184}
!188 = !{!"inlineSamplersMD"}
!189 = !{!"maxByteOffsets"}
!190 = !{!"IsInitializer", i1 false}
!191 = !{!"IsFinalizer", i1 false}
!192 = !{!"CompiledSubGroupsNumber", i32 0}
!193 = !{!"maxRegPressureSimd16", i32 29}
!194 = !{!"maxRegPressureSimd32", i32 57}
!195 = !{!"maxRegUniformPressure", i32 20}
!196 = !{!"maxRegNonUniformPressure", i32 56}
!197 = !{!"bestGuessSimd", i32 8}
!198 = !{!"hasInlineVmeSamplers", i1 false}
!199 = !{!"localSize", i32 0}
!200 = !{!"localIDPresent", i1 false}
!201 = !{!"groupIDPresent", i1 false}
!202 = !{!"privateMemoryPerWI", i32 96}
!203 = !{!"prevFPOffset", i32 0}
!204 = !{!"globalIDPresent", i1 false}
!205 = !{!"hasSyncRTCalls", i1 false}
!206 = !{!"hasPrintfCalls", i1 false}
!207 = !{!"hasDPAS", i1 false}
!208 = !{!"requireAssertBuffer", i1 false}
!209 = !{!"requireSyncBuffer", i1 false}
!210 = !{!"hasIndirectCalls", i1 false}
!211 = !{!"hasNonKernelArgLoad", i1 false}
!212 = !{!"hasNonKernelArgStore", i1 false}
!213 = !{!"hasNonKernelArgAtomic", i1 false}
!214 = !{!"UserAnnotations"}
!215 = !{!"m_OpenCLArgAddressSpaces"}
!216 = !{!"m_OpenCLArgAccessQualifiers", !217, !218, !219}
!217 = !{!"m_OpenCLArgAccessQualifiersVec[0]", !"none"}
!218 = !{!"m_OpenCLArgAccessQualifiersVec[1]", !"none"}
!219 = !{!"m_OpenCLArgAccessQualifiersVec[2]", !"none"}
!220 = !{!"m_OpenCLArgTypes"}
!221 = !{!"m_OpenCLArgBaseTypes", !222, !223, !224}
!222 = !{!"m_OpenCLArgBaseTypesVec[0]", !"ptr"}
!223 = !{!"m_OpenCLArgBaseTypesVec[1]", !"ptr"}
!224 = !{!"m_OpenCLArgBaseTypesVec[2]", !"i32"}
!225 = !{!"m_OpenCLArgTypeQualifiers"}
!226 = !{!"m_OpenCLArgNames", !227, !228, !229}
!227 = !{!"m_OpenCLArgNamesVec[0]", !""}
!228 = !{!"m_OpenCLArgNamesVec[1]", !""}
!229 = !{!"m_OpenCLArgNamesVec[2]", !""}
!230 = !{!"m_OpenCLArgScalarAsPointers"}
!231 = !{!"m_OptsToDisablePerFunc", !232, !233, !234}
!232 = !{!"m_OptsToDisablePerFuncSet[0]", !"IGC-AddressArithmeticSinking"}
!233 = !{!"m_OptsToDisablePerFuncSet[1]", !"IGC-AllowSimd32Slicing"}
!234 = !{!"m_OptsToDisablePerFuncSet[2]", !"IGC-SinkLoadOpt"}
!235 = !{!"FuncMDMap[1]", ptr @k}
!236 = !{!"FuncMDValue[1]", !237, !241, !139, !140, !141, !142, !143, !244, !265, !152, !153, !266, !189, !190, !191, !192, !283, !284, !195, !285, !197, !198, !286, !200, !201, !202, !203, !204, !205, !206, !207, !208, !209, !210, !211, !212, !213, !214, !287, !216, !291, !295, !299, !226, !230, !231}
!237 = !{!"localOffsets", !238}
!238 = !{!"localOffsetsVec[0]", !239, !240}
!239 = !{!"m_Offset", i32 0}
!240 = !{!"m_Var", ptr addrspace(3) @k.shared}
!241 = !{!"workGroupWalkOrder", !136, !242, !243}
!242 = !{!"dim1", i32 1}
!243 = !{!"dim2", i32 2}
!244 = !{!"implicitArgInfoList", !245, !247, !249, !251, !253, !255, !257, !258, !260, !263}
!245 = !{!"implicitArgInfoListVec[0]", !246, !147, !148, !149, !150}
!246 = !{!"argId", i32 0}
!247 = !{!"implicitArgInfoListVec[1]", !248, !147, !148, !149, !150}
!248 = !{!"argId", i32 1}
!249 = !{!"implicitArgInfoListVec[2]", !250, !147, !148, !149, !150}
!250 = !{!"argId", i32 7}
!251 = !{!"implicitArgInfoListVec[3]", !252, !147, !148, !149, !150}
!252 = !{!"argId", i32 8}
!253 = !{!"implicitArgInfoListVec[4]", !254, !147, !148, !149, !150}
!254 = !{!"argId", i32 9}
!255 = !{!"implicitArgInfoListVec[5]", !256, !147, !148, !149, !150}
!256 = !{!"argId", i32 10}
!257 = !{!"implicitArgInfoListVec[6]", !146, !147, !148, !149, !150}
!258 = !{!"implicitArgInfoListVec[7]", !259, !147, !148, !149, !150}
!259 = !{!"argId", i32 13}
!260 = !{!"implicitArgInfoListVec[8]", !261, !262, !148, !149, !150}
!261 = !{!"argId", i32 15}
!262 = !{!"explicitArgNum", i32 0}
!263 = !{!"implicitArgInfoListVec[9]", !261, !264, !148, !149, !150}
!264 = !{!"explicitArgNum", i32 1}
!265 = !{!"functionType", !"KernelFunction"}
!266 = !{!"resAllocMD", !267, !178, !179, !268, !188}
!267 = !{!"uavsNumType", i32 2}
!268 = !{!"argAllocMDList", !269, !272, !186, !187, !274, !275, !276, !277, !278, !279, !280, !281, !282}
!269 = !{!"argAllocMDListVec[0]", !270, !183, !271}
!270 = !{!"type", i32 1}
!271 = !{!"indexType", i32 0}
!272 = !{!"argAllocMDListVec[1]", !270, !183, !273}
!273 = !{!"indexType", i32 1}
!274 = !{!"argAllocMDListVec[4]", !182, !183, !184}
!275 = !{!"argAllocMDListVec[5]", !182, !183, !184}
!276 = !{!"argAllocMDListVec[6]", !182, !183, !184}
!277 = !{!"argAllocMDListVec[7]", !182, !183, !184}
!278 = !{!"argAllocMDListVec[8]", !182, !183, !184}
!279 = !{!"argAllocMDListVec[9]", !182, !183, !184}
!280 = !{!"argAllocMDListVec[10]", !182, !183, !184}
!281 = !{!"argAllocMDListVec[11]", !182, !183, !184}
!282 = !{!"argAllocMDListVec[12]", !182, !183, !184}
!283 = !{!"maxRegPressureSimd16", i32 27}
!284 = !{!"maxRegPressureSimd32", i32 53}
!285 = !{!"maxRegNonUniformPressure", i32 52}
!286 = !{!"localSize", i32 32}
!287 = !{!"m_OpenCLArgAddressSpaces", !288, !289, !290}
!288 = !{!"m_OpenCLArgAddressSpacesVec[0]", i32 1}
!289 = !{!"m_OpenCLArgAddressSpacesVec[1]", i32 1}
!290 = !{!"m_OpenCLArgAddressSpacesVec[2]", i32 0}
!291 = !{!"m_OpenCLArgTypes", !292, !293, !294}
!292 = !{!"m_OpenCLArgTypesVec[0]", !"struct Item*"}
!293 = !{!"m_OpenCLArgTypesVec[1]", !"struct Item*"}
!294 = !{!"m_OpenCLArgTypesVec[2]", !"int"}
!295 = !{!"m_OpenCLArgBaseTypes", !296, !297, !298}
!296 = !{!"m_OpenCLArgBaseTypesVec[0]", !"struct Item*"}
!297 = !{!"m_OpenCLArgBaseTypesVec[1]", !"struct Item*"}
!298 = !{!"m_OpenCLArgBaseTypesVec[2]", !"int"}
!299 = !{!"m_OpenCLArgTypeQualifiers", !300, !301, !302}
!300 = !{!"m_OpenCLArgTypeQualifiersVec[0]", !""}
!301 = !{!"m_OpenCLArgTypeQualifiersVec[1]", !""}
!302 = !{!"m_OpenCLArgTypeQualifiersVec[2]", !""}
!303 = !{!"FuncMDMap[2]", ptr @Intel_Symbol_Table_Void_Program}
!304 = !{!"FuncMDValue[2]", !134, !135, !139, !140, !141, !142, !143, !305, !265, !306, !153, !307, !189, !190, !191, !192, !309, !310, !311, !312, !197, !198, !199, !200, !201, !313, !203, !204, !205, !206, !207, !208, !209, !210, !211, !212, !213, !214, !215, !314, !220, !315, !225, !316, !230, !231}
!305 = !{!"implicitArgInfoList"}
!306 = !{!"requiredSubGroupSize", i32 8}
!307 = !{!"resAllocMD", !177, !178, !179, !308, !188}
!308 = !{!"argAllocMDList"}
!309 = !{!"maxRegPressureSimd16", i32 0}
!310 = !{!"maxRegPressureSimd32", i32 0}
!311 = !{!"maxRegUniformPressure", i32 0}
!312 = !{!"maxRegNonUniformPressure", i32 0}
!313 = !{!"privateMemoryPerWI", i32 0}
!314 = !{!"m_OpenCLArgAccessQualifiers"}
!315 = !{!"m_OpenCLArgBaseTypes"}
!316 = !{!"m_OpenCLArgNames"}
!317 = !{!"pushInfo", !318, !319, !320, !324, !325, !326, !327, !328, !329, !330, !331, !344, !345, !346, !347}
!318 = !{!"pushableAddresses"}
!319 = !{!"bindlessPushInfo"}
!320 = !{!"dynamicBufferInfo", !321, !322, !323}
!321 = !{!"firstIndex", i32 0}
!322 = !{!"numOffsets", i32 0}
!323 = !{!"forceDisabled", i1 false}
!324 = !{!"MaxNumberOfPushedBuffers", i32 0}
!325 = !{!"inlineConstantBufferSlot", i32 -1}
!326 = !{!"inlineConstantBufferOffset", i32 -1}
!327 = !{!"inlineConstantBufferGRFOffset", i32 -1}
!328 = !{!"constants"}
!329 = !{!"inputs"}
!330 = !{!"constantReg"}
!331 = !{!"simplePushInfoArr", !332, !341, !342, !343}
!332 = !{!"simplePushInfoArrVec[0]", !333, !334, !335, !336, !337, !338, !339, !340}
!333 = !{!"cbIdx", i32 0}
!334 = !{!"pushableAddressGrfOffset", i32 -1}
!335 = !{!"pushableOffsetGrfOffset", i32 -1}
!336 = !{!"offset", i32 0}
!337 = !{!"size", i32 0}
!338 = !{!"isStateless", i1 false}
!339 = !{!"isBindless", i1 false}
!340 = !{!"simplePushLoads"}
!341 = !{!"simplePushInfoArrVec[1]", !333, !334, !335, !336, !337, !338, !339, !340}
!342 = !{!"simplePushInfoArrVec[2]", !333, !334, !335, !336, !337, !338, !339, !340}
!343 = !{!"simplePushInfoArrVec[3]", !333, !334, !335, !336, !337, !338, !339, !340}
!344 = !{!"simplePushBufferUsed", i32 0}
!345 = !{!"pushAnalysisWIInfos"}
!346 = !{!"inlineRTGlobalPtrOffset", i32 0}
!347 = !{!"rtSyncSurfPtrOffset", i32 0}
!348 = !{!"psInfo", !349, !350, !351, !352, !353, !354, !355, !356, !357, !358, !359, !360, !361, !362, !363, !364}
!349 = !{!"BlendStateDisabledMask", i8 0}
!350 = !{!"SkipSrc0Alpha", i1 false}
!351 = !{!"DualSourceBlendingDisabled", i1 false}
!352 = !{!"ForceEnableSimd32", i1 false}
!353 = !{!"DisableSimd32WithDiscard", i1 false}
!354 = !{!"outputDepth", i1 false}
!355 = !{!"outputStencil", i1 false}
!356 = !{!"outputMask", i1 false}
!357 = !{!"blendToFillEnabled", i1 false}
!358 = !{!"forceEarlyZ", i1 false}
!359 = !{!"hasVersionedLoop", i1 false}
!360 = !{!"forceSingleSourceRTWAfterDualSourceRTW", i1 false}
!361 = !{!"blendOptimizationMode"}
!362 = !{!"colorOutputMask"}
!363 = !{!"isBlendEnabled"}
!364 = !{!"WaDisableVRS", i1 false}
!365 = !{!"csInfo", !366, !367, !368, !369, !57, !33, !34, !370, !35, !371, !372, !373, !374, !375, !376, !377, !378, !379, !380, !381, !68, !382, !383, !384, !385}
!366 = !{!"maxWorkGroupSize", i32 0}
!367 = !{!"waveSize", i32 0}
!368 = !{!"ComputeShaderSecondCompile"}
!369 = !{!"forcedSIMDSize", i8 0}
!370 = !{!"VISAPreSchedScheduleExtraGRF", i32 0}
!371 = !{!"forceSpillCompression", i1 false}
!372 = !{!"allowLowerSimd", i1 false}
!373 = !{!"disableSimd32Slicing", i1 false}
!374 = !{!"disableSplitOnSpill", i1 false}
!375 = !{!"enableNewSpillCostFunction", i1 false}
!376 = !{!"forceVISAPreSched", i1 false}
!377 = !{!"disableLocalIdOrderOptimizations", i1 false}
!378 = !{!"disableDispatchAlongY", i1 false}
!379 = !{!"neededThreadIdLayout", ptr null}
!380 = !{!"forceTileYWalk", i1 false}
!381 = !{!"atomicBranch", i32 0}
!382 = !{!"disableEarlyOut", i1 false}
!383 = !{!"walkOrderEnabled", i1 false}
!384 = !{!"walkOrderOverride", i32 0}
!385 = !{!"ResForHfPacking"}
!386 = !{!"msInfo", !387, !388, !389, !390, !391, !392, !393, !394, !395}
!387 = !{!"PrimitiveTopology", i32 3}
!388 = !{!"MaxNumOfPrimitives", i32 0}
!389 = !{!"MaxNumOfVertices", i32 0}
!390 = !{!"MaxNumOfPerPrimitiveOutputs", i32 0}
!391 = !{!"MaxNumOfPerVertexOutputs", i32 0}
!392 = !{!"WorkGroupSize", i32 0}
!393 = !{!"WorkGroupMemorySizeInBytes", i32 0}
!394 = !{!"IndexFormat", i32 6}
!395 = !{!"SubgroupSize", i32 0}
!396 = !{!"taskInfo", !397, !392, !393, !395}
!397 = !{!"MaxNumOfOutputs", i32 0}
!398 = !{!"NBarrierCnt", i32 0}
!399 = !{!"rtInfo", !400, !401, !402, !403, !404, !405, !406, !407, !408, !409, !410, !411, !412, !413, !172}
!400 = !{!"RayQueryAllocSizeInBytes", i32 0}
!401 = !{!"NumContinuations", i32 0}
!402 = !{!"RTAsyncStackAddrspace", i32 -1}
!403 = !{!"RTAsyncStackSurfaceStateOffset", ptr null}
!404 = !{!"SWHotZoneAddrspace", i32 -1}
!405 = !{!"SWHotZoneSurfaceStateOffset", ptr null}
!406 = !{!"SWStackAddrspace", i32 -1}
!407 = !{!"SWStackSurfaceStateOffset", ptr null}
!408 = !{!"RTSyncStackAddrspace", i32 -1}
!409 = !{!"RTSyncStackSurfaceStateOffset", ptr null}
!410 = !{!"doSyncDispatchRays", i1 false}
!411 = !{!"MemStyle", !"Xe"}
!412 = !{!"GlobalDataStyle", !"Xe"}
!413 = !{!"uberTileDimensions", ptr null}
!414 = !{!"hasSliceLayoutDependency", i1 false}
!415 = !{!"CurUniqueIndirectIdx", i32 0}
!416 = !{!"inlineDynTextures"}
!417 = !{!"inlineResInfoData"}
!418 = !{!"immConstant", !419, !420, !421}
!419 = !{!"data"}
!420 = !{!"sizes"}
!421 = !{!"zeroIdxs"}
!422 = !{!"stringConstants"}
!423 = !{!"inlineBuffers", !424, !428, !430}
!424 = !{!"inlineBuffersVec[0]", !425, !426, !427}
!425 = !{!"alignment", i32 0}
!426 = !{!"allocSize", i64 16}
!427 = !{!"Buffer"}
!428 = !{!"inlineBuffersVec[1]", !425, !429, !427}
!429 = !{!"allocSize", i64 0}
!430 = !{!"inlineBuffersVec[2]", !425, !429, !427}
!431 = !{!"GlobalBufferAddressRelocInfo"}
!432 = !{!"ConstantBufferAddressRelocInfo"}
!433 = !{!"forceLscCacheList"}
!434 = !{!"SrvMap"}
!435 = !{!"RasterizerOrderedByteAddressBuffer"}
!436 = !{!"RasterizerOrderedViews"}
!437 = !{!"MinNOSPushConstantSize", i32 0}
!438 = !{!"inlineProgramScopeOffsets", !439, !440}
!439 = !{!"inlineProgramScopeOffsetsMap[0]", ptr addrspace(2) @weights}
!440 = !{!"inlineProgramScopeOffsetsValue[0]", i64 0}
!441 = !{!"shaderData", !442}
!442 = !{!"numReplicas", i32 0}
!443 = !{!"URBInfo", !444, !445, !446}
!444 = !{!"has64BVertexHeaderInput", i1 false}
!445 = !{!"has64BVertexHeaderOutput", i1 false}
!446 = !{!"hasVertexHeader", i1 true}
!447 = !{!"UseBindlessImage", i1 false}
!448 = !{!"HasBindlessImageRead", i1 false}
!449 = !{!"UseBindlessImageWithSamplerTracking", i1 false}
!450 = !{!"enableRangeReduce", i1 false}
!451 = !{!"allowMatchMadOptimizationforPosition", i1 false}
!452 = !{!"disableMatchMadOptimizationForCS", i1 false}
!453 = !{!"disableMemOptforNegativeOffsetLoads", i1 false}
!454 = !{!"enableThreeWayLoadSpiltOpt", i1 false}
!455 = !{!"statefulResourcesNotAliased", i1 false}
!456 = !{!"disableMixMode", i1 false}
!457 = !{!"genericAccessesResolved", i1 false}
!458 = !{!"disableSeparateSpillPvtScratchSpace", i1 false}
!459 = !{!"enableSeparateSpillPvtScratchSpace", i1 false}
!460 = !{!"disableSeparateScratchWA", i1 false}
!461 = !{!"enableRemoveUnusedTGMFence", i1 false}
!462 = !{!"PrivateMemoryPerFG", !463, !464, !465, !466}
!463 = !{!"PrivateMemoryPerFGMap[0]", ptr @Intel_Symbol_Table_Void_Program}
!464 = !{!"PrivateMemoryPerFGValue[0]", i32 0}
!465 = !{!"PrivateMemoryPerFGMap[1]", ptr @k}
!466 = !{!"PrivateMemoryPerFGValue[1]", i32 96}
!467 = !{!"m_OptsToDisable"}
!468 = !{!"capabilities", !469}
!469 = !{!"globalVariableDecorationsINTEL", i1 false}
!470 = !{!"extensions", !471}
!471 = !{!"spvINTELBindlessImages", i1 false}
!472 = !{!"m_ShaderResourceViewMcsMask", !473, !474}
!473 = !{!"m_ShaderResourceViewMcsMaskVec[0]", i64 0}
!474 = !{!"m_ShaderResourceViewMcsMaskVec[1]", i64 0}
!475 = !{!"computedDepthMode", i32 0}
!476 = !{!"isHDCFastClearShader", i1 false}
!477 = !{!"argRegisterReservations", !478}
!478 = !{!"argRegisterReservationsVec[0]", i32 0}
!479 = !{!"SIMD16_SpillThreshold", i8 0}
!480 = !{!"SIMD32_SpillThreshold", i8 0}
!481 = !{!"m_CacheControlOption", !482, !483, !484, !485}
!482 = !{!"LscLoadCacheControlOverride", i8 0}
!483 = !{!"LscStoreCacheControlOverride", i8 0}
!484 = !{!"TgmLoadCacheControlOverride", i8 0}
!485 = !{!"TgmStoreCacheControlOverride", i8 0}
!486 = !{!"ModuleUsesBindless", i1 false}
!487 = !{!"predicationMap"}
!488 = !{!"lifeTimeStartMap"}
!489 = !{!"HitGroups"}
!490 = !{i32 2, i32 0}
!491 = !{!"clang version 16.0.6"}
!492 = !{i32 1, !"wchar_size", i32 4}
!493 = !{!"80"}
!494 = !{!"-3"}
!495 = !{!"CannotUseSOALayout"}
!496 = !{!"5764607523034234880"}
!497 = !{!"-59"}
!498 = !{!"17568327689247192015"}
!499 = !{!"-62"}
!500 = !{!"14274266247513343513"}
!501 = !{!"-61"}
!502 = !{!"14617397647693952731"}
!503 = !{!"-56"}
!504 = !{!"-57"}
!505 = !{!"14548771367657830888"}
!506 = !{!"-58"}
!507 = !{!508}
!508 = !{i32 4469}
!509 = !{!""}
!510 = !{!508, !511}
!511 = !{i32 4470}
!512 = !{!"14171326827459160746"}
