; ------------------------------------------------
; OCL_asm39b61f31f114c241_codegen.ll
; ------------------------------------------------
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-f32:32:32-f64:64:64-v16:16:16-v24:32:32-v32:32:32-v48:64:64-v64:64:64-v96:128:128-v128:128:128-v192:256:256-v256:256:256-v512:512:512-v1024:1024:1024-n8:16:32-p131073:32:32:32-p131072:32:32:32"
target triple = "spir64-unknown-unknown"

%struct.Item = type { i8, <2 x float>, [3 x i32] }

@weights = addrspace(2) constant [4 x i32] [i32 3, i32 1, i32 4, i32 1], align 4
@k.shared = addrspace(3) global [8 x i32] undef, section "localSLM", align 4
@__OptDisable = local_unnamed_addr addrspace(2) constant i32 0, align 4
@llvm.used = appending global [1 x i8*] [i8* addrspacecast (i8 addrspace(2)* bitcast ([4 x i32] addrspace(2)* @weights to i8 addrspace(2)*) to i8*)], section "llvm.metadata"

; Function Attrs: mustprogress nofree norecurse nosync nounwind readnone willreturn
define spir_kernel void @Intel_Symbol_Table_Void_Program() #0 {
entry:
  ret void
}

; Function Attrs: convergent nounwind
define spir_kernel void @k(%struct.Item addrspace(1)* nocapture writeonly %0, %struct.Item addrspace(1)* nocapture readonly %1, i32 %2, <8 x i32> %r0, <8 x i32> %payloadHeader, <3 x i32> %enqueuedLocalSize, i16 %localIdX, i16 %localIdY, i16 %localIdZ, i8 addrspace(2)* nocapture readnone %constBase, i8* nocapture readnone %privateBase, i32 %bufferOffset, i32 %bufferOffset1) #1 {
  %4 = call i16 @llvm.genx.GenISA.simdLaneId()
  %5 = extractelement <8 x i32> %r0, i32 5
  %6 = and i32 %5, -1024
  %7 = extractelement <8 x i32> %payloadHeader, i32 0
  %8 = extractelement <3 x i32> %enqueuedLocalSize, i32 0
  %9 = extractelement <8 x i32> %r0, i32 1
  %mul.i.i.i = mul i32 %8, %9
  %localIdX3 = zext i16 %localIdX to i32
  %add.i.i.i = add i32 %mul.i.i.i, %localIdX3
  %add4.i.i.i = add i32 %add.i.i.i, %7
  %10 = shl i16 %localIdX, 2
  %11 = and i16 %10, 28
  %12 = inttoptr i16 %11 to i32 addrspace(3)*
  store i32 %2, i32 addrspace(3)* %12, align 4
  call void @llvm.genx.GenISA.memoryfence(i1 true, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false)
  call void @llvm.genx.GenISA.threadgroupbarrier()
  %13 = zext i16 %4 to i32
  %14 = shl nuw nsw i32 %13, 5
  %15 = add i32 %6, %14
  %16 = inttoptr i32 %15 to i8*
  call void @llvm.lifetime.start.p0i8(i64 0, i8* nonnull %16)
  %17 = shl i32 %add4.i.i.i, 5
  %18 = inttoptr i32 %15 to <8 x i32>*
  %19 = inttoptr i32 %17 to <8 x i32> addrspace(131073)*
  %20 = load <8 x i32>, <8 x i32> addrspace(131073)* %19, align 32
  store <8 x i32> %20, <8 x i32>* %18, align 32
  %21 = inttoptr i32 4 to i32 addrspace(3)*
  %22 = load i32, i32 addrspace(3)* %21, align 4
  %23 = icmp sgt i32 %22, 0
  br i1 %23, label %24, label %.._crit_edge_crit_edge

.._crit_edge_crit_edge:                           ; preds = %3
  br label %._crit_edge

24:                                               ; preds = %3
  %25 = call i32 @llvm.genx.GenISA.simdSize()
  %26 = inttoptr i32 %15 to %struct.Item*
  %27 = add i32 %25, %13
  %28 = shl i32 %27, 5
  %29 = add i32 %6, %28
  %30 = inttoptr i32 %29 to %struct.Item*
  %31 = inttoptr i32 %29 to i8*
  %32 = or i32 %15, 24
  %33 = inttoptr i32 %32 to i32*
  %34 = inttoptr i32 %29 to <8 x i32>*
  br label %NodeBlock

NodeBlock:                                        ; preds = %.NodeBlock_crit_edge.NodeBlock_crit_edge, %24
  %35 = phi i32 [ %22, %24 ], [ %47, %.NodeBlock_crit_edge.NodeBlock_crit_edge ]
  %36 = phi i32 [ 0, %24 ], [ %48, %.NodeBlock_crit_edge.NodeBlock_crit_edge ]
  %37 = load i8, i8* %16, align 32
  %Pivot = icmp slt i8 %37, 7
  br i1 %Pivot, label %LeafBlock, label %LeafBlock39

