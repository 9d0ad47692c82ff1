; igcfuzz case 1
; kernel: k
; global: 3
; local: 3
; options: -cl-opt-disable
; buffer: p0 12 = a1db21d7 75f9e18f 537b980f
; buffer: p1 768 =
;   a5a5a57f f4f936cf a5a5a5a5 cfdee7ec 1906b37b 497397f9 b383f8d3 2bc60666
;   9aa01414 6cd0129c 4c89e32d 9050a5dc e5a1b98f 82269a40 02a5a5a5 f629a59e
;   e19e79b1 4e75e260 78fd846a 9ecbed76 a5a5a57f 6ce0e6bf d82df278 1fbc7f55
;   0d6b9b70 deed8eca 011bee2e c788b549 a5a5a580 e89717e4 25970c04 cb1ca83f
;   200bc863 5c49df02 a1fe20d6 3f08c50d 7ea5cf38 cfc59143 44580174 1c42f57a
;   16a210f5 21f476f1 08cfca94 57c356b3 cbf574a4 3e39beac 94a5890d 78c18cf0
;   2dd9372d b1556f44 5862791d 47e264ab a5a5a5a5 73082415 6cdc0106 bbcbd392
;   a69d766c ae922106 444da4af 893f3edb b06de8dd 42db0f65 6593fba0 867dfe83
;   69443268 4437e1b9 f54a84e9 abcdaffd e67a22e3 17c0182c 9c4e2194 3d7c563f
;   31f4d99c 6a75303e 31ce56ef 8b7be5bc bb1b5708 9ac7f31e 01a5a5a5 1ab43d0b
;   cffba589 a5a5a5a5 2ec1cdac 39a5a5a5 a5a5a57f 3e8caa87 a5a5a5a5 29c1d2ca
;   0a74352f 902c8f1f 2b602447 1b1a1799 faf97aa5 2064c3c3 fdefef62 b05366a0
;   a275cd3a 8eec1b7f a5a5a57f 22a58bf9 e479efa9 ea0133bb de9afa1c 17ecf50b
;   021cb555 fa28184f 93531ed7 90210d6e da78b5bc 1ca5a5a5 b00969fd 19e9a716
;   17a632fe 3ba5a5a5 8e53f9a0 2edb94cb 47d7fbb4 f49e85cc 9ac0f619 4e8cb2f4
;   074969a5 7c09c43d 9ec8b542 e444d987 d53cbe2c 56bdcc87 d40afd35 cc84795c
;   1ca5a5a5 d7304883 a5cbf61a f7977332 ca98c90b bb4ea506 e139f950 a5a5a5a5
;   0403e00f 22afa891 43b37ac7 67db677d 13fe97c5 08626f92 02e985f9 7fe52892
;   bc50472a fd0b76b5 18818247 78e85ade 8fae9ea5 d16518f2 1e10e569 3312e0c6
;   df0ea015 0e900550 4959a565 69c56b3d 050e0237 f435ee55 f1c2b979 b068baeb
;   38287857 31b37b3e ee41fa20 09080b50 f7a467e2 9eca0f62 722b6e35 87310b3b
;   5bd9dc72 de30ab65 7a366f17 8ed5d3e8 83614a75 ea2c163f e45d10d3 aaaa88a5
;   c5d21232 64786a02 b5c663a5 2d5e4493 a5a5a5a5 334aa3dd 0204158f 9553eafb
;   9109db81 a517453b 30a5a5a5 517de139 26534be5 a5a5a5a5 346324b1 c8a402a5
; arg: buffer p0
; arg: buffer p1
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v1 = getelementptr i32, ptr addrspace(1) %p0, i64 %v0
  %v2 = load i32, ptr addrspace(1) %v1, align 4
  %v3 = and i32 %v2, 3
  br label %b1

b1:
  %v4 = phi i32 [ 0, %b0 ], [ %v6, %b1 ]
  %v5 = phi { <8 x i32>, <8 x i32>, <8 x i32>, <8 x i32>, <8 x i32>, <8 x i32>, <8 x i32>, <8 x i32> } [ zeroinitializer, %b0 ], [ %v5, %b1 ]
  %v6 = add i32 %v4, 1
  %v7 = icmp ult i32 %v4, %v3
  br i1 %v7, label %b1, label %b2

b2:
  %v8 = getelementptr { <8 x i32>, <8 x i32>, <8 x i32>, <8 x i32>, <8 x i32>, <8 x i32>, <8 x i32>, <8 x i32> }, ptr addrspace(1) %p1, i64 %v0
  store { <8 x i32>, <8 x i32>, <8 x i32>, <8 x i32>, <8 x i32>, <8 x i32>, <8 x i32>, <8 x i32> } %v5, ptr addrspace(1) %v8, align 32
  ret void
}
