; igcfuzz case 1
; kernel: k
; global: 17
; local: 17
; buffer: p0 268 =
;   ffffffca 000090c0 b85b692b 000000cb 00000043 0000005f 0000805f 010080cb
;   0000803f 3abf6c1b 7fc87cc1 000060c0 ffff7f00 00008000 00000080 0000804b
;   ffffffbf 00000040 9802ca2d 000000c3 ffffffce 0000c07f 0000b040 00000043
;   00000000 ffff7f7f 01000000 0000c07f ab21a819 000000cf ffff7f4b ab5986c1
;   00000000 000060c0 14e8db3c 000000c7 01000000 00000080 0000803f ffff7f80
;   71b5283e 2d246d43 00000000 00000080 0100803f 00004000 0100805f ffffffca
;   000080ff 160d0fc2 0000807f ffff7f00 ffff7fff ffff7fff ffff7fc7 669f9560
;   0000c040 00004000 965886ce 01000000 0d0c5a05 00004000 a2e56383 01000043
;   ab819d5d 01000047 ffff7f3f
; buffer: p1 260 =
;   a5f26f43 bdd376f5 7fbce842 085c3305 489198be 4a6737bf e894c1c0 b94a4b1e
;   b1110a3e 0ce07c42 125b4343 02e61f25 df8969c2 2876c7be 0d5248bf 8f0e5cac
;   b9df93c0 710a95c0 9565e0bd 34514387 f1871941 91a564c3 6d3b7bbf 33030de6
;   136480be 826c9641 ad793440 67237783 c2d188c0 5b99e3bf 8d3caf42 42d5f0e9
;   7808b343 83f356c3 35d749c3 b9a306e3 d161c3c1 3369953f 48572141 a912f092
;   c59c543f 0f322ec1 90ce5943 e0e1459a 480e08c1 2f1304be 818daa3f 6c6eb753
;   0cb786c1 a33aeb43 9e97adbd bb6b1ba7 75181ac3 3ccc6140 095461c0 41fe5f63
;   ddede442 a8a18cbe 60530d43 5fbb4a6f 162d55bf 0f5948c3 9fc96242 18a30a4a
;   a950f640
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare <3 x float> @llvm.atan2.v3f32(<3 x float>, <3 x float>)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v1 = getelementptr <3 x float>, ptr addrspace(1) %p0, i64 %v0
  %v2 = getelementptr float, ptr addrspace(1) %v1, i32 2
  %v3 = load float, ptr addrspace(1) %v2, align 4
  %v4 = insertelement <3 x float> zeroinitializer, float %v3, i32 2
  %v5 = call <3 x float> @llvm.atan2.v3f32(<3 x float> <float 0.0, float 0.0, float -1.0>, <3 x float> %v4)
  %v6 = extractelement <3 x float> %v5, i32 2
  %v7 = getelementptr <3 x float>, ptr addrspace(1) %p1, i64 %v0
  store float %v6, ptr addrspace(1) %v7, align 4
  ret void
}
