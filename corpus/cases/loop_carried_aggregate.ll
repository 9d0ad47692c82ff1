; igcfuzz case 1
; note: A loop carries a nested struct and updates it at two depths. Work-items leave at different times.
; kernel: loop_carried
; global: 4
; local: 4
; buffer: out 32 = a5a5a5a5*8
; buffer: in 16 = 03000000 11000000 2a000000 e8030000
; arg: buffer out
; arg: buffer in
; end of igcfuzz case

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir64-unknown-unknown"

%State = type { i32, { i32, i32 } }

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @loop_carried(ptr addrspace(1) %out, ptr addrspace(1) %in) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %in.at = getelementptr inbounds i32, ptr addrspace(1) %in, i64 %id
  %seed = load i32, ptr addrspace(1) %in.at, align 4
  %last = and i32 %seed, 7
  br label %head

head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %state = phi %State [ zeroinitializer, %entry ], [ %updated, %body ]
  %sum = extractvalue %State %state, 0
  %hash = extractvalue %State %state, 1, 0
  %more = icmp ule i32 %i, %last
  br i1 %more, label %body, label %done

body:
  %scaled = mul i32 %hash, 31
  %new.hash = xor i32 %scaled, %seed
  %new.sum = add i32 %sum, %new.hash
  %with.sum = insertvalue %State %state, i32 %new.sum, 0
  %updated = insertvalue %State %with.sum, i32 %new.hash, 1, 0
  %next = add i32 %i, 1
  br label %head

done:
  %sum.at = getelementptr inbounds [2 x i32], ptr addrspace(1) %out, i64 %id, i64 0
  store i32 %sum, ptr addrspace(1) %sum.at, align 4
  %hash.at = getelementptr inbounds [2 x i32], ptr addrspace(1) %out, i64 %id, i64 1
  store i32 %hash, ptr addrspace(1) %hash.at, align 4
  ret void
}
