; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: out 16 = a5a5a5a5 a5a5a5a5 00000000 00000000
; buffer: in 16 = fdb19cc2 dbc2355c 00000000 00000000
; arg: buffer out
; arg: buffer in
; arg: value 4 = 8ae02321
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %x) {
entry:
  %outer = load { { i32, i32 } }, ptr addrspace(1) %in, align 4
  %inner = extractvalue { { i32, i32 } } %outer, 0
  %changed = insertvalue { i32, i32 } %inner, i32 %x, 1
  store { i32, i32 } %changed, ptr addrspace(1) %out, align 4
  ret void
}
