; igcfuzz case 1
; note: A flag is set first, then two deeper fields; the whole value is stored.
; note: The shape of intel/intel-graphics-compiler#378.
; kernel: flag_first
; global: 1
; local: 1
; buffer: out 16 = a5a5a5a5*3 00000000
; arg: buffer out
; arg: value 1 = 01
; arg: value 4 = 00002040
; arg: value 4 = 07000000
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

%Pair = type { i8, { float, i32 } }

define spir_kernel void @flag_first(ptr addrspace(1) %out, i8 %flag, float %value, i32 %index) {
entry:
  %with.flag = insertvalue %Pair undef, i8 %flag, 0
  %with.value = insertvalue %Pair %with.flag, float %value, 1, 0
  %pair = insertvalue %Pair %with.value, i32 %index, 1, 1
  store %Pair %pair, ptr addrspace(1) %out, align 4
  ret void
}