LeafBlock39:                                      ; preds = %NodeBlock
  %SwitchLeaf40 = icmp eq i8 %37, 7
  br i1 %SwitchLeaf40, label %38, label %LeafBlock39.NewDefault_crit_edge

LeafBlock39.NewDefault_crit_edge:                 ; preds = %LeafBlock39
  br label %NewDefault

38:                                               ; preds = %LeafBlock39
  %39 = trunc i32 %36 to i8
  %40 = xor i8 %39, 7
  store i8 %40, i8* %16, align 32
  br label %.NodeBlock_crit_edge

LeafBlock:                                        ; preds = %NodeBlock
  %SwitchLeaf = icmp eq i8 %37, 1
  br i1 %SwitchLeaf, label %43, label %LeafBlock.NewDefault_crit_edge

LeafBlock.NewDefault_crit_edge:                   ; preds = %LeafBlock
  br label %NewDefault

NewDefault:                                       ; preds = %LeafBlock.NewDefault_crit_edge, %LeafBlock39.NewDefault_crit_edge
  %41 = load i32, i32* %33, align 8
  %42 = add nsw i32 %41, 1
  store i32 %42, i32* %33, align 8
  br label %.NodeBlock_crit_edge

43:                                               ; preds = %LeafBlock
  call void @llvm.lifetime.start.p0i8(i64 0, i8* nonnull %31)
  call spir_func void @bump(%struct.Item* nonnull %30, %struct.Item* nonnull %26, i32 %36, i8 addrspace(2)* %constBase)
  %44 = load <8 x i32>, <8 x i32>* %34, align 32
  store <8 x i32> %44, <8 x i32>* %18, align 32
  call void @llvm.lifetime.end.p0i8(i64 0, i8* nonnull %31)
  %45 = inttoptr i32 4 to i32 addrspace(3)*
  %46 = load i32, i32 addrspace(3)* %45, align 4
  br label %.NodeBlock_crit_edge

.NodeBlock_crit_edge:                             ; preds = %NewDefault, %38, %43
  %47 = phi i32 [ %46, %43 ], [ %35, %38 ], [ %35, %NewDefault ]
  %48 = add nuw nsw i32 %36, 1
  %49 = icmp slt i32 %48, %47
  br i1 %49, label %.NodeBlock_crit_edge.NodeBlock_crit_edge, label %._crit_edge.loopexit

._crit_edge.loopexit:                             ; preds = %.NodeBlock_crit_edge
  br label %._crit_edge

.NodeBlock_crit_edge.NodeBlock_crit_edge:         ; preds = %.NodeBlock_crit_edge
  br label %NodeBlock

._crit_edge:                                      ; preds = %.._crit_edge_crit_edge, %._crit_edge.loopexit
  %50 = load <8 x i32>, <8 x i32>* %18, align 32
  %51 = inttoptr i32 %17 to <8 x i32> addrspace(131072)*
  store <8 x i32> %50, <8 x i32> addrspace(131072)* %51, align 32
  call void @llvm.lifetime.end.p0i8(i64 0, i8* nonnull %16)
  ret void
}

; Function Attrs: mustprogress nofree noinline nosync nounwind willreturn
define internal spir_func void @bump(%struct.Item*  noalias nocapture writeonly sret(%struct.Item*) %0, %struct.Item*  nocapture byval(%struct.Item) %1, i32 %2, i8 addrspace(2)* nocapture readnone %constBase) #2 {
  %4 = call { i32, i32 } @llvm.genx.GenISA.ptr.to.pair.p2i8(i8 addrspace(2)* %constBase)
  %5 = extractvalue { i32, i32 } %4, 0
  %6 = extractvalue { i32, i32 } %4, 1
  %7 = shl i32 %2, 2
  %8 = and i32 %7, 12
  %9 = call { i32, i32 } @llvm.genx.GenISA.add.pair(i32 %5, i32 %6, i32 %8, i32 0)
  %10 = extractvalue { i32, i32 } %9, 0
  %11 = extractvalue { i32, i32 } %9, 1
  %12 = call <1 x i32> addrspace(2)* @llvm.genx.GenISA.pair.to.ptr.p2v1i32(i32 %10, i32 %11)
  %13 = load <1 x i32>, <1 x i32> addrspace(2)* %12, align 4
  %14 = extractelement <1 x i32> %13, i32 0
  %15 = call { i32, i32 } @llvm.genx.GenISA.ptr.to.pair.p0struct.Item(%struct.Item* %1)
  %16 = extractvalue { i32, i32 } %15, 0
  %17 = add i32 %16, 16
  %18 = and i32 %7, 4
  %19 = add i32 %17, %18
  %20 = inttoptr i32 %19 to i32*
  %21 = load i32, i32* %20, align 4
  %22 = add nsw i32 %21, %14
  store i32 %22, i32* %20, align 4
  %23 = add i32 %16, 8
  %24 = inttoptr i32 %23 to <2 x float>*
  %25 = load <2 x float>, <2 x float>* %24, align 8
  %scalar = extractelement <2 x float> %25, i32 0
  %scalar1 = extractelement <2 x float> %25, i32 1
  %26 = fmul float %scalar, 0x3FB99999A0000000
  %27 = fmul float %scalar1, 0x3FB99999A0000000
  %assembled.vect = insertelement <2 x float> undef, float %26, i32 0
  %assembled.vect2 = insertelement <2 x float> %assembled.vect, float %27, i32 1
  store <2 x float> %assembled.vect2, <2 x float>* %24, align 8
  %memcpy_vsrc = bitcast %struct.Item* %1 to <8 x i32>*
  %memcpy_vdst = bitcast %struct.Item* %0 to <8 x i32>*
  %28 = load <8 x i32>, <8 x i32>* %memcpy_vsrc, align 8
  store <8 x i32> %28, <8 x i32>* %memcpy_vdst, align 8
  ret void
}

