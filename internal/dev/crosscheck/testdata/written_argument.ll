; igcfuzz case 1
; note: Each work-item clears another element of its own copy of the argument, and stores the copy.
; kernel: k
; global: 2
; local: 2
; buffer: out 16 = a5a5a5a5*4
; arg: buffer out
; arg: value 8 = 05000000 06000000
; end of igcfuzz case

define spir_kernel void @k(ptr addrspace(1) %out, ptr byval({ [2 x i32] }) align 4 %s) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %element = getelementptr i32, ptr %s, i64 %id
  store i32 0, ptr %element, align 4
  %copy = load { [2 x i32] }, ptr %s, align 4
  %at = getelementptr { [2 x i32] }, ptr addrspace(1) %out, i64 %id
  store { [2 x i32] } %copy, ptr addrspace(1) %at, align 4
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
