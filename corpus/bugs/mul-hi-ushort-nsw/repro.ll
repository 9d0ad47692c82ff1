; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 4 = 11121314
; arg: buffer p0
; arg: value 32 = 00fffeff 17a4ff80 bef87fff ff8089a2 35910100 00ff1000 00000100 0000feff
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func <16 x i16> @_Z6mul_hiDv16_tS_(<16 x i16>, <16 x i16>)

define spir_kernel void @k(ptr addrspace(1) %p0, <16 x i16> %a0) {
b0:
  %v0 = call spir_func <16 x i16> @_Z6mul_hiDv16_tS_(<16 x i16> <i16 -1584, i16 -127, i16 9475, i16 32767, i16 -12061, i16 -128, i16 -1, i16 33, i16 256, i16 -12315, i16 1, i16 -257, i16 -1317, i16 1, i16 -32768, i16 -32768>, <16 x i16> %a0)
  %v1 = extractelement <16 x i16> %v0, i32 0
  %v2 = sext i16 %v1 to i32
  store i32 %v2, ptr addrspace(1) %p0, align 4
  ret void
}
