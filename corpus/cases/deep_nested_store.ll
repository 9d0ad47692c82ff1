; igcfuzz case 1
; note: Fields are set at depths 1 to 4, the shallowest first.
; kernel: deep_nested
; global: 1
; local: 1
; buffer: out 48 = a5a5a5a5*10 00000000 00000000
; arg: buffer out
; arg: value 2 = 0100
; arg: value 4 = 02000000
; arg: value 1 = 03
; arg: value 8 = 04000000 00000000
; arg: value 8 = 05000000 00000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

%Deep = type { i16, { i32, { i8, [2 x i64] } } }

define spir_kernel void @deep_nested(ptr addrspace(1) %out, i16 %a, i32 %b, i8 %c, i64 %d, i64 %e) {
entry:
  %depth1 = insertvalue %Deep undef, i16 %a, 0
  %depth2 = insertvalue %Deep %depth1, i32 %b, 1, 0
  %depth3 = insertvalue %Deep %depth2, i8 %c, 1, 1, 0
  %depth4 = insertvalue %Deep %depth3, i64 %d, 1, 1, 1, 0
  %whole = insertvalue %Deep %depth4, i64 %e, 1, 1, 1, 1
  store %Deep %whole, ptr addrspace(1) %out, align 8
  ret void
}
