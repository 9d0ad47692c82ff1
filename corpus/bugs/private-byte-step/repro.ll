; igcfuzz case 1
; kernel: k
; global: 9
; local: 9
; simd: 16
; buffer: in0 9 = bb53e33b 18917f80 16
; buffer: out4 36 =
;   7630a1a5 0198723a 5b992bd1 28a5a5a5 71f43c4e f832643f 5f4bee28 f4e703fe
;   a47f50ac
; buffer: out5 36 =
;   01a5a5a5 57a01848 efe5d492 17be88e9 f8aa8b5f a4bcc0ce bf808272 3c6f8d72
;   23a5a5a5
; buffer: buffer0 5 = 28292abb 66
; arg: buffer in0
; arg: buffer out4
; arg: buffer out5
; arg: value 4 = 36080300
; arg: buffer buffer0
; arg: value 8 = 02000000 00000000
; arg: value 4 = 93330000
; arg: value 4 = bb000000
; arg: value 4 = 93330000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %in0, ptr addrspace(1) %out4, ptr addrspace(1) %out5, i32 %0, ptr addrspace(1) %1, i64 %2, i32 %3, i32 %4, i32 %5) {
entry:
  %6 = alloca [5 x i8], align 1
  %7 = alloca [2 x { i8, half }], align 2
  %8 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %9 = getelementptr i8, ptr addrspace(1) %in0, i64 %8
  %10 = load i8, ptr addrspace(1) %9, align 1
  store [2 x { i8, half }] [{ i8, half } { i8 -69, half 0xH3393 }, { i8, half } { i8 -69, half 0xH3393 }], ptr %7, align 2
  %11 = zext i8 %10 to i32
  %12 = and i32 %11, 1
  %13 = zext i32 %12 to i64
  %14 = getelementptr [2 x { i8, half }], ptr %7, i32 0, i32 0
  %15 = mul i64 %13, 4
  %16 = getelementptr i8, ptr %14, i64 %15
  %17 = getelementptr { i8, half }, ptr %16, i32 0, i32 0
  %18 = load i8, ptr %17, align 1
  %19 = insertvalue [5 x i8] undef, i8 %18, 3
  %20 = load [5 x i8], ptr addrspace(1) %1, align 1
  store [5 x i8] %20, ptr %6, align 1
  %21 = getelementptr [5 x i8], ptr %6, i32 0, i32 0
  %22 = getelementptr i8, ptr %21, i64 %2
  %23 = extractvalue [5 x i8] %19, 3
  store i8 %23, ptr %22, align 1
  %24 = load i8, ptr %7, align 1
  %25 = zext i8 %24 to i32
  %26 = mul i32 %25, 31
  %27 = add i32 %26, %3
  %28 = mul i32 %27, 31
  %29 = add i32 %28, %4
  %30 = mul i32 %29, 31
  %31 = add i32 %30, %5
  %32 = getelementptr i32, ptr addrspace(1) %out4, i64 %8
  store i32 %31, ptr addrspace(1) %32, align 4
  %33 = getelementptr [5 x i8], ptr %6, i32 0, i32 4
  %34 = load i8, ptr %33, align 1
  %35 = sext i8 %34 to i32
  %36 = add i32 %0, %35
  %37 = getelementptr i32, ptr addrspace(1) %out5, i64 %8
  store i32 %36, ptr addrspace(1) %37, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
