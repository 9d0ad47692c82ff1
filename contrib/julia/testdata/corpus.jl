# Has Julia compile the corpus's Julia kernels. Writes NAME.ll, the case, to the directory ARGS[1],
# and NAME.out, what the same code leaves in the output array on the host, to ARGS[2].
using InteractiveUtils
include("../IGCFuzzCase.jl")
using .IGCFuzzCase

const Global{T} = Core.LLVMPtr{T,1}

function llvm_type(T)
    T === Float32 && return "float"
    isprimitivetype(T) && return "i$(8sizeof(T))"
    fields = map(llvm_type, fieldtypes(T))
    return allequal(fields) ? "[$(length(fields)) x $(fields[1])]" : "{ $(join(fields, ", ")) }"
end

# As in Julia's GPU arrays, an element is loaded and stored whole.
address(T) = "%p = getelementptr inbounds $(llvm_type(T)), ptr addrspace(1) %0, i64 %1\n"
@generated function load(a::Global{T}, i) where {T}
    t = llvm_type(T)
    code = address(T) * "%x = load $t, ptr addrspace(1) %p, align $(Base.datatype_alignment(T))\nret $t %x"
    return :(@inline; Base.llvmcall($code, T, Tuple{Global{T},Int}, a, i - 1))
end
@generated function store!(a::Global{T}, i, x::T) where {T}
    code = address(T) * "store $(llvm_type(T)) %2, ptr addrspace(1) %p, align $(Base.datatype_alignment(T))\nret void"
    return :(@inline; Base.llvmcall($code, Cvoid, Tuple{Global{T},Int,T}, a, i - 1, x))
end

function flagged_pair(i, out, input)
    x = load(input, i)
    store!(out, i, (x > 0, (x, i % Int32)))
end

struct Motion
    place::Int32
    speed::Int16
end
struct Particle
    bounces::Int8
    motion::Motion
end
function nested_struct(i, out, input)
    (; bounces, motion) = load(input, i)
    place = motion.place + motion.speed
    store!(out, i, Particle(bounces + (place < 0), Motion(abs(place), ifelse(place < 0, -motion.speed, motion.speed))))
end

@noinline widen_range((low, high), x) = (min(low, x), max(high, x))
function helper_call(i, out, input)
    x = load(input, i)
    store!(out, i, widen_range(widen_range((Int32(-9), i % Int32), x), x >> 1 + Int32(20)))
end

function tuple_index(i, out, input)
    x = load(input, i)
    choices = (x, x + Int16(1), x * x)
    store!(out, i, @inbounds choices[(i & 1) + (i >> 2 & 1) + 1])
end

# The host's code for f, under a name that does not change from run to run.
function definition(f, types)
    params = Base.CodegenParams(; gcstack_arg=false, safepoint_on_entry=false)
    text = sprint(io -> code_llvm(io, f, types; debuginfo=:none, dump_module=true, params))
    parts = [m.match for m in eachmatch(r"^define [^\n]*@julia_.*?^}|^declare [^\n]*@llvm\.[^\n]*"ms, text)]
    return replace.(parts, r"@j(?:ulia)?_(\w+)_\d+" => s"@\1", r" #\d+" => "", r"^define " => "define internal ")
end

function write_kernel(body, T, input, helpers...)
    name, output = "julia_$body", Vector{T}(undef, length(input))
    GC.@preserve input output begin
        bytes = unsafe_wrap(Array, Ptr{UInt8}(pointer(output)), sizeof(output))
        fill!(bytes, 0xa5)
        args = map(a -> reinterpret(Global{eltype(a)}, pointer(a)), (output, input))
        parts = vcat(definition(body, Tuple{Int,typeof.(args)...}), (definition(h...) for h in helpers)...)
        ir = """
            ; Julia $VERSION compiled all but the kernel, from contrib/julia/testdata/corpus.jl.
            target triple = "spir64-unknown-unknown"

            $(join(unique(parts), "\n\n"))

            declare spir_func i64 @_Z13get_global_idj(i32)

            define spir_kernel void @$name(ptr addrspace(1) %out, ptr addrspace(1) %input) {
              %id = call spir_func i64 @_Z13get_global_idj(i32 0)
              %i = add i64 %id, 1
              call void @$body(i64 %i, ptr addrspace(1) %out, ptr addrspace(1) %input)
              ret void
            }
            """
        memory = (pointer(output) => bytes, pointer(input) => input)
        write_case(joinpath(ARGS[1], "$name.ll"), ir, args...; items=4, groups=2, memory, spirv_version="", extensions="")
        foreach(i -> body(i, args...), eachindex(input))
        write(joinpath(ARGS[2], "$name.out"), bytes)
    end
end

signs = [7i * (-1)^i for i in 1:8]
write_kernel(flagged_pair, Tuple{Bool,Tuple{Float32,Int32}}, Float32.(signs))
write_kernel(nested_struct, Particle, [Particle(i, Motion(20, signs[i])) for i in 1:8])
write_kernel(helper_call, NTuple{2,Int32}, Int32.(signs), (widen_range, Tuple{NTuple{2,Int32},Int32}))
write_kernel(tuple_index, Int16, Int16.(signs))