; Function Attrs: argmemonly mustprogress nofree nosync nounwind willreturn
declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture) #3

; Function Attrs: argmemonly mustprogress nofree nosync nounwind willreturn
declare void @llvm.lifetime.end.p0i8(i64 immarg, i8* nocapture) #3

; Function Desc: 
; Output: 
; Arg 0: Commit Enable
; Arg 1: L3_Flush_RW_Data
; Arg 2: L3_Flush_Constant_Data
; Arg 3: L3_Flush_Texture_Data
; Arg 4: L3_Flush_Instructions
; Arg 5: Fence has global effect
; Arg 6: L1 Invalidate
; Function Attrs: convergent nounwind
declare void @llvm.genx.GenISA.memoryfence(i1, i1, i1, i1, i1, i1, i1) #4

; Function Desc: 
; Output: 
; Arg 0: none
; Function Attrs: convergent nounwind
declare void @llvm.genx.GenISA.threadgroupbarrier() #4

; Function Desc: 
; Output: result
; Arg 0: none
; Function Attrs: nounwind readnone
declare i16 @llvm.genx.GenISA.simdLaneId() #5

; Function Desc: 
; Output: result
; Arg 0: none
; Function Attrs: nounwind readnone
declare i32 @llvm.genx.GenISA.simdSize() #5

; Function Attrs: inaccessiblememonly nofree nosync nounwind willreturn
declare void @llvm.assume(i1 noundef) #6

; Function Desc: 
; Output: 
; Output: 
; Arg 0: 
; Function Attrs: nounwind readnone
declare { i32, i32 } @llvm.genx.GenISA.ptr.to.pair.p2i8(i8 addrspace(2)*) #5

; Function Desc: 
; Output: 
; Output: 
; Arg 0: 
; Arg 1: 
; Arg 2: 
; Arg 3: 
; Function Attrs: nounwind readnone
declare { i32, i32 } @llvm.genx.GenISA.add.pair(i32, i32, i32, i32) #5

; Function Desc: 
; Output: 
; Arg 0: 
; Arg 1: 
; Function Attrs: nounwind readnone
declare <1 x i32> addrspace(2)* @llvm.genx.GenISA.pair.to.ptr.p2v1i32(i32, i32) #5

; Function Desc: 
; Output: 
; Output: 
; Arg 0: 
; Function Attrs: nounwind readnone
declare { i32, i32 } @llvm.genx.GenISA.ptr.to.pair.p0struct.Item(%struct.Item*) #5

attributes #0 = { mustprogress nofree norecurse nosync nounwind readnone willreturn }
attributes #1 = { convergent nounwind "less-precise-fpmad"="true" }
attributes #2 = { mustprogress nofree noinline nosync nounwind willreturn "less-precise-fpmad"="true" }
attributes #3 = { argmemonly mustprogress nofree nosync nounwind willreturn }
attributes #4 = { convergent nounwind }
attributes #5 = { nounwind readnone }
attributes #6 = { inaccessiblememonly nofree nosync nounwind willreturn }

!IGCMetadata = !{!0}
!igc.functions = !{!344, !349, !364}
!opencl.ocl.version = !{!366, !366, !366, !366, !366}
!opencl.spir.version = !{!366, !366, !366, !366, !366}
!llvm.ident = !{!367, !367, !367, !367, !367}
!llvm.module.flags = !{!368}
!printf.strings = !{}

