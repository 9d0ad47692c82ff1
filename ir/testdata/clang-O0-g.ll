; ModuleID = 'sample.cl'
source_filename = "sample.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

%struct.Item = type { i8, <2 x float>, [3 x i32] }

@weights = dso_local addrspace(2) constant [4 x i32] [i32 3, i32 1, i32 4, i32 1], align 4, !dbg !0
@k.shared = internal addrspace(3) global [8 x i32] undef, align 4, !dbg !5

; Function Attrs: convergent noinline norecurse nounwind optnone
define dso_local spir_func void @bump(%struct.Item* noalias sret(%struct.Item) align 8 %0, %struct.Item* noundef byval(%struct.Item) align 8 %1, i32 noundef %2) #0 !dbg !43 {
  %4 = alloca i32, align 4
  call void @llvm.dbg.declare(metadata %struct.Item* %1, metadata !46, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !47
  store i32 %2, i32* %4, align 4
  call void @llvm.dbg.declare(metadata i32* %4, metadata !48, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !49
  %5 = load i32, i32* %4, align 4, !dbg !50
  %6 = and i32 %5, 3, !dbg !51
  %7 = sext i32 %6 to i64, !dbg !52
  %8 = getelementptr inbounds [4 x i32], [4 x i32] addrspace(2)* @weights, i64 0, i64 %7, !dbg !52
  %9 = load i32, i32 addrspace(2)* %8, align 4, !dbg !52
  %10 = getelementptr inbounds %struct.Item, %struct.Item* %1, i32 0, i32 2, !dbg !53
  %11 = load i32, i32* %4, align 4, !dbg !54
  %12 = and i32 %11, 1, !dbg !55
  %13 = sext i32 %12 to i64, !dbg !56
  %14 = getelementptr inbounds [3 x i32], [3 x i32]* %10, i64 0, i64 %13, !dbg !56
  %15 = load i32, i32* %14, align 4, !dbg !57
  %16 = add nsw i32 %15, %9, !dbg !57
  store i32 %16, i32* %14, align 4, !dbg !57
  %17 = getelementptr inbounds %struct.Item, %struct.Item* %1, i32 0, i32 1, !dbg !58
  %18 = load <2 x float>, <2 x float>* %17, align 8, !dbg !59
  %19 = fmul <2 x float> %18, <float 0x3FB99999A0000000, float 0x3FB99999A0000000>, !dbg !59
  store <2 x float> %19, <2 x float>* %17, align 8, !dbg !59
  %20 = bitcast %struct.Item* %0 to i8*, !dbg !60
  %21 = bitcast %struct.Item* %1 to i8*, !dbg !60
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* align 8 %20, i8* align 8 %21, i64 32, i1 false), !dbg !60
  ret void, !dbg !61
}

; Function Attrs: nofree nosync nounwind readnone speculatable willreturn
declare void @llvm.dbg.declare(metadata, metadata, metadata) #1

; Function Attrs: argmemonly nofree nounwind willreturn
declare void @llvm.memcpy.p0i8.p0i8.i64(i8* noalias nocapture writeonly, i8* noalias nocapture readonly, i64, i1 immarg) #2

