; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 2 = 1112
; arg: buffer p0
; arg: value 4 = c7dafa45
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func void @_Z15vstore_half_rtpfmPU3AS1Dh(float, i64, ptr addrspace(1))

define spir_kernel void @k(ptr addrspace(1) %p0, i32 %a0) {
b0:
  %v0 = and i32 %a0, 7
  %v1 = sext i32 %v0 to i64
  %v2 = add i64 %v1, 1
  %v3 = zext i32 0 to i64
  %v4 = add i64 1071, %v3
  br label %b1

b1:
  %v5 = phi i32 [ 0, %b0 ], [ %v10, %b2 ]
  %v6 = phi i64 [ 0, %b0 ], [ %v11, %b2 ]
  %v7 = phi i32 [ 0, %b0 ], [ %v9, %b2 ]
  %v8 = icmp slt i64 %v6, %v4
  br i1 %v8, label %b2, label %b3

b2:
  %v9 = add i32 %v7, %v5
  %v10 = add i32 %v5, 1
  %v11 = add i64 %v6, %v2
  br label %b1

b3:
  %v12 = uitofp i32 %v7 to float
  call spir_func void @_Z15vstore_half_rtpfmPU3AS1Dh(float %v12, i64 0, ptr addrspace(1) %p0)
  ret void
}
