"Writes a kernel and the arguments of one launch as a case file for igcfuzz. See docs/julia.md."
module IGCFuzzCase

export write_case

"The extensions that oneAPI.jl asks its translator for."
const ONEAPI_EXTENSIONS = "+SPV_EXT_relaxed_printf_string_address_space,+SPV_EXT_shader_atomic_float_add"

const GlobalPtr = Core.LLVMPtr{T,1} where {T}

struct Buffer
    address::UInt
    bytes::Vector{UInt8}
end

function Buffer((address, contents)::Pair)
    T = eltype(contents)
    isbitstype(T) || throw(ArgumentError("memory must hold plain bits, and $T does not"))
    values = collect(T, contents)
    bytes = zeros(UInt8, sizeof(values))
    for (i, x) in enumerate(values)
        place!(bytes, x, (i - 1) * Base.elsize(values)) do _, p
            throw(ArgumentError("a case cannot hold a pointer inside an array, such as this $(typeof(p))"))
        end
    end
    return Buffer(address isa Integer ? address : reinterpret(UInt, address), bytes)
end

# Copies x into bytes field by field, so that padding stays zero. Global pointers go to `found`.
function place!(found, bytes, x::T, at) where {T}
    if x isa GlobalPtr
        reinterpret(UInt, x) == 0 || found(at, x)
    elseif x isa Union{Ptr,Core.LLVMPtr}
        reinterpret(UInt, x) == 0 || throw(ArgumentError("a $T does not point to global memory"))
    elseif isprimitivetype(T)
        bytes[at+1:at+sizeof(T)] = reinterpret(UInt8, [x])[1:sizeof(T)]
    else
        for i in 1:fieldcount(T)
            place!(found, bytes, getfield(x, i), at + Int(fieldoffset(T, i)))
        end
    end
end

# Returns the number of the buffer that p points into, and the offset there.
function locate(buffers, p)
    address = reinterpret(UInt, p)
    for slack in (0, 1) # the end of one buffer may be the start of the next
        i = findfirst(b -> b.address <= address < b.address + length(b.bytes) + slack, buffers)
        i === nothing || return i, Int(address - buffers[i].address)
    end
    throw(ArgumentError("the pointer $(repr(address)) is into none of the arrays in `memory`"))
end

function write_bytes(io, bytes)
    println(io, length(bytes), " =")
    for line in Iterators.partition(bytes, 32)
        println(io, ";   ", join((bytes2hex(word) for word in Iterators.partition(line, 4)), " "))
    end
end

function write_argument(io, buffers, x)
    if x isa GlobalPtr
        reinterpret(UInt, x) == 0 && return println(io, "; arg: null")
        i, offset = locate(buffers, x)
        offset == 0 || throw(ArgumentError("a bare pointer must be the start of an array in `memory`"))
        return println(io, "; arg: buffer array", i)
    end
    bytes, pointers = zeros(UInt8, sizeof(x)), String[]
    place!(bytes, x, 0) do at, p
        i, offset = locate(buffers, p)
        push!(pointers, "; pointer: at $at to array$i + $offset\n")
    end
    print(io, "; arg: value ")
    write_bytes(io, bytes)
    join(io, pointers)
end

function kernel_name(ir)
    names = [something(m...) for m in eachmatch(r"^define [^@\n]*\bspir_kernel\b[^@\n]*@(?:\"([^\"]+)\"|([^(\s]+))\("m, ir)]
    length(names) == 1 || throw(ArgumentError("the IR defines $(length(names)) kernels: dump the whole module, or give `kernel`"))
    return only(names)
end

"""
    write_case(path, ir, args...; items, groups=1, memory=[])

Write the text `ir` of a module, and one launch of its kernel, to the file `path`.

`args` are the values that the kernel gets, the hidden state first. As in a launch, those without
a size are left out. `memory` has a pair `address => contents` for each array that they point into.
`items` and `groups` are numbers or tuples, as for `@oneapi`.

`kernel`, `spirv_version`, `extensions` and `llc_opt_level` set the header's keys of those names.
"""
function write_case(path::AbstractString, ir::AbstractString, args...; items, groups=1, memory=[],
                    kernel=kernel_name(ir), spirv_version="1.4", extensions=ONEAPI_EXTENSIONS, llc_opt_level=2)
    dims = max(length(items), length(groups))
    1 <= dims <= 3 && all(>(0), (items..., groups...)) ||
        throw(ArgumentError("`items` and `groups` take one to three positive sizes"))
    padded(sizes) = [get(Tuple(sizes), d, 1) for d in 1:dims]
    buffers = Buffer[Buffer(pair) for pair in memory]
    sorted = sort(buffers; by=b -> b.address)
    any(a.address + length(a.bytes) > b.address for (a, b) in zip(sorted, Iterators.drop(sorted, 1))) &&
        throw(ArgumentError("two arrays in `memory` overlap: give only the one that holds both"))

    io = IOBuffer() # so that an error leaves no half of a file
    println(io, "; igcfuzz case ", llc_opt_level == 0 ? 1 : 3)
    for (key, value) in ("kernel" => kernel, "global" => join(padded(items) .* padded(groups), " "),
                         "local" => join(padded(items), " "), "spirv-version" => spirv_version,
                         "spirv-extensions" => extensions, "llc-opt-level" => llc_opt_level == 0 ? "" : string(llc_opt_level))
        any(iscntrl, value) && throw(ArgumentError("$key must be one line of text"))
        isempty(value) || println(io, "; ", key, ": ", value)
    end
    for (i, buffer) in enumerate(buffers)
        print(io, "; buffer: array", i, " ")
        write_bytes(io, buffer.bytes)
    end
    for x in args
        x isa Type && continue
        isbits(x) || throw(ArgumentError("a $(typeof(x)) is no kernel argument: convert it first, as with `kernel_convert`"))
        sizeof(x) == 0 || write_argument(io, buffers, x)
    end
    print(io, "; end of igcfuzz case\n\n", ir)
    write(path, take!(io))
    return path
end

end
