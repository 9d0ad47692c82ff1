; A kernel in the style of Julia's GPUCompiler, with typed pointers and constant expressions that LLVM has since dropped.
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

%node = type { %node*, { %node, i8 }*, void (%node*)* }
@__spirv_BuiltInGlobalInvocationId = external local_unnamed_addr addrspace(1) global <3 x i64>
@shared = internal addrspace(3) global [8 x i32] zeroinitializer, align 32

define spir_kernel void @_Z6kernel13CLDeviceArrayI5Int32Li1ELi1EE({ { i8 addrspace(1)*, i64, [1 x i64], i64 } }* byval({ { i8 addrspace(1)*, i64, [1 x i64], i64 } }) %0) local_unnamed_addr !dbg !4 {
conversion:
  %n = alloca %node, align 8
  %copy = alloca [8 x i8], align 8
  %1 = getelementptr inbounds { { i8 addrspace(1)*, i64, [1 x i64], i64 } }, { { i8 addrspace(1)*, i64, [1 x i64], i64 } }* %0, i64 0, i32 0, i32 0
  %2 = bitcast i8 addrspace(1)** %1 to i32 addrspace(1)**
  %"a::CLDeviceArray.ptr" = load i32 addrspace(1)*, i32 addrspace(1)** %2, align 8
; ┌ @ int.jl:87 within `+`
  %3 = load i64, i64 addrspace(1)* getelementptr inbounds (<3 x i64>, <3 x i64> addrspace(1)* @__spirv_BuiltInGlobalInvocationId, i64 0, i64 0), align 32, !dbg !7
; └
  call void @llvm.dbg.value(metadata i64 %3, metadata !8, metadata !DIExpression(DW_OP_deref)), !dbg !7
  call void @llvm.experimental.noalias.scope.decl(metadata !12)
  %4 = bitcast [8 x i8]* %copy to i8*
  call void @llvm.lifetime.start.p0i8(i64 8, i8* nonnull %4)
  call void @llvm.memcpy.p0i8.p3i8.i64(i8* align 8 %4, i8 addrspace(3)* bitcast ([8 x i32] addrspace(3)* @shared to i8 addrspace(3)*), i64 8, i1 false), !noalias !12
  br label %L5

L5:                                               ; preds = %conversion
  %value_phi = phi i32 [ zext (i1 icmp eq ([8 x i32] addrspace(3)* @shared, [8 x i32] addrspace(3)* null) to i32), %conversion ]
  %5 = getelementptr inbounds i32, i32 addrspace(1)* %"a::CLDeviceArray.ptr", i64 %3
  store i32 %value_phi, i32 addrspace(1)* %5, align 4, !tbaa !9
  ret void
}

declare void @llvm.dbg.value(metadata, metadata, metadata) #0
declare void @llvm.experimental.noalias.scope.decl(metadata)
declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture)
declare void @llvm.memcpy.p0i8.p3i8.i64(i8* noalias nocapture writeonly, i8 addrspace(3)* noalias nocapture readonly, i64, i1 immarg) argmemonly

attributes #0 = { nofree nosync nounwind readnone speculatable willreturn }

!llvm.module.flags = !{!0, !1}
!llvm.dbg.cu = !{!2}
!julia.kernel = !{!5}
!0 = !{i32 2, !"Dwarf Version", i32 4}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = distinct !DICompileUnit(language: DW_LANG_Julia, file: !3, producer: "julia (", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly)
!3 = !DIFile(filename: "julia", directory: ".")
!4 = distinct !DISubprogram(name: "kernel;", scope: null, file: !3, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2)
!5 = !{void ({ { i8 addrspace(1)*, i64, [1 x i64], i64 } }*)* @_Z6kernel13CLDeviceArrayI5Int32Li1ELi1EE}
!7 = !DILocation(line: 87, scope: !4)
!8 = !DILocalVariable(name: "i", scope: !4)
!9 = !{!10, !10, i64 0, i64 0}
!10 = !{!"custom_tbaa_addrspace(1)", !11, i64 0}
!11 = !{!"custom_tbaa"}
!12 = !{!13}
!13 = distinct !{!13, !14}
!14 = distinct !{!14}
