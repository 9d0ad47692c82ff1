; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: buffer2 16 = 80000000 00000000 ba085632 f9ac6b94
; buffer: buffer3 16 = a5a5a5a5*4
; arg: buffer buffer2
; arg: buffer buffer3
; arg: value 8 = 3c000000 00000000
; arg: value 4 = 00000000
; arg: value 1 = 2b
; arg: value 8 = 34000000 00000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %0, ptr addrspace(1) %1, i64 %2, i32 %3, i8 %4, i64 %5) {
  %7 = load { i8, i64 }, ptr addrspace(1) %0, align 8
  %8 = call spir_func { i8, i64 } @f1({ i8, i64 } %7, i64 %2, i32 %3, i8 %4, i64 %5)
  store { i8, i64 } %8, ptr addrspace(1) %1, align 8
  ret void
}

define internal spir_func { i8, i64 } @f1({ i8, i64 } %0, i64 %1, i32 %2, i8 %3, i64 %4) {
entry:
  %5 = extractvalue { i8, i64 } %0, 1
  %6 = select i1 true, i64 %5, i64 %1
  %7 = insertvalue { i8, i64 } %0, i64 %6, 1
  %8 = icmp eq i32 %2, 0
  %9 = extractvalue { i8, i64 } %7, 0
  %10 = extractvalue { i8, i64 } %7, 1
  %11 = select i1 %8, i8 %3, i8 %9
  %12 = insertvalue { i8, i64 } undef, i8 %11, 0
  %13 = select i1 %8, i64 %4, i64 %10
  %14 = insertvalue { i8, i64 } %12, i64 %13, 1
  ret { i8, i64 } %14
}
