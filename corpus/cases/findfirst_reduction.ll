; igcfuzz case 1
; note: findfirst as a reduction over (flag, index tuple) pairs, the way Julia lowers it.
; note: The shape of JuliaGPU/OpenCL.jl#502 and JuliaGPU/oneAPI.jl#259.
; kernel: findfirst
; global: 1
; local: 1
; buffer: out 32 = a5a5a5a5*6 00000000 00000000
; buffer: matrix 40 =
;   04000000 08000000 0f000000 10000000 17000000 0f000000 2a000000 09000000
;   2a000000 07000000
; arg: buffer out
; arg: buffer matrix
; arg: value 8 = 0a000000 00000000
; arg: value 4 = 2a000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

%Found = type { i8, [2 x i64] }

define spir_kernel void @findfirst(ptr addrspace(1) %out, ptr addrspace(1) %matrix, i64 %length, i32 %wanted) {
entry:
  br label %head

head:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %best = phi %Found [ zeroinitializer, %entry ], [ %reduced, %latch ]
  %more = icmp ult i64 %i, %length
  br i1 %more, label %test, label %done

test:
  %at = getelementptr inbounds i32, ptr addrspace(1) %matrix, i64 %i
  %element = load i32, ptr addrspace(1) %at, align 4
  %matches = icmp eq i32 %element, %wanted
  %flag = extractvalue %Found %best, 0
  %unset = icmp eq i8 %flag, 0
  %first = and i1 %matches, %unset
  br i1 %first, label %take, label %latch

take:
  %row = and i64 %i, 3
  %column = lshr i64 %i, 2
  %with.flag = insertvalue %Found undef, i8 1, 0
  %with.row = insertvalue %Found %with.flag, i64 %row, 1, 0
  %found = insertvalue %Found %with.row, i64 %column, 1, 1
  br label %latch

latch:
  %reduced = phi %Found [ %best, %test ], [ %found, %take ]
  %next = add i64 %i, 1
  br label %head

done:
  store %Found %best, ptr addrspace(1) %out, align 8
  ret void
}
