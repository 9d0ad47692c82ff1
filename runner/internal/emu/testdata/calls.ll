; Some lanes call a function that asks where it is in the launch and reads a constant.
target triple = "spir64-unknown-unknown"

@primes = internal addrspace(2) constant [4 x i64] [i64 2, i64 3, i64 5, i64 7]

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i64 @_Z15get_global_sizej(i32)
declare spir_func i64 @_Z14get_num_groupsj(i32)

define internal spir_func i64 @index() noinline {
  %x = call spir_func i64 @_Z13get_global_idj(i32 0)
  %y = call spir_func i64 @_Z13get_global_idj(i32 1)
  %z = call spir_func i64 @_Z13get_global_idj(i32 2)
  %width = call spir_func i64 @_Z15get_global_sizej(i32 0)
  %height = call spir_func i64 @_Z15get_global_sizej(i32 1)
  %plane = mul i64 %z, %height
  %row = add i64 %plane, %y
  %start = mul i64 %row, %width
  %index = add i64 %start, %x
  ret i64 %index
}

define internal spir_func i64 @mix(i64 %v) noinline {
  %index = call spir_func i64 @index()
  %groups = call spir_func i64 @_Z14get_num_groupsj(i32 2)
  %low = and i64 %index, 3
  %at = getelementptr [4 x i64], ptr addrspace(2) @primes, i64 0, i64 %low
  %prime = load i64, ptr addrspace(2) %at
  %product = mul i64 %v, %prime
  %mixed = add i64 %product, %groups
  ret i64 %mixed
}

define spir_kernel void @k(ptr addrspace(1) %data) {
entry:
  %index = call spir_func i64 @index()
  %at = getelementptr i64, ptr addrspace(1) %data, i64 %index
  %v = load i64, ptr addrspace(1) %at
  %odd = trunc i64 %v to i1
  br i1 %odd, label %then, label %join

then:
  %mixed = call spir_func i64 @mix(i64 %v)
  br label %join

join:
  %result = phi i64 [ %mixed, %then ], [ %index, %entry ]
  store i64 %result, ptr addrspace(1) %at
  ret void
}
