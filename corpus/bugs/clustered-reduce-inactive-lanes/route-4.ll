; igcfuzz case 1
; kernel: k
; global: 16
; local: 16
; buffer: p0 64 =
;   bdc5eddf ffffff7f 54a5373f a5014710 5b69ff6e d9b05233 0c89ad62 c4a9f7df
;   7c119a04 6a536a0d 0421a415 c48f1836 acb00524 7c7ba5fc 14a4ec38 ffffff7f
; buffer: p1 64 =
;   9ae3321f a5a5a57f b06f3469 fc769a1d 47a54614 411cc6d3 e35db812 79b2e2fe
;   9b764883 f9156664 a5e5aa96 a5d7e222 edc8fb45 a5a5a5a5 237cef5a b2fb5e98
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i32 @_Z29sub_group_clustered_reduce_orjj(i32, i32)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v1 = getelementptr i32, ptr addrspace(1) %p0, i64 %v0
  %v2 = load i32, ptr addrspace(1) %v1, align 4
  %v3 = and i32 %v2, 3
  br label %b1

b1:
  %v4 = phi i32 [ 0, %b0 ], [ %v8, %b2 ]
  %v5 = phi i32 [ 0, %b0 ], [ %v7, %b2 ]
  %v6 = icmp ult i32 %v4, %v3
  br i1 %v6, label %b2, label %b3

b2:
  %v7 = call spir_func i32 @_Z29sub_group_clustered_reduce_orjj(i32 1, i32 4)
  %v8 = add i32 %v4, 1
  br label %b1

b3:
  %v9 = getelementptr i32, ptr addrspace(1) %p1, i64 %v0
  store i32 %v5, ptr addrspace(1) %v9, align 4
  ret void
}
