; igcfuzz case 1
; kernel: k
; global: 9
; local: 9
; buffer: p0 360 =
;   fffffeff ffffffff 77909c84 a87c7051 81ffffff ffffffff 5c940a7f ba2b0c10
;   38f75af7 d5de4bfe afa3e225 157b4e8d ffffffff ffffff3f 2a1834b5 488aa3b3
;   ffff7f00 00000000 01000008 00000000 c01dd9cf e289960d 00000000 ffffffff
;   78f96e82 8c10d41d d97b18de 0adece50 ff7f0000 00000000 00000080 00000000
;   01008000 00000000 505d2199 1ad67813 00000000 0000e041 ffffffff ffff3fc3
;   00000000 00001080 b2580257 cca8fa3f ffffffff ffff0f00 00000000 0000f4bf
;   f2288924 3cbe3740 00000000 0000f8ff 00000000*3 0000e03f 00000000 0000e041
;   00000000 00000000 01000000 00004043 80a7283b 94223f89 00000000 0000f0ff
;   00000000 0000f0ff 00000000 00004043 ffffffff ffffef7f 00000000 000030c3
;   00000000 0000f8bf 00000000 00000ac0 00000000 0000febf 00000000 00001440
;   ae933297 6b706980 c3d82304 8ed2e9bf 00000000 00000880 8c9bb03a 4a81bc54
; buffer: p1 36 =
;   3726d427 1305b6bf 3e6681ca 29c9c73f c396122b 05ba1ec0 9b12032d a20dec3f
;   1d360e76
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)
declare i1 @llvm.is.fpclass.f64(double, i32)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v1 = add i64 %v0, 36
  %v2 = getelementptr double, ptr addrspace(1) %p0, i64 %v1
  %v3 = load double, ptr addrspace(1) %v2, align 8
  %v4 = call i1 @llvm.is.fpclass.f64(double %v3, i32 508)
  %v5 = sext i1 %v4 to i32
  %v6 = getelementptr i32, ptr addrspace(1) %p1, i64 %v0
  store i32 %v5, ptr addrspace(1) %v6, align 4
  ret void
}
