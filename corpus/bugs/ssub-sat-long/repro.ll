; igcfuzz case 1
; kernel: k
; global: 24
; local: 12
; buffer: p0 192 =
;   ffffffff ffffff7f 0f6f5db4 f9ec5700 00000000 00000080 ff000000 00000000
;   9a055678 dc95aa65 b91d45b8 96078f34 37442787 3c7163e3 67cc7394 18fb97d7
;   01000000 00000080 1c8e963f 1b66fa90 02000000 00000000 ffffffff ffffff7f
;   81ffffff ffffffff 01000008 00000000 ecdf117b 51ad2c58 01000000 00000080
;   ff000000 00000000 00000000 01000000 00000080 ffffffff b2991d08 3a1eb116
;   00000000 00000000 3bf8b542 bcded300 ff000000 00000000 d5b5bfe6 ef32d599
; buffer: p1 392 =
;   00000000 00000080 00000001 00000000 9537fbd1 7ad7819a ff000000 00000000
;   ffffffff ffffff01 b8747eec 1134f7f8 f29c6b86 1bcafa5a 285d3577 d39c31f1
;   7c50b89f 2c5cf317 01000000 00000000 01800000 00000000 7f000000 00000000
;   d396bd58 5a336974 1dccf8ac 83de1b0b 0000f8ff ffffffff ffffffff ffffff7f
;   01000000 00000080 02000000 00000000 00000001 00000000 00800000 00000000
;   ff7f0000 00000000 80000000 00000000 f600f864 f8171948 a8453b26 1406d9df
;   010080ff ffffffff 1811cd23 42a00af5 3e000000 00000000 00000100 00000000
;   01000000 01000000 00000000 00000080 687d09e9 01bafbba 00000000 00000000
;   00800000 00000000 01000080 ffffffff 00008000 00000000 01010000 00000000
;   01000000 fcffffff 4b1dbf6c aa040c60 00008000 00000000 00010000 00000000
;   ffffffff ffffff7f 00000000 01000000 01010000 00000000 6759a9b0 813085e4
;   0e172647 0d12a86e 00000000 00000080 6834832a cb850215 00800000 00000000
;   00000000 00000008
; buffer: p2 192 = a5a5a5a5*48
; arg: buffer p0
; arg: buffer p1
; arg: buffer p2
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare i64 @llvm.ssub.sat.i64(i64, i64)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, ptr addrspace(1) %p2) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v1 = getelementptr i64, ptr addrspace(1) %p0, i64 %v0
  %v2 = load i64, ptr addrspace(1) %v1, align 8
  %v3 = getelementptr i64, ptr addrspace(1) %p1, i64 %v0
  %v4 = getelementptr i8, ptr addrspace(1) %v3, i64 200
  %v5 = load i64, ptr addrspace(1) %v4, align 8
  %v6 = call i64 @llvm.ssub.sat.i64(i64 %v2, i64 %v5)
  %v7 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v8 = getelementptr i64, ptr addrspace(1) %p2, i64 %v7
  store i64 %v6, ptr addrspace(1) %v8, align 8
  ret void
}
