; The source of table.zebin. After llvm-as and llvm-spirv:
;   ocloc compile -spirv_input -file table.spv -device dg2 --format zebin
target triple = "spir64-unknown-unknown"

@table = addrspace(2) constant [8 x i8] c"\02\03\05\07\0B\0D\11\13"

declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr [8 x i8], ptr addrspace(2) @table, i64 0, i64 %id
  %to = getelementptr i8, ptr addrspace(1) %out, i64 %id
  %v = load i8, ptr addrspace(2) %from
  store i8 %v, ptr addrspace(1) %to
  ret void
}
