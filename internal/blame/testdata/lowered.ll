; Uses what IGC lowers furthest: private, local, constant and generic memory, a barrier, a call, a by-value struct
; that holds a pointer, and 64-bit division.
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"
%A = type { i32, ptr addrspace(1), [3 x i16] }
%E = type { i8, i64, <3 x float> }
@tab = internal addrspace(2) constant [8 x i32] [i32 1, i32 2, i32 3, i32 49, i32 5, i32 6, i32 7, i32 88], align 4
@sh = internal addrspace(3) global [16 x i32] undef, align 4
declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func i64 @_Z14get_local_sizej(i32)
declare spir_func i64 @_Z14get_num_groupsj(i32)
declare spir_func i64 @_Z15get_global_sizej(i32)
declare spir_func void @_Z7barrierj(i32) convergent
define internal spir_func {i32,i64} @f(ptr addrspace(4) %p, i32 %n) noinline {
 %v = load i32, ptr addrspace(4) %p, align 4
 %g = call spir_func i64 @_Z13get_global_idj(i32 0)
 %w = add i32 %v, %n
 %a = insertvalue {i32,i64} undef, i32 %w, 0
 %b = insertvalue {i32,i64} %a, i64 %g, 1
 ret {i32,i64} %b
}
define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr byval(%A) align 8 %s, i32 %n, ptr addrspace(3) %loc) {
entry:
 %arr = alloca [40 x %E], align 16
 %x = alloca i32, align 4
 %g = call spir_func i64 @_Z13get_global_idj(i32 0)
 %l = call spir_func i64 @_Z12get_local_idj(i32 0)
 %ls = call spir_func i64 @_Z14get_local_sizej(i32 0)
 %ng = call spir_func i64 @_Z14get_num_groupsj(i32 0)
 %gs = call spir_func i64 @_Z15get_global_sizej(i32 0)
 %pi = getelementptr inbounds i32, ptr addrspace(1) %in, i64 %g
 %v = load i32, ptr addrspace(1) %pi, align 4
 store i32 %v, ptr %x, align 4
 %ps = getelementptr inbounds [16 x i32], ptr addrspace(3) @sh, i64 0, i64 %l
 store i32 %v, ptr addrspace(3) %ps, align 4
 %pl = getelementptr inbounds i32, ptr addrspace(3) %loc, i64 %l
 store i32 %n, ptr addrspace(3) %pl, align 4
 call spir_func void @_Z7barrierj(i32 1)
 br label %loop
loop:
 %i = phi i64 [0, %entry], [%i1, %loop]
 %pe = getelementptr inbounds [40 x %E], ptr %arr, i64 0, i64 %i, i32 1
 %m = mul i64 %i, %g
 store i64 %m, ptr %pe, align 8
 %i1 = add i64 %i, 1
 %c = icmp ult i64 %i1, 40
 br i1 %c, label %loop, label %done
done:
 %l2 = xor i64 %l, 1
 %ps2 = getelementptr inbounds [16 x i32], ptr addrspace(3) @sh, i64 0, i64 %l2
 %u = load i32, ptr addrspace(3) %ps2, align 4
 %pl2 = getelementptr inbounds i32, ptr addrspace(3) %loc, i64 %l2
 %ix = and i32 %u, 7
 %pt = getelementptr inbounds [8 x i32], ptr addrspace(2) @tab, i32 0, i32 %ix
 %t = load i32, ptr addrspace(2) %pt, align 4
 %pe2 = getelementptr inbounds [40 x %E], ptr %arr, i32 0, i32 %ix, i32 1
 %e = load i64, ptr %pe2, align 8
 %g1 = addrspacecast ptr %x to ptr addrspace(4)
 %g2 = addrspacecast ptr addrspace(3) %pl2 to ptr addrspace(4)
 %g3 = addrspacecast ptr addrspace(1) %pi to ptr addrspace(4)
 %cc = icmp ult i32 %ix, 3
 %cd = icmp ult i32 %ix, 6
 %gp0 = select i1 %cc, ptr addrspace(4) %g1, ptr addrspace(4) %g2
 %gp = select i1 %cd, ptr addrspace(4) %gp0, ptr addrspace(4) %g3
 %r = call spir_func {i32,i64} @f(ptr addrspace(4) %gp, i32 %t)
 %r0 = extractvalue {i32,i64} %r, 0
 %r1 = extractvalue {i32,i64} %r, 1
 %sp = getelementptr inbounds %A, ptr %s, i32 0, i32 1
 %q = load ptr addrspace(1), ptr %sp, align 8
 %qv = load i64, ptr addrspace(1) %q, align 8
 %sh = getelementptr inbounds %A, ptr %s, i32 0, i32 2, i32 1
 %h = load i16, ptr %sh, align 2
 %hz = zext i16 %h to i64
 %rz = zext i32 %r0 to i64
 %s1 = add i64 %hz, %rz
 %s2 = add i64 %s1, %r1
 %s3 = xor i64 %s2, %qv
 %s4 = add i64 %s3, %e
 %s5 = add i64 %s4, %ls
 %s6 = mul i64 %s5, %ng
 %s7 = udiv i64 %s6, %gs
 %po = getelementptr inbounds i64, ptr addrspace(1) %out, i64 %g
 store i64 %s7, ptr addrspace(1) %po, align 8
 ret void
}
