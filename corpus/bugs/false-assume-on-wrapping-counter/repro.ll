; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: buffer2 8 = a5a5a5a5 a5a5a5a5
; arg: buffer buffer2
; arg: value 8 = 00000000 00000000
; arg: value 8 = d55e97fb 404059e8
; arg: value 4 = 04000080
; arg: value 4 = 05000000
; arg: value 8 = 00000000 0056ab8c
; arg: value 8 = 00000000 00000000
; arg: value 4 = 00000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %0, i64 %1, i64 %2, i32 %3, i32 %4, i64 %5, i64 %6, i32 %7) {
entry:
  br label %loop

loop:
  %8 = phi i32 [ 2147483647, %entry ], [ %12, %body ]
  %9 = phi i64 [ -9223372036854775807, %entry ], [ %11, %body ]
  %10 = icmp ne i32 %8, %3
  br i1 %10, label %body, label %done

body:
  %11 = mul i64 %9, -3245744404353597263
  %12 = add i32 %8, 1
  br label %loop

done:
  %13 = trunc i64 %9 to i32
  %14 = shl i32 %13, %4
  %15 = add i32 %14, 1544451699
  %16 = zext i32 %15 to i64
  %17 = mul i64 %16, 8477761112035206125
  %18 = call spir_func i64 @f4(i64 %17, i64 %1, i64 %2, i64 %5, i64 %6, i32 %7)
  store i64 %18, ptr addrspace(1) %0, align 8
  ret void
}

define internal spir_func i64 @f4(i64 %0, i64 %1, i64 %2, i64 %3, i64 %4, i32 %5) noinline {
entry:
  %6 = icmp eq i32 %5, 0
  %7 = select i1 %6, i64 %4, i64 %3
  ret i64 %7
}
