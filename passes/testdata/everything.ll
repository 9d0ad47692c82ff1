; Something for every pass to do, in its awkward forms.
%Inner = type <{ i8, i32 }>
%S = type { i8, %Inner, {}, [2 x <3 x i16>] }
%Array = type { i32, ptr addrspace(1) }

@table = internal addrspace(2) constant [200 x i8] zeroinitializer

declare spir_func i64 @_Z13get_global_idj(i32)

define internal spir_func %S @choose(%S returned %s, {} %nothing, i32 signext %n) memory(none) {
  ret %S %s
}

define internal spir_func %S @change({ i32, i1 } %pair, %S %s) {
  %n = extractvalue { i32, i1 } %pair, 0
  %odd = extractvalue { i32, i1 } %pair, 1
  br i1 %odd, label %early, label %late
early:
  %deep = insertvalue %S %s, i32 %n, 1, 1
  ret %S %deep
late:
  %same = tail call spir_func %S @choose(%S returned %s, {} zeroinitializer, i32 signext %n)
  ret %S %same
}

define internal spir_func i32 @scribble(ptr byval(%Array) align 16 %array) {
  %at = getelementptr %Array, ptr %array, i32 0, i32 1
  %data = load ptr addrspace(1), ptr %at
  store ptr addrspace(1) null, ptr %at
  %first = load i32, ptr addrspace(1) %data
  ret i32 %first
}

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) %bytes) {
entry:
  %arrays = alloca [2 x %Array], align 16
  %big = alloca [201 x i8]
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr %S, ptr addrspace(1) %in, i64 %id
  %start = load %S, ptr addrspace(1) %from, align 8
  %seed = extractvalue %S %start, 1, 1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %join ]
  %a = phi %S [ %start, %entry ], [ %b, %join ]
  %b = phi %S [ { i8 1, %Inner <{ i8 poison, i32 2 }>, {} undef, [2 x <3 x i16>] zeroinitializer }, %entry ], [ %merged, %join ]
  %mixed = add i32 %i, %seed
  %low = and i32 %mixed, 7
  switch i32 %low, label %call [ i32 0, label %join  i32 1, label %join  i32 2, label %call  i32 3, label %vector ]
call:
  %odd = trunc i32 %i to i1
  %half = insertvalue { i32, i1 } poison, i32 %mixed, 0
  %pair = insertvalue { i32, i1 } %half, i1 %odd, 1
  %changed = call spir_func %S @change({ i32, i1 } %pair, %S %a)
  br label %join
vector:
  %lanes = extractvalue %S %a, 3, 1
  %less = icmp slt <3 x i16> %lanes, <i16 0, i16 100, i16 -100>
  %mask = sext <3 x i1> %less to <3 x i16>
  %sum = add <3 x i16> %lanes, %mask
  %picked = select <3 x i1> %less, <3 x i16> %sum, <3 x i16> <i16 5, i16 undef, i16 7>
  %with = insertvalue %S %a, <3 x i16> %picked, 3, 0
  %part = extractvalue %S %with, 3
  %tag = extractvalue %S %with, 0
  %moved = insertvalue %S %b, [2 x <3 x i16>] %part, 3
  %tagged = insertvalue %S %moved, i8 %tag, 1, 0
  br label %join
dead:
  %cycle = insertvalue %S %circle, i8 0, 0
  %field = extractvalue %S %cycle, 1
  br label %deader
deader:
  %circle = call spir_func %S @choose(%S %cycle, {} undef, i32 signext 0)
  br label %dead
join:
  %merged = phi %S [ zeroinitializer, %loop ], [ zeroinitializer, %loop ], [ %changed, %call ], [ %tagged, %vector ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 5
  br i1 %more, label %loop, label %done
done:
  %small = icmp ult i32 %low, 4
  %last = select i1 %small, %S %b, %S %merged
  %to = getelementptr %S, ptr addrspace(1) %out, i64 %id
  store volatile %S %last, ptr addrspace(1) %to, align 8

  %array = insertvalue %Array { i32 9, ptr addrspace(1) undef }, ptr addrspace(1) %from, 1
  %second = getelementptr i8, ptr %arrays, i64 16
  store %Array { i32 1, ptr addrspace(1) null }, ptr %arrays
  store %Array %array, ptr %second
  call void @llvm.memmove.p0.p0.i32(ptr %arrays, ptr %second, i32 16, i1 false)
  %once = call spir_func i32 @scribble(ptr byval(%Array) align 16 %arrays)
  %twice = call spir_func i32 @scribble(ptr byval(%Array) align 16 %arrays)
  %byte = trunc i32 %twice to i8
  call void @llvm.memcpy.p0.p2.i64(ptr %big, ptr addrspace(2) @table, i64 200, i1 false)
  %inside = getelementptr i8, ptr %big, i64 3
  call void @llvm.memset.p0.i32(ptr %inside, i8 %byte, i32 %low, i1 true)
  call void @llvm.memmove.p0.p0.i32(ptr %inside, ptr %big, i32 190, i1 false)
  %mine = getelementptr [256 x i8], ptr addrspace(1) %bytes, i64 %id
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) %mine, ptr %big, i64 20, i1 false)
  %word = load <4 x i8>, ptr %inside, align 1
  %beyond = getelementptr i8, ptr addrspace(1) %mine, i64 32
  store <4 x i8> %word, ptr addrspace(1) %beyond

  %nibbles = trunc <4 x i8> %word to <4 x i4>
  %wider = zext <4 x i4> %nibbles to <4 x i16>
  %at.wider = getelementptr i8, ptr addrspace(1) %mine, i64 40
  store <4 x i16> %wider, ptr addrspace(1) %at.wider
  %short = zext i8 %byte to i16
  %long = zext i16 %short to i32
  %at.long = getelementptr i8, ptr addrspace(1) %mine, i64 48
  store i32 %long, ptr addrspace(1) %at.long
  call void @llvm.lifetime.end.p0(i64 32, ptr %arrays)
  ret void
}
