; igcfuzz case 1
; kernel: k
; global: 1
; local: 1
; buffer: p0 2 = 1112
; buffer: p1 16 = a5a51314 15161718 191a1b1c 1d1e1f20
; arg: buffer p0
; arg: buffer p1
; arg: value 1 = 01
; arg: value 1 = 02
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %p0, ptr addrspace(1) %p1, i8 %a0, i8 %a1) {
b0:
  %v0 = call spir_func i64 @_Z13get_global_idj(i32 0)
  %v1 = load { i8, i8 }, ptr addrspace(1) %p0, align 1
  %v2 = extractvalue { i8, i8 } %v1, 0
  %v3 = getelementptr { { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 } }, ptr addrspace(1) %p1, i64 %v0
  store i8 %v2, ptr addrspace(1) %v3, align 1
  %v4 = extractvalue { i8, i8 } %v1, 1
  %v5 = getelementptr { { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 } }, ptr addrspace(1) %v3, i32 0, i32 0, i32 1
  store i8 %v4, ptr addrspace(1) %v5, align 1
  %v6 = extractvalue { i8, i8 } %v1, 0
  %v7 = getelementptr { { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 } }, ptr addrspace(1) %v3, i32 0, i32 1, i32 0
  store i8 %v6, ptr addrspace(1) %v7, align 1
  %v8 = getelementptr { { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 } }, ptr addrspace(1) %v3, i32 0, i32 1, i32 1
  store i8 0, ptr addrspace(1) %v8, align 1
  %v9 = extractvalue { i8, i8 } %v1, 0
  %v10 = getelementptr { { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 } }, ptr addrspace(1) %v3, i32 0, i32 2, i32 0
  store i8 %v9, ptr addrspace(1) %v10, align 1
  %v11 = extractvalue { i8, i8 } %v1, 1
  %v12 = getelementptr { { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 } }, ptr addrspace(1) %v3, i32 0, i32 2, i32 1
  store i8 %v11, ptr addrspace(1) %v12, align 1
  %v13 = getelementptr { { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 } }, ptr addrspace(1) %v3, i32 0, i32 3, i32 0
  store i8 0, ptr addrspace(1) %v13, align 1
  %v14 = getelementptr { { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 } }, ptr addrspace(1) %v3, i32 0, i32 3, i32 1
  store i8 %a0, ptr addrspace(1) %v14, align 1
  %v15 = extractvalue { i8, i8 } %v1, 0
  %v16 = getelementptr { { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 } }, ptr addrspace(1) %v3, i32 0, i32 4, i32 0
  store i8 %v15, ptr addrspace(1) %v16, align 1
  %v17 = extractvalue { i8, i8 } %v1, 1
  %v18 = getelementptr { { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 } }, ptr addrspace(1) %v3, i32 0, i32 4, i32 1
  store i8 %v17, ptr addrspace(1) %v18, align 1
  %v19 = extractvalue { i8, i8 } %v1, 0
  %v20 = getelementptr { { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 } }, ptr addrspace(1) %v3, i32 0, i32 5, i32 0
  store i8 %v19, ptr addrspace(1) %v20, align 1
  %v21 = getelementptr { { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 } }, ptr addrspace(1) %v3, i32 0, i32 5, i32 1
  store i8 1, ptr addrspace(1) %v21, align 1
  %v22 = extractvalue { i8, i8 } %v1, 0
  %v23 = getelementptr { { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 } }, ptr addrspace(1) %p1, i32 0, i32 6, i32 0
  store i8 %v22, ptr addrspace(1) %v23, align 1
  %v24 = getelementptr { { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 } }, ptr addrspace(1) %p1, i32 0, i32 6, i32 1
  store i8 0, ptr addrspace(1) %v24, align 1
  %v25 = getelementptr { { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 } }, ptr addrspace(1) %p1, i32 0, i32 7, i32 0
  store i8 0, ptr addrspace(1) %v25, align 1
  %v26 = getelementptr { { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 }, { i8, i8 } }, ptr addrspace(1) %p1, i32 0, i32 7, i32 1
  store i8 %a1, ptr addrspace(1) %v26, align 1
  ret void
}
