; igcfuzz case 1
; kernel: k
; global: 1 2 2
; local: 1 2 2
; options: -cl-opt-disable
; buffer: p0 16 = 11121314 15161718 191a1b1c 1d1e1f20
; arg: buffer p0
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %p0) {
b0:
  br i1 false, label %b1, label %b2

b1:
  br label %b2

b2:
  %v0 = phi [1 x i1] [ zeroinitializer, %b0 ], [ zeroinitializer, %b1 ]
  %v1 = call spir_func i64 @_Z13get_global_idj(i32 2)
  %v2 = call spir_func i64 @_Z13get_global_idj(i32 1)
  %v3 = extractvalue [1 x i1] %v0, 0
  %v4 = zext i1 %v3 to i32
  %v5 = mul i64 %v1, 2
  %v6 = add i64 %v5, %v2
  %v7 = getelementptr i32, ptr addrspace(1) %p0, i64 %v6
  store i32 %v4, ptr addrspace(1) %v7, align 4
  ret void
}