!0 = !{!"ModuleMD", !1, !2, !61, !187, !217, !233, !250, !260, !262, !263, !274, !275, !276, !277, !281, !305, !306, !307, !308, !309, !310, !311, !312, !313, !314, !317, !319, !323, !324, !325, !326, !327, !328, !329, !115, !330, !337, !339, !342, !343}
!1 = !{!"isPrecise", i1 false}
!2 = !{!"compOpt", !3, !4, !5, !6, !7, !8, !9, !10, !11, !12, !13, !14, !15, !16, !17, !18, !19, !20, !21, !22, !23, !24, !25, !26, !27, !28, !29, !30, !31, !32, !33, !34, !35, !36, !37, !38, !39, !40, !41, !42, !43, !44, !45, !46, !47, !48, !49, !50, !51, !52, !53, !54, !55, !56, !57, !58, !59, !60}
!3 = !{!"DenormsAreZero", i1 false}
!4 = !{!"CorrectlyRoundedDivSqrt", i1 false}
!5 = !{!"OptDisable", i1 false}
!6 = !{!"MadEnable", i1 true}
!7 = !{!"NoSignedZeros", i1 false}
!8 = !{!"NoNaNs", i1 false}
!9 = !{!"FloatRoundingMode", i32 0}
!10 = !{!"FloatCvtIntRoundingMode", i32 3}
!11 = !{!"VISAPreSchedRPThreshold", i32 0}
!12 = !{!"SetLoopUnrollThreshold", i32 0}
!13 = !{!"UnsafeMathOptimizations", i1 false}
!14 = !{!"FiniteMathOnly", i1 false}
!15 = !{!"FastRelaxedMath", i1 false}
!16 = !{!"DashGSpecified", i1 false}
!17 = !{!"FastCompilation", i1 false}
!18 = !{!"UseScratchSpacePrivateMemory", i1 true}
!19 = !{!"RelaxedBuiltins", i1 false}
!20 = !{!"SubgroupIndependentForwardProgressRequired", i1 true}
!21 = !{!"GreaterThan2GBBufferRequired", i1 true}
!22 = !{!"GreaterThan4GBBufferRequired", i1 false}
!23 = !{!"DisableA64WA", i1 false}
!24 = !{!"ForceEnableA64WA", i1 false}
!25 = !{!"PushConstantsEnable", i1 true}
!26 = !{!"HasPositivePointerOffset", i1 false}
!27 = !{!"HasBufferOffsetArg", i1 true}
!28 = !{!"BufferOffsetArgOptional", i1 true}
!29 = !{!"HasSubDWAlignedPtrArg", i1 false}
!30 = !{!"replaceGlobalOffsetsByZero", i1 false}
!31 = !{!"forcePixelShaderSIMDMode", i32 0}
!32 = !{!"pixelShaderDoNotAbortOnSpill", i1 false}
!33 = !{!"UniformWGS", i1 false}
!34 = !{!"disableVertexComponentPacking", i1 false}
!35 = !{!"disablePartialVertexComponentPacking", i1 false}
!36 = !{!"PreferBindlessImages", i1 false}
!37 = !{!"UseBindlessMode", i1 false}
!38 = !{!"UseLegacyBindlessMode", i1 true}
!39 = !{!"disableMathRefactoring", i1 false}
!40 = !{!"atomicBranch", i1 false}
!41 = !{!"ForceInt32DivRemEmu", i1 false}
!42 = !{!"ForceInt32DivRemEmuSP", i1 false}
!43 = !{!"ForceMinSimdSizeForFastestCS", i1 false}
!44 = !{!"EnableFastestLinearScan", i1 false}
!45 = !{!"UseStatelessforPrivateMemory", i1 false}
!46 = !{!"EnableTakeGlobalAddress", i1 false}
!47 = !{!"IsLibraryCompilation", i1 false}
!48 = !{!"FastVISACompile", i1 false}
!49 = !{!"MatchSinCosPi", i1 false}
!50 = !{!"CaptureCompilerStats", i1 false}
!51 = !{!"ExcludeIRFromZEBinary", i1 false}
!52 = !{!"EmitZeBinVISASections", i1 false}
!53 = !{!"allowDisableRematforCS", i1 false}
!54 = !{!"DisableIncSpillCostAllAddrTaken", i1 false}
!55 = !{!"DisableCPSOmaskWA", i1 false}
!56 = !{!"DisableFastestGopt", i1 false}
!57 = !{!"WaForceHalfPromotion", i1 false}
!58 = !{!"DisableConstantCoalescing", i1 false}
!59 = !{!"EnableUndefAlphaOutputAsRed", i1 true}
!60 = !{!"WaEnableALTModeVisaWA", i1 false}
!61 = !{!"FuncMD", !62, !63, !137, !138, !179, !180}
!62 = !{!"FuncMDMap[0]", void (%struct.Item*, %struct.Item*, i32, i8 addrspace(2)*)* @bump}
!63 = !{!"FuncMDValue[0]", !64, !65, !69, !70, !71, !91, !107, !108, !109, !110, !111, !112, !113, !114, !115, !116, !117, !118, !119, !120, !121, !122, !123, !127, !128, !132, !133}
!64 = !{!"localOffsets"}
!65 = !{!"workGroupWalkOrder", !66, !67, !68}
!66 = !{!"dim0", i32 0}
!67 = !{!"dim1", i32 0}
!68 = !{!"dim2", i32 0}
!69 = !{!"funcArgs"}
!70 = !{!"functionType", !"UserFunction"}
!71 = !{!"rtInfo", !72, !73, !74, !75, !76, !77, !78, !79, !80, !81, !82, !83, !84, !85, !86, !90}
!72 = !{!"callableShaderType", !"NumberOfCallableShaderTypes"}
!73 = !{!"isContinuation", i1 false}
!74 = !{!"hasTraceRayPayload", i1 false}
!75 = !{!"hasHitAttributes", i1 false}
!76 = !{!"hasCallableData", i1 false}
!77 = !{!"ShaderStackSize", i32 0}
!78 = !{!"ShaderHash", i64 0}
!79 = !{!"ShaderName", !""}
!80 = !{!"ParentName", !""}
!81 = !{!"SlotNum", i1* null}
!82 = !{!"NOSSize", i32 0}
!83 = !{!"Entries"}
!84 = !{!"SpillUnions"}
!85 = !{!"CustomHitAttrSizeInBytes", i32 0}
!86 = !{!"Types", !87, !88, !89}
!87 = !{!"FrameStartTys"}
!88 = !{!"ArgumentTys"}
!89 = !{!"FullFrameTys"}
!90 = !{!"Aliases"}
!91 = !{!"resAllocMD", !92, !93, !94, !95, !106}
!92 = !{!"uavsNumType", i32 2}
!93 = !{!"srvsNumType", i32 0}
!94 = !{!"samplersNumType", i32 0}
!95 = !{!"argAllocMDList", !96, !100, !103, !104}
!96 = !{!"argAllocMDListVec[0]", !97, !98, !99}
!97 = !{!"type", i32 1}
!98 = !{!"extensionType", i32 -1}
!99 = !{!"indexType", i32 1}
!100 = !{!"argAllocMDListVec[1]", !101, !98, !102}
!101 = !{!"type", i32 0}
!102 = !{!"indexType", i32 -1}
!103 = !{!"argAllocMDListVec[2]", !101, !98, !102}
!104 = !{!"argAllocMDListVec[3]", !97, !98, !105}
!105 = !{!"indexType", i32 0}
!106 = !{!"inlineSamplersMD"}
!107 = !{!"maxByteOffsets"}
!108 = !{!"IsInitializer", i1 false}
!109 = !{!"IsFinalizer", i1 false}
!110 = !{!"CompiledSubGroupsNumber", i32 0}
!111 = !{!"hasInlineVmeSamplers", i1 false}
!112 = !{!"localSize", i32 0}
!113 = !{!"localIDPresent", i1 false}
!114 = !{!"groupIDPresent", i1 false}
!115 = !{!"privateMemoryPerWI", i32 64}
!116 = !{!"globalIDPresent", i1 false}
!117 = !{!"hasSyncRTCalls", i1 false}
!118 = !{!"hasNonKernelArgLoad", i1 false}
!119 = !{!"hasNonKernelArgStore", i1 false}
!120 = !{!"hasNonKernelArgAtomic", i1 false}
!121 = !{!"UserAnnotations"}
!122 = !{!"m_OpenCLArgAddressSpaces"}
!123 = !{!"m_OpenCLArgAccessQualifiers", !124, !125, !126}
!124 = !{!"m_OpenCLArgAccessQualifiersVec[0]", !"none"}
!125 = !{!"m_OpenCLArgAccessQualifiersVec[1]", !"none"}
!126 = !{!"m_OpenCLArgAccessQualifiersVec[2]", !"none"}
!127 = !{!"m_OpenCLArgTypes"}
!128 = !{!"m_OpenCLArgBaseTypes", !129, !130, !131}
!129 = !{!"m_OpenCLArgBaseTypesVec[0]", !"%struct.Item*"}
!130 = !{!"m_OpenCLArgBaseTypesVec[1]", !"%struct.Item*"}
!131 = !{!"m_OpenCLArgBaseTypesVec[2]", !"i32"}
!132 = !{!"m_OpenCLArgTypeQualifiers"}
!133 = !{!"m_OpenCLArgNames", !134, !135, !136}
!134 = !{!"m_OpenCLArgNamesVec[0]", !""}
!135 = !{!"m_OpenCLArgNamesVec[1]", !""}
!136 = !{!"m_OpenCLArgNamesVec[2]", !""}
!137 = !{!"FuncMDMap[1]", void (%struct.Item addrspace(1)*, %struct.Item addrspace(1)*, i32, <8 x i32>, <8 x i32>, <3 x i32>, i16, i16, i16, i8 addrspace(2)*, i8*, i32, i32)* @k}
!138 = !{!"FuncMDValue[1]", !139, !65, !69, !143, !71, !144, !107, !108, !109, !110, !111, !161, !113, !114, !115, !116, !117, !118, !119, !120, !121, !162, !123, !166, !170, !174, !178}
!139 = !{!"localOffsets", !140}
!140 = !{!"localOffsetsVec[0]", !141, !142}
!141 = !{!"m_Offset", i32 0}
!142 = !{!"m_Var", [8 x i32] addrspace(3)* @k.shared}
!143 = !{!"functionType", !"KernelFunction"}
!144 = !{!"resAllocMD", !145, !93, !94, !146, !106}
!145 = !{!"uavsNumType", i32 4}
!146 = !{!"argAllocMDList", !147, !148, !103, !149, !150, !151, !152, !153, !154, !155, !157, !159, !160}
!147 = !{!"argAllocMDListVec[0]", !97, !98, !105}
!148 = !{!"argAllocMDListVec[1]", !97, !98, !99}
!149 = !{!"argAllocMDListVec[3]", !101, !98, !102}
!150 = !{!"argAllocMDListVec[4]", !101, !98, !102}
!151 = !{!"argAllocMDListVec[5]", !101, !98, !102}
!152 = !{!"argAllocMDListVec[6]", !101, !98, !102}
!153 = !{!"argAllocMDListVec[7]", !101, !98, !102}
!154 = !{!"argAllocMDListVec[8]", !101, !98, !102}
!155 = !{!"argAllocMDListVec[9]", !97, !98, !156}
!156 = !{!"indexType", i32 2}
!157 = !{!"argAllocMDListVec[10]", !97, !98, !158}
!158 = !{!"indexType", i32 3}
!159 = !{!"argAllocMDListVec[11]", !101, !98, !102}
!160 = !{!"argAllocMDListVec[12]", !101, !98, !102}
!161 = !{!"localSize", i32 32}
!162 = !{!"m_OpenCLArgAddressSpaces", !163, !164, !165}
!163 = !{!"m_OpenCLArgAddressSpacesVec[0]", i32 1}
!164 = !{!"m_OpenCLArgAddressSpacesVec[1]", i32 1}
!165 = !{!"m_OpenCLArgAddressSpacesVec[2]", i32 0}
!166 = !{!"m_OpenCLArgTypes", !167, !168, !169}
!167 = !{!"m_OpenCLArgTypesVec[0]", !"struct Item*"}
!168 = !{!"m_OpenCLArgTypesVec[1]", !"struct Item*"}
!169 = !{!"m_OpenCLArgTypesVec[2]", !"int"}
!170 = !{!"m_OpenCLArgBaseTypes", !171, !172, !173}
!171 = !{!"m_OpenCLArgBaseTypesVec[0]", !"struct Item*"}
!172 = !{!"m_OpenCLArgBaseTypesVec[1]", !"struct Item*"}
!173 = !{!"m_OpenCLArgBaseTypesVec[2]", !"int"}
!174 = !{!"m_OpenCLArgTypeQualifiers", !175, !176, !177}
!175 = !{!"m_OpenCLArgTypeQualifiersVec[0]", !""}
!176 = !{!"m_OpenCLArgTypeQualifiersVec[1]", !"const"}
!177 = !{!"m_OpenCLArgTypeQualifiersVec[2]", !""}
!178 = !{!"m_OpenCLArgNames"}
!179 = !{!"FuncMDMap[2]", void ()* @Intel_Symbol_Table_Void_Program}
!180 = !{!"FuncMDValue[2]", !64, !65, !69, !143, !71, !181, !107, !108, !109, !110, !111, !112, !113, !114, !184, !116, !117, !118, !119, !120, !121, !122, !185, !127, !186, !132, !178}
!181 = !{!"resAllocMD", !182, !93, !94, !183, !106}
!182 = !{!"uavsNumType", i32 0}
!183 = !{!"argAllocMDList"}
!184 = !{!"privateMemoryPerWI", i32 0}
!185 = !{!"m_OpenCLArgAccessQualifiers"}
!186 = !{!"m_OpenCLArgBaseTypes"}
!187 = !{!"pushInfo", !188, !189, !190, !193, !194, !195, !196, !197, !198, !199, !200, !213, !214, !215, !216}
!188 = !{!"pushableAddresses"}
!189 = !{!"bindlessPushInfo"}
!190 = !{!"dynamicBufferInfo", !191, !192}
!191 = !{!"firstIndex", i32 0}
!192 = !{!"numOffsets", i32 0}
!193 = !{!"MaxNumberOfPushedBuffers", i32 0}
!194 = !{!"inlineConstantBufferSlot", i32 -1}
!195 = !{!"inlineConstantBufferOffset", i32 -1}
!196 = !{!"inlineConstantBufferGRFOffset", i32 -1}
!197 = !{!"constants"}
!198 = !{!"inputs"}
!199 = !{!"constantReg"}
!200 = !{!"simplePushInfoArr", !201, !210, !211, !212}
!201 = !{!"simplePushInfoArrVec[0]", !202, !203, !204, !205, !206, !207, !208, !209}
!202 = !{!"cbIdx", i32 0}
!203 = !{!"pushableAddressGrfOffset", i32 -1}
!204 = !{!"pushableOffsetGrfOffset", i32 -1}
!205 = !{!"offset", i32 0}
!206 = !{!"size", i32 0}
!207 = !{!"isStateless", i1 false}
!208 = !{!"isBindless", i1 false}
!209 = !{!"simplePushLoads"}
!210 = !{!"simplePushInfoArrVec[1]", !202, !203, !204, !205, !206, !207, !208, !209}
!211 = !{!"simplePushInfoArrVec[2]", !202, !203, !204, !205, !206, !207, !208, !209}
!212 = !{!"simplePushInfoArrVec[3]", !202, !203, !204, !205, !206, !207, !208, !209}
!213 = !{!"simplePushBufferUsed", i32 0}
!214 = !{!"pushAnalysisWIInfos"}
!215 = !{!"inlineRTGlobalPtrOffset", i32 0}
!216 = !{!"rtSyncSurfPtrOffset", i32 0}
!217 = !{!"psInfo", !218, !219, !220, !221, !222, !223, !224, !225, !226, !227, !228, !229, !230, !231, !232}
!218 = !{!"BlendStateDisabledMask", i8 0}
!219 = !{!"SkipSrc0Alpha", i1 false}
!220 = !{!"DualSourceBlendingDisabled", i1 false}
!221 = !{!"ForceEnableSimd32", i1 false}
!222 = !{!"outputDepth", i1 false}
!223 = !{!"outputStencil", i1 false}
!224 = !{!"outputMask", i1 false}
!225 = !{!"blendToFillEnabled", i1 false}
!226 = !{!"forceEarlyZ", i1 false}
!227 = !{!"hasVersionedLoop", i1 false}
!228 = !{!"forceSingleSourceRTWAfterDualSourceRTW", i1 false}
!229 = !{!"NumSamples", i8 0}
!230 = !{!"blendOptimizationMode"}
!231 = !{!"colorOutputMask"}
!232 = !{!"WaDisableVRS", i1 false}
!233 = !{!"csInfo", !234, !235, !236, !237, !238, !11, !12, !239, !240, !241, !242, !243, !244, !245, !246, !247, !248, !40, !249}
!234 = !{!"maxWorkGroupSize", i32 0}
!235 = !{!"waveSize", i32 0}
!236 = !{!"ComputeShaderSecondCompile"}
!237 = !{!"forcedSIMDSize", i8 0}
!238 = !{!"forceTotalGRFNum", i32 0}
!239 = !{!"allowLowerSimd", i1 false}
!240 = !{!"forcedVISAPreRAScheduler", i1 false}
!241 = !{!"disableLocalIdOrderOptimizations", i1 false}
!242 = !{!"disableDispatchAlongY", i1 false}
!243 = !{!"neededThreadIdLayout", i1* null}
!244 = !{!"forceTileYWalk", i1 false}
!245 = !{!"tileTGWidth_X", i32 0}
!246 = !{!"tileTGWidth_Y", i32 0}
!247 = !{!"maxTileTGDispatch_X", i32 0}
!248 = !{!"maxTileTGDispatch_Y", i32 0}
!249 = !{!"ResForHfPacking"}
!250 = !{!"msInfo", !251, !252, !253, !254, !255, !256, !257, !258, !259}
!251 = !{!"PrimitiveTopology", i32 3}
!252 = !{!"MaxNumOfPrimitives", i32 0}
!253 = !{!"MaxNumOfVertices", i32 0}
!254 = !{!"MaxNumOfPerPrimitiveOutputs", i32 0}
!255 = !{!"MaxNumOfPerVertexOutputs", i32 0}
!256 = !{!"WorkGroupSize", i32 0}
!257 = !{!"WorkGroupMemorySizeInBytes", i32 0}
!258 = !{!"IndexFormat", i32 6}
!259 = !{!"SubgroupSize", i32 0}
!260 = !{!"taskInfo", !261, !256, !257, !259}
!261 = !{!"MaxNumOfOutputs", i32 0}
!262 = !{!"NBarrierCnt", i32 0}
!263 = !{!"rtInfo", !264, !265, !266, !267, !268, !269, !270, !271, !272, !273}
!264 = !{!"RayQueryAllocSizeInBytes", i32 0}
!265 = !{!"NumContinuations", i32 0}
!266 = !{!"RTAsyncStackAddrspace", i32 -1}
!267 = !{!"RTAsyncStackSurfaceStateOffset", i1* null}
!268 = !{!"SWHotZoneAddrspace", i32 -1}
!269 = !{!"SWHotZoneSurfaceStateOffset", i1* null}
!270 = !{!"SWStackAddrspace", i32 -1}
!271 = !{!"SWStackSurfaceStateOffset", i1* null}
!272 = !{!"RTSyncStackAddrspace", i32 -1}
!273 = !{!"RTSyncStackSurfaceStateOffset", i1* null}
!274 = !{!"CurUniqueIndirectIdx", i32 0}
!275 = !{!"inlineDynTextures"}
!276 = !{!"inlineResInfoData"}
!277 = !{!"immConstant", !278, !279, !280}
!278 = !{!"data"}
!279 = !{!"sizes"}
!280 = !{!"zeroIdxs"}
!281 = !{!"inlineConstantBuffers", !282, !302}
!282 = !{!"inlineConstantBuffersVec[0]", !283, !284, !285}
!283 = !{!"alignment", i32 0}
!284 = !{!"allocSize", i32 16}
!285 = !{!"Buffer", !286, !287, !288, !289, !290, !291, !292, !293, !294, !295, !296, !297, !298, !299, !300, !301}
!286 = !{!"BufferVec[0]", i8 3}
!287 = !{!"BufferVec[1]", i8 0}
!288 = !{!"BufferVec[2]", i8 0}
!289 = !{!"BufferVec[3]", i8 0}
!290 = !{!"BufferVec[4]", i8 1}
!291 = !{!"BufferVec[5]", i8 0}
!292 = !{!"BufferVec[6]", i8 0}
!293 = !{!"BufferVec[7]", i8 0}
!294 = !{!"BufferVec[8]", i8 4}
!295 = !{!"BufferVec[9]", i8 0}
!296 = !{!"BufferVec[10]", i8 0}
!297 = !{!"BufferVec[11]", i8 0}
!298 = !{!"BufferVec[12]", i8 1}
!299 = !{!"BufferVec[13]", i8 0}
!300 = !{!"BufferVec[14]", i8 0}
!301 = !{!"BufferVec[15]", i8 0}
!302 = !{!"inlineConstantBuffersVec[1]", !283, !303, !304}
!303 = !{!"allocSize", i32 0}
!304 = !{!"Buffer"}
!305 = !{!"inlineGlobalBuffers"}
!306 = !{!"GlobalPointerProgramBinaryInfos"}
!307 = !{!"ConstantPointerProgramBinaryInfos"}
!308 = !{!"GlobalBufferAddressRelocInfo"}
!309 = !{!"ConstantBufferAddressRelocInfo"}
!310 = !{!"forceLscCacheList"}
!311 = !{!"SrvMap"}
!312 = !{!"RasterizerOrderedByteAddressBuffer"}
!313 = !{!"MinNOSPushConstantSize", i32 0}
!314 = !{!"inlineProgramScopeOffsets", !315, !316}
!315 = !{!"inlineProgramScopeOffsetsMap[0]", [4 x i32] addrspace(2)* @weights}
!316 = !{!"inlineProgramScopeOffsetsValue[0]", i32 0}
!317 = !{!"shaderData", !318}
!318 = !{!"numReplicas", i32 0}
!319 = !{!"URBInfo", !320, !321, !322}
!320 = !{!"has64BVertexHeaderInput", i1 false}
!321 = !{!"has64BVertexHeaderOutput", i1 false}
!322 = !{!"hasVertexHeader", i1 true}
!323 = !{!"UseBindlessImage", i1 false}
!324 = !{!"enableRangeReduce", i1 false}
!325 = !{!"allowMatchMadOptimizationforVS", i1 false}
!326 = !{!"disableMemOptforNegativeOffsetLoads", i1 false}
!327 = !{!"enableThreeWayLoadSpiltOpt", i1 false}
!328 = !{!"statefulResourcesNotAliased", i1 false}
!329 = !{!"disableMixMode", i1 false}
!330 = !{!"PrivateMemoryPerFG", !331, !332, !333, !334, !335, !336}
!331 = !{!"PrivateMemoryPerFGMap[0]", void (%struct.Item addrspace(1)*, %struct.Item addrspace(1)*, i32, <8 x i32>, <8 x i32>, <3 x i32>, i16, i16, i16, i8 addrspace(2)*, i8*, i32, i32)* @k}
!332 = !{!"PrivateMemoryPerFGValue[0]", i32 64}
!333 = !{!"PrivateMemoryPerFGMap[1]", void (%struct.Item*, %struct.Item*, i32, i8 addrspace(2)*)* @bump}
!334 = !{!"PrivateMemoryPerFGValue[1]", i32 0}
!335 = !{!"PrivateMemoryPerFGMap[2]", void ()* @Intel_Symbol_Table_Void_Program}
!336 = !{!"PrivateMemoryPerFGValue[2]", i32 0}
!337 = !{!"capabilities", !338}
!338 = !{!"globalVariableDecorationsINTEL", i1 false}
!339 = !{!"m_ShaderResourceViewMcsMask", !340, !341}
!340 = !{!"m_ShaderResourceViewMcsMaskVec[0]", i64 0}
!341 = !{!"m_ShaderResourceViewMcsMaskVec[1]", i64 0}
!342 = !{!"computedDepthMode", i32 0}
!343 = !{!"isHDCFastClearShader", i1 false}
!344 = !{void (%struct.Item*, %struct.Item*, i32, i8 addrspace(2)*)* @bump, !345}
!345 = !{!346, !347}
!346 = !{!"function_type", i32 2}
!347 = !{!"implicit_arg_desc", !348}
!348 = !{i32 10}
!349 = !{void (%struct.Item addrspace(1)*, %struct.Item addrspace(1)*, i32, <8 x i32>, <8 x i32>, <3 x i32>, i16, i16, i16, i8 addrspace(2)*, i8*, i32, i32)* @k, !350}
!350 = !{!351, !352}
!351 = !{!"function_type", i32 0}
!352 = !{!"implicit_arg_desc", !353, !354, !355, !356, !357, !358, !348, !359, !360, !362}
!353 = !{i32 0}
!354 = !{i32 1}
!355 = !{i32 6}
!356 = !{i32 7}
!357 = !{i32 8}
!358 = !{i32 9}
!359 = !{i32 12}
!360 = !{i32 14, !361}
!361 = !{!"explicit_arg_num", i32 0}
!362 = !{i32 14, !363}
!363 = !{!"explicit_arg_num", i32 1}
!364 = !{void ()* @Intel_Symbol_Table_Void_Program, !365}
!365 = !{!351}
!366 = !{i32 2, i32 0}
!367 = !{!"Debian clang version 14.0.6"}
!368 = !{i32 1, !"wchar_size", i32 4}
