# Has Julia compile a kernel's body, writes its case to ARGS[1], and then runs the body on the host
# and writes what it leaves in the output array to ARGS[2].
using InteractiveUtils, Test
include("../IGCFuzzCase.jl")
using .IGCFuzzCase

struct DeviceVector{T}
    ptr::Core.LLVMPtr{T,1}
    maxsize::Int
    dims::Tuple{Int}
    len::Int
end
device(a::Vector{T}, first=1) where {T} =
    DeviceVector{T}(reinterpret(Core.LLVMPtr{T,1}, pointer(a, first)), sizeof(a), (length(a) - first + 1,), length(a) - first + 1)

const Words = Core.LLVMPtr{Int32,1}
Base.getindex(a::DeviceVector{Int32}, i) = Base.llvmcall("""
    %p = getelementptr i32, ptr addrspace(1) %0, i64 %1
    %x = load i32, ptr addrspace(1) %p, align 4
    ret i32 %x""", Int32, Tuple{Words,Int}, a.ptr, i - 1)
Base.setindex!(a::DeviceVector{Int32}, x, i) = Base.llvmcall("""
    %p = getelementptr i32, ptr addrspace(1) %0, i64 %1
    store i32 %2, ptr addrspace(1) %p, align 4
    ret void""", Cvoid, Tuple{Words,Int,Int32}, a.ptr, i - 1, x)

function body(i, f, out, (bias, source), scale)
    if i <= out.len
        out[i] = f(source[i]) * scale + bias
    end
    return
end

input, output = Int32[7i * (-1)^i for i in 1:9], fill(Int32(-1), 6)
args = (abs, device(output), (Int8(-3), device(input, 3)), Int32(5))
memory = [pointer(output) => output, pointer(input) => input]

# In GPUCompiler's place: the host's code for the body, called from a kernel.
host = sprint() do io
    params = Base.CodegenParams(; gcstack_arg=false, safepoint_on_entry=false)
    code_llvm(io, body, Tuple{Int,typeof.(args)...}; debuginfo=:none, params)
end
definition = replace(match(r"^define .*^}"ms, host).match, r"@julia_body_\d+" => "@body", r" #\d+" => "")
array = "{ ptr addrspace(1), i64, [1 x i64], i64 }"
ir = """
    target triple = "spir64-unknown-unknown"
    $definition
    declare i32 @llvm.abs.i32(i32, i1)
    declare spir_func i64 @_Z13get_global_idj(i32)
    define spir_kernel void @"the kernel"(ptr byval({ [1 x i32] }) %state, ptr byval({ $array }) %out, ptr byval({ { i8, $array } }) %pair, i32 %scale) {
      %id = call spir_func i64 @_Z13get_global_idj(i32 0)
      %i = add i64 %id, 1
      call void @body(i64 %i, ptr %out, ptr %pair, i32 %scale)
      ret void
    }
    """

GC.@preserve input output begin
    state = (UInt32(0),)
    refused(message, args...; kwargs...) = @test_throws message write_case(ARGS[1], ir, args...; items=4, kwargs...)
    refused("none of the arrays", state, args...)
    refused("no kernel argument", state, output)
    refused("overlap"; memory=[memory; pointer(input, 2) => input[2:3]])
    refused("start of an array", device(input, 2).ptr; memory)
    refused("global memory", pointer(input); memory)
    refused("inside an array"; memory=[8 => [device(input)]])
    refused("positive sizes"; groups=0)
    refused("one line"; kernel="k\n; simd: 8")
    @test_throws "defines 0 kernels" write_case(ARGS[1], host; items=1)
    @test !isfile(ARGS[1])

    write_case(ARGS[1], ir, state, args...; items=4, groups=2, memory)
    foreach(i -> body(i, args...), 1:8)
    write(ARGS[2], output)
end
