; igcfuzz case 1
; note: findfirst as a tree in local memory with barriers, over (flag, (value, index)).
; kernel: findfirst_tree
; global: 32
; local: 16
; buffer: out 32 = a5a5a5a5*6 00000000 00000000
; buffer: values 128 =
;   0000803f 00000040 00004040 00008040 0000a040 00007042 0000e040 00000041
;   00001041 00008c42 0000803f 00000040 00004040 00008040 0000a040 0000c040
;   0000803f 00000040 00004040 00008040 0000a040 0000c040 0000e040 00000041
;   00001041 0000803f 00000040 0000a042 00008040 0000a040 0000b442 0000e040
; arg: buffer out
; arg: buffer values
; arg: value 4 = 00004842
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

%Entry = type { i8, { float, i32 } }

@shared = internal addrspace(3) global [16 x %Entry] undef, align 4

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func i64 @_Z12get_group_idj(i32)
declare spir_func void @_Z7barrierj(i32) convergent

define spir_kernel void @findfirst_tree(ptr addrspace(1) %out, ptr addrspace(1) %values, float %threshold) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %lane = call spir_func i64 @_Z12get_local_idj(i32 0)
  %value.at = getelementptr inbounds float, ptr addrspace(1) %values, i64 %id
  %value = load float, ptr addrspace(1) %value.at, align 4
  %above = fcmp ogt float %value, %threshold
  %flag = zext i1 %above to i8
  %index = trunc i64 %id to i32
  %with.flag = insertvalue %Entry undef, i8 %flag, 0
  %with.value = insertvalue %Entry %with.flag, float %value, 1, 0
  %own = insertvalue %Entry %with.value, i32 %index, 1, 1
  %slot = getelementptr inbounds [16 x %Entry], ptr addrspace(3) @shared, i64 0, i64 %lane
  store %Entry %own, ptr addrspace(3) %slot, align 4
  br label %level

level:
  %stride = phi i64 [ 1, %entry ], [ %wider, %latch ]
  call spir_func void @_Z7barrierj(i32 1)
  %wider = shl i64 %stride, 1
  %low.bits = add i64 %wider, -1
  %rest = and i64 %lane, %low.bits
  %combines = icmp eq i64 %rest, 0
  br i1 %combines, label %compare, label %latch

compare:
  %left = load %Entry, ptr addrspace(3) %slot, align 4
  %left.flag = extractvalue %Entry %left, 0
  %left.empty = icmp eq i8 %left.flag, 0
  br i1 %left.empty, label %take.right, label %latch

take.right:
  %right.at = getelementptr inbounds %Entry, ptr addrspace(3) %slot, i64 %stride
  %right = load %Entry, ptr addrspace(3) %right.at, align 4
  %right.flag = extractvalue %Entry %right, 0
  %right.value = extractvalue %Entry %right, 1, 0
  %right.index = extractvalue %Entry %right, 1, 1
  %new.flag = insertvalue %Entry undef, i8 %right.flag, 0
  %new.value = insertvalue %Entry %new.flag, float %right.value, 1, 0
  %winner = insertvalue %Entry %new.value, i32 %right.index, 1, 1
  store %Entry %winner, ptr addrspace(3) %slot, align 4
  br label %latch

latch:
  %more = icmp ult i64 %wider, 16
  br i1 %more, label %level, label %finish

finish:
  %leader = icmp eq i64 %lane, 0
  br i1 %leader, label %publish, label %exit

publish:
  %group = call spir_func i64 @_Z12get_group_idj(i32 0)
  %result = load %Entry, ptr addrspace(3) %slot, align 4
  %result.at = getelementptr inbounds %Entry, ptr addrspace(1) %out, i64 %group
  store %Entry %result, ptr addrspace(1) %result.at, align 4
  br label %exit

exit:
  ret void
}
