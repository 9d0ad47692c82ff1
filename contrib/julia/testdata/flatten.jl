# A pass in Julia for `igcfuzz validate --pass`. It calls the LLVM that Julia bundles, so it needs no packages.
using libLLVM_jll

const Handle = Ptr{Cvoid}

is_insert(v) = @ccall(libLLVM.LLVMIsAInsertValueInst(v::Handle)::Handle) != C_NULL
operand(v, i) = @ccall libLLVM.LLVMGetOperand(v::Handle, i::Cuint)::Handle

function indices(v)
    first = @ccall libLLVM.LLVMGetIndices(v::Handle)::Ptr{Cuint}
    return [unsafe_load(first, i) for i in 1:@ccall libLLVM.LLVMGetNumIndices(v::Handle)::Cuint]
end

function insert(builder, whole, member, path)
    if length(path) > 1
        inner = @ccall libLLVM.LLVMBuildExtractValue(builder::Handle, whole::Handle, path[1]::Cuint, ""::Cstring)::Handle
        member = insert(builder, inner, member, path[2:end])
    end
    return @ccall libLLVM.LLVMBuildInsertValue(builder::Handle, whole::Handle, member::Handle, path[1]::Cuint, ""::Cstring)::Handle
end

for kind in (:Function, :BasicBlock, :Instruction)
    @eval function $(Symbol(:each, kind))(parent)
        all, next = Handle[], @ccall libLLVM.$(Symbol(:LLVMGetFirst, kind))(parent::Handle)::Handle
        while next != C_NULL
            push!(all, next)
            next = @ccall libLLVM.$(Symbol(:LLVMGetNext, kind))(next::Handle)::Handle
        end
        return all
    end
end

function flatten!(mod)
    builder = @ccall libLLVM.LLVMCreateBuilder()::Handle
    for f in eachFunction(mod), block in eachBasicBlock(f), v in eachInstruction(block)
        is_insert(v) && length(indices(v)) > 1 || continue
        @ccall libLLVM.LLVMPositionBuilderBefore(builder::Handle, v::Handle)::Cvoid
        flat = insert(builder, operand(v, 0), operand(v, 1), indices(v))
        @ccall libLLVM.LLVMReplaceAllUsesWith(v::Handle, flat::Handle)::Cvoid
        @ccall libLLVM.LLVMInstructionEraseFromParent(v::Handle)::Cvoid
    end
end

text, mod, message = read(stdin, String), Ref{Handle}(), Ref{Cstring}()
buffer = @ccall libLLVM.LLVMCreateMemoryBufferWithMemoryRangeCopy(text::Cstring, sizeof(text)::Csize_t, "stdin"::Cstring)::Handle
context = @ccall libLLVM.LLVMGetGlobalContext()::Handle
failed = @ccall libLLVM.LLVMParseIRInContext(context::Handle, buffer::Handle, mod::Ref{Handle}, message::Ref{Cstring})::Cint
failed == 0 || error(unsafe_string(message[]))
flatten!(mod[])
print(unsafe_string(@ccall libLLVM.LLVMPrintModuleToString(mod[]::Handle)::Cstring))