; Function Attrs: convergent noinline norecurse nounwind optnone
define dso_local spir_kernel void @k(%struct.Item addrspace(1)* noundef %0, %struct.Item addrspace(1)* noundef %1, i32 noundef %2) #3 !dbg !7 !kernel_arg_addr_space !62 !kernel_arg_access_qual !63 !kernel_arg_type !64 !kernel_arg_base_type !64 !kernel_arg_type_qual !65 {
  %4 = alloca %struct.Item addrspace(1)*, align 8
  %5 = alloca %struct.Item addrspace(1)*, align 8
  %6 = alloca i32, align 4
  %7 = alloca i64, align 8
  %8 = alloca %struct.Item, align 8
  %9 = alloca i32, align 4
  %10 = alloca %struct.Item, align 8
  store %struct.Item addrspace(1)* %0, %struct.Item addrspace(1)** %4, align 8
  call void @llvm.dbg.declare(metadata %struct.Item addrspace(1)** %4, metadata !66, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !67
  store %struct.Item addrspace(1)* %1, %struct.Item addrspace(1)** %5, align 8
  call void @llvm.dbg.declare(metadata %struct.Item addrspace(1)** %5, metadata !68, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !69
  store i32 %2, i32* %6, align 4
  call void @llvm.dbg.declare(metadata i32* %6, metadata !70, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !71
  call void @llvm.dbg.declare(metadata i64* %7, metadata !72, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !75
  %11 = call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #6, !dbg !76
  store i64 %11, i64* %7, align 8, !dbg !75
  %12 = load i32, i32* %6, align 4, !dbg !77
  %13 = call spir_func i64 @_Z12get_local_idj(i32 noundef 0) #6, !dbg !78
  %14 = and i64 %13, 7, !dbg !79
  %15 = getelementptr inbounds [8 x i32], [8 x i32] addrspace(3)* @k.shared, i64 0, i64 %14, !dbg !80
  store i32 %12, i32 addrspace(3)* %15, align 4, !dbg !81
  call spir_func void @_Z7barrierj(i32 noundef 1) #7, !dbg !82
  call void @llvm.dbg.declare(metadata %struct.Item* %8, metadata !83, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !84
  %16 = load %struct.Item addrspace(1)*, %struct.Item addrspace(1)** %5, align 8, !dbg !85
  %17 = load i64, i64* %7, align 8, !dbg !86
  %18 = getelementptr inbounds %struct.Item, %struct.Item addrspace(1)* %16, i64 %17, !dbg !85
  %19 = bitcast %struct.Item* %8 to i8*, !dbg !85
  %20 = bitcast %struct.Item addrspace(1)* %18 to i8 addrspace(1)*, !dbg !85
  call void @llvm.memcpy.p0i8.p1i8.i64(i8* align 8 %19, i8 addrspace(1)* align 8 %20, i64 32, i1 false), !dbg !85
  call void @llvm.dbg.declare(metadata i32* %9, metadata !87, metadata !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef)), !dbg !89
  store i32 0, i32* %9, align 4, !dbg !89
  br label %21, !dbg !90

21:                                               ; preds = %46, %3
  %22 = load i32, i32* %9, align 4, !dbg !91
  %23 = load i32, i32 addrspace(3)* getelementptr inbounds ([8 x i32], [8 x i32] addrspace(3)* @k.shared, i64 0, i64 1), align 4, !dbg !93
  %24 = icmp slt i32 %22, %23, !dbg !94
  br i1 %24, label %25, label %49, !dbg !95

25:                                               ; preds = %21
  %26 = getelementptr inbounds %struct.Item, %struct.Item* %8, i32 0, i32 0, !dbg !96
  %27 = load i8, i8* %26, align 8, !dbg !96
  %28 = sext i8 %27 to i32, !dbg !98
  switch i32 %28, label %40 [
    i32 1, label %29
    i32 7, label %33
  ], !dbg !99

29:                                               ; preds = %25
  %30 = load i32, i32* %9, align 4, !dbg !100
  call spir_func void @bump(%struct.Item* sret(%struct.Item) align 8 %10, %struct.Item* noundef byval(%struct.Item) align 8 %8, i32 noundef %30) #7, !dbg !102
  %31 = bitcast %struct.Item* %8 to i8*, !dbg !102
  %32 = bitcast %struct.Item* %10 to i8*, !dbg !102
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* align 8 %31, i8* align 8 %32, i64 32, i1 false), !dbg !102
  br label %45, !dbg !103

33:                                               ; preds = %25
  %34 = load i32, i32* %9, align 4, !dbg !104
  %35 = getelementptr inbounds %struct.Item, %struct.Item* %8, i32 0, i32 0, !dbg !105
  %36 = load i8, i8* %35, align 8, !dbg !106
  %37 = sext i8 %36 to i32, !dbg !106
  %38 = xor i32 %37, %34, !dbg !106
  %39 = trunc i32 %38 to i8, !dbg !106
  store i8 %39, i8* %35, align 8, !dbg !106
  br label %45, !dbg !107

40:                                               ; preds = %25
  %41 = getelementptr inbounds %struct.Item, %struct.Item* %8, i32 0, i32 2, !dbg !108
  %42 = getelementptr inbounds [3 x i32], [3 x i32]* %41, i64 0, i64 2, !dbg !109
  %43 = load i32, i32* %42, align 8, !dbg !110
  %44 = add nsw i32 %43, 1, !dbg !110
  store i32 %44, i32* %42, align 8, !dbg !110
  br label %45, !dbg !111

45:                                               ; preds = %40, %33, %29
  br label %46, !dbg !112

46:                                               ; preds = %45
  %47 = load i32, i32* %9, align 4, !dbg !113
  %48 = add nsw i32 %47, 1, !dbg !113
  store i32 %48, i32* %9, align 4, !dbg !113
  br label %21, !dbg !114, !llvm.loop !115

49:                                               ; preds = %21
  %50 = load %struct.Item addrspace(1)*, %struct.Item addrspace(1)** %4, align 8, !dbg !117
  %51 = load i64, i64* %7, align 8, !dbg !118
  %52 = getelementptr inbounds %struct.Item, %struct.Item addrspace(1)* %50, i64 %51, !dbg !117
  %53 = bitcast %struct.Item addrspace(1)* %52 to i8 addrspace(1)*, !dbg !119
  %54 = bitcast %struct.Item* %8 to i8*, !dbg !119
  call void @llvm.memcpy.p1i8.p0i8.i64(i8 addrspace(1)* align 8 %53, i8* align 8 %54, i64 32, i1 false), !dbg !119
  ret void, !dbg !120
}

; Function Attrs: convergent nounwind readnone willreturn
declare dso_local spir_func i64 @_Z13get_global_idj(i32 noundef) #4

; Function Attrs: convergent nounwind readnone willreturn
declare dso_local spir_func i64 @_Z12get_local_idj(i32 noundef) #4

; Function Attrs: convergent
declare dso_local spir_func void @_Z7barrierj(i32 noundef) #5

; Function Attrs: argmemonly nofree nounwind willreturn
declare void @llvm.memcpy.p0i8.p1i8.i64(i8* noalias nocapture writeonly, i8 addrspace(1)* noalias nocapture readonly, i64, i1 immarg) #2

; Function Attrs: argmemonly nofree nounwind willreturn
declare void @llvm.memcpy.p1i8.p0i8.i64(i8 addrspace(1)* noalias nocapture writeonly, i8* noalias nocapture readonly, i64, i1 immarg) #2

attributes #0 = { convergent noinline norecurse nounwind optnone "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #1 = { nofree nosync nounwind readnone speculatable willreturn }
attributes #2 = { argmemonly nofree nounwind willreturn }
attributes #3 = { convergent noinline norecurse nounwind optnone "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="false" }
attributes #4 = { convergent nounwind readnone willreturn "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #5 = { convergent "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #6 = { convergent nounwind readnone willreturn }
attributes #7 = { convergent }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!37, !38, !39, !40}
!opencl.ocl.version = !{!41}
!opencl.spir.version = !{!41}
!llvm.ident = !{!42}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression(DW_OP_constu, 2, DW_OP_swap, DW_OP_xderef))
!1 = distinct !DIGlobalVariable(name: "weights", scope: !2, file: !3, line: 4, type: !34, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !3, producer: "Debian clang version 14.0.6", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, globals: !4, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "sample.cl", directory: ".", checksumkind: CSK_MD5, checksum: "91dcd27499f62d806221de7ce638b033")
!4 = !{!0, !5}
!5 = !DIGlobalVariableExpression(var: !6, expr: !DIExpression(DW_OP_constu, 3, DW_OP_swap, DW_OP_xderef))
!6 = distinct !DIGlobalVariable(name: "shared", scope: !7, file: !3, line: 13, type: !31, isLocal: true, isDefinition: true)
!7 = distinct !DISubprogram(name: "k", scope: !3, file: !3, line: 12, type: !8, scopeLine: 12, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !30)
!8 = !DISubroutineType(cc: DW_CC_LLVM_OpenCLKernel, types: !9)
!9 = !{null, !10, !28, !25}
!10 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !11, size: 64, dwarfAddressSpace: 1)
!11 = !DIDerivedType(tag: DW_TAG_typedef, name: "Item", file: !3, line: 2, baseType: !12)
!12 = distinct !DICompositeType(tag: DW_TAG_structure_type, file: !3, line: 2, size: 256, elements: !13)
!13 = !{!14, !16, !23}
!14 = !DIDerivedType(tag: DW_TAG_member, name: "tag", scope: !12, file: !3, line: 2, baseType: !15, size: 8)
!15 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!16 = !DIDerivedType(tag: DW_TAG_member, name: "at", scope: !12, file: !3, line: 2, baseType: !17, size: 64, offset: 64)
!17 = !DIDerivedType(tag: DW_TAG_typedef, name: "float2", file: !18, line: 176, baseType: !19)
!18 = !DIFile(filename: "/usr/lib/llvm-14/lib/clang/14.0.6/include/opencl-c-base.h", directory: "", checksumkind: CSK_MD5, checksum: "fa1685a960bf69b8d0f8ccc506cbc0c7")
!19 = !DICompositeType(tag: DW_TAG_array_type, baseType: !20, size: 64, flags: DIFlagVector, elements: !21)
!20 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!21 = !{!22}
!22 = !DISubrange(count: 2)
!23 = !DIDerivedType(tag: DW_TAG_member, name: "counts", scope: !12, file: !3, line: 2, baseType: !24, size: 96, offset: 128)
!24 = !DICompositeType(tag: DW_TAG_array_type, baseType: !25, size: 96, elements: !26)
!25 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!26 = !{!27}
!27 = !DISubrange(count: 3)
!28 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !29, size: 64, dwarfAddressSpace: 1)
!29 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !11)
!30 = !{}
!31 = !DICompositeType(tag: DW_TAG_array_type, baseType: !25, size: 256, elements: !32)
!32 = !{!33}
!33 = !DISubrange(count: 8)
!34 = !DICompositeType(tag: DW_TAG_array_type, baseType: !25, size: 128, elements: !35)
!35 = !{!36}
!36 = !DISubrange(count: 4)
!37 = !{i32 7, !"Dwarf Version", i32 5}
!38 = !{i32 2, !"Debug Info Version", i32 3}
!39 = !{i32 1, !"wchar_size", i32 4}
!40 = !{i32 7, !"frame-pointer", i32 2}
!41 = !{i32 2, i32 0}
!42 = !{!"Debian clang version 14.0.6"}
!43 = distinct !DISubprogram(name: "bump", scope: !3, file: !3, line: 6, type: !44, scopeLine: 6, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !30)
!44 = !DISubroutineType(cc: DW_CC_LLVM_SpirFunction, types: !45)
!45 = !{!11, !11, !25}
!46 = !DILocalVariable(name: "item", arg: 1, scope: !43, file: !3, line: 6, type: !11)
!47 = !DILocation(line: 6, column: 42, scope: !43)
!48 = !DILocalVariable(name: "by", arg: 2, scope: !43, file: !3, line: 6, type: !25)
!49 = !DILocation(line: 6, column: 52, scope: !43)
!50 = !DILocation(line: 7, column: 34, scope: !43)
!51 = !DILocation(line: 7, column: 37, scope: !43)
!52 = !DILocation(line: 7, column: 26, scope: !43)
!53 = !DILocation(line: 7, column: 8, scope: !43)
!54 = !DILocation(line: 7, column: 15, scope: !43)
!55 = !DILocation(line: 7, column: 18, scope: !43)
!56 = !DILocation(line: 7, column: 3, scope: !43)
!57 = !DILocation(line: 7, column: 23, scope: !43)
!58 = !DILocation(line: 8, column: 8, scope: !43)
!59 = !DILocation(line: 8, column: 11, scope: !43)
!60 = !DILocation(line: 9, column: 10, scope: !43)
!61 = !DILocation(line: 9, column: 3, scope: !43)
!62 = !{i32 1, i32 1, i32 0}
!63 = !{!"none", !"none", !"none"}
!64 = !{!"Item*", !"Item*", !"int"}
!65 = !{!"", !"const", !""}
!66 = !DILocalVariable(name: "out", arg: 1, scope: !7, file: !3, line: 12, type: !10)
!67 = !DILocation(line: 12, column: 32, scope: !7)
!68 = !DILocalVariable(name: "in", arg: 2, scope: !7, file: !3, line: 12, type: !28)
!69 = !DILocation(line: 12, column: 58, scope: !7)
!70 = !DILocalVariable(name: "n", arg: 3, scope: !7, file: !3, line: 12, type: !25)
!71 = !DILocation(line: 12, column: 66, scope: !7)
!72 = !DILocalVariable(name: "id", scope: !7, file: !3, line: 14, type: !73)
!73 = !DIDerivedType(tag: DW_TAG_typedef, name: "size_t", file: !18, line: 111, baseType: !74)
!74 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!75 = !DILocation(line: 14, column: 10, scope: !7)
!76 = !DILocation(line: 14, column: 15, scope: !7)
!77 = !DILocation(line: 15, column: 33, scope: !7)
!78 = !DILocation(line: 15, column: 10, scope: !7)
!79 = !DILocation(line: 15, column: 26, scope: !7)
!80 = !DILocation(line: 15, column: 3, scope: !7)
!81 = !DILocation(line: 15, column: 31, scope: !7)
!82 = !DILocation(line: 16, column: 3, scope: !7)
!83 = !DILocalVariable(name: "item", scope: !7, file: !3, line: 17, type: !11)
!84 = !DILocation(line: 17, column: 8, scope: !7)
!85 = !DILocation(line: 17, column: 15, scope: !7)
!86 = !DILocation(line: 17, column: 18, scope: !7)
!87 = !DILocalVariable(name: "i", scope: !88, file: !3, line: 18, type: !25)
!88 = distinct !DILexicalBlock(scope: !7, file: !3, line: 18, column: 3)
!89 = !DILocation(line: 18, column: 12, scope: !88)
!90 = !DILocation(line: 18, column: 8, scope: !88)
!91 = !DILocation(line: 18, column: 19, scope: !92)
!92 = distinct !DILexicalBlock(scope: !88, file: !3, line: 18, column: 3)
!93 = !DILocation(line: 18, column: 23, scope: !92)
!94 = !DILocation(line: 18, column: 21, scope: !92)
!95 = !DILocation(line: 18, column: 3, scope: !88)
!96 = !DILocation(line: 19, column: 18, scope: !97)
!97 = distinct !DILexicalBlock(scope: !92, file: !3, line: 18, column: 39)
!98 = !DILocation(line: 19, column: 13, scope: !97)
!99 = !DILocation(line: 19, column: 5, scope: !97)
!100 = !DILocation(line: 20, column: 31, scope: !101)
!101 = distinct !DILexicalBlock(scope: !97, file: !3, line: 19, column: 23)
!102 = !DILocation(line: 20, column: 20, scope: !101)
!103 = !DILocation(line: 20, column: 35, scope: !101)
!104 = !DILocation(line: 21, column: 25, scope: !101)
!105 = !DILocation(line: 21, column: 18, scope: !101)
!106 = !DILocation(line: 21, column: 22, scope: !101)
!107 = !DILocation(line: 21, column: 28, scope: !101)
!108 = !DILocation(line: 22, column: 19, scope: !101)
!109 = !DILocation(line: 22, column: 14, scope: !101)
!110 = !DILocation(line: 22, column: 28, scope: !101)
!111 = !DILocation(line: 23, column: 5, scope: !101)
!112 = !DILocation(line: 24, column: 3, scope: !97)
!113 = !DILocation(line: 18, column: 35, scope: !92)
!114 = !DILocation(line: 18, column: 3, scope: !92)
!115 = distinct !{!115, !95, !116}
!116 = !DILocation(line: 24, column: 3, scope: !88)
!117 = !DILocation(line: 25, column: 3, scope: !7)
!118 = !DILocation(line: 25, column: 7, scope: !7)
!119 = !DILocation(line: 25, column: 13, scope: !7)
!120 = !DILocation(line: 26, column: 1, scope: !7)
