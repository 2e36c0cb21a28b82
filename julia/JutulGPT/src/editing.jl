# Changes to a built case. The script's own objects are never touched: whatever lies on the path is copied.

"Called by the host while it looks at a case. The parts of `path` are separated by newlines."
function request_edit(operation::AbstractString, path::AbstractString, values)
    parts = String.(split(path, '\n', keepempty = false))
    push!(session().edits, Edit(operation, parts, collect(Float64, values)))
    return nothing
end

"A copy of `x` in which what lies at `path`, a list of keys, fields and indices, is `change(old)`."
function updated(@nospecialize(change), @nospecialize(x), path::Vector{String})
    isempty(path) && return change(x)
    step, rest = path[1], path[2:end]
    if x isa AbstractDict
        key = keytype(x) <: AbstractString ? step : Symbol(step)
        item = updated(change, get(x, key, nothing), rest)
        return setindex!(item isa valtype(x) ? copy(x) : Dict{keytype(x),Any}(x), item, key)
    elseif x isa Union{NamedTuple,Nothing}
        fields, key = something(x, (;)), Symbol(step)
        return merge(fields, NamedTuple{(key,)}((updated(change, get(fields, key, nothing), rest),)))
    elseif x isa Union{Tuple,AbstractArray}
        index = parse(Int, step)
        item = updated(change, x[index], rest)
        return x isa Tuple ? Base.setindex(x, item, index) : setindex!(copy(x), item, index)
    end
    return with_field(x, Symbol(step), updated(change, getfield(x, Symbol(step)), rest))
end

"Constructors take other arguments than the fields, or recompute them, so the copy is made without one."
function with_field(@nospecialize(x), name::Symbol, @nospecialize(value))
    T = typeof(x)
    fields = Any[getfield(x, i) for i in 1:nfields(x)]
    fields[Base.fieldindex(T, name)] = convert(fieldtype(T, name), value)
    return ccall(:jl_new_structv, Any, (Any, Ptr{Any}, UInt32), T, fields, length(fields))
end

"`values` in the type and shape of `old`, which shows through where a value is NaN."
function shaped_like(@nospecialize(old), values::Vector{Float64})
    old === nothing && return only(values)
    old isa Number && return isnan(only(values)) ? old : convert(typeof(old), only(values))
    old isa Tuple && return Tuple(Any[shaped_like(old[i], values[i:i]) for i in eachindex(old)])
    values = ifelse.(isnan.(values), numbers(old).values, values)
    old isa Array{<:AbstractArray} && return reshape(collect(reinterpret(eltype(old), values)), size(old))
    old isa Array && return reshape(convert(Vector{eltype(old)}, values), size(old))
    return convert(typeof(old), values)
end
