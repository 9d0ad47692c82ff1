; Files like this one must load for ever, so it never changes.
; igcfuzz case 1
; note: every key of version 1
; note:
; note: "\ttext that needs quotes "
; kernel: k
; global: 4 6
; local: 2 3
; spirv-version: 1.4
; spirv-extensions: +SPV_INTEL_long_composites,-SPV_KHR_expect_assume
; options: -cl-opt-disable -DX="a: b"
; simd: 16
; buffer: out 98 = a5a5a5a5*24 0102
; buffer: "the input" 40 =
;   00010203 04050607 08090a0b 0c0d0e0f 10111213 14151617 18191a1b 1c1d1e1f
;   20212223 24252627
; buffer: empty 0 =
; arg: buffer out
; arg: value 2 = 2a00
; arg: value 24 = 07000000 00000000*5
; pointer: at 8 to "the input" + 4
; pointer: at 16 to empty + 0
; arg: local 256
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, i16 %n, ptr byval({ i8, [2 x ptr addrspace(1)] }) %arrays, ptr addrspace(3) %scratch) {
  ret void
}
