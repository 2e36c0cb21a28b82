# Any object as plain data, found by reflection, so that a type we have never seen is still described.

"A struct, a dictionary or a named tuple. Objects with the same `id` are the same object."
struct Record
    type::String
    id::UInt
    fields::Vector{Pair{String,Any}}
end

"An array of numbers. A sketch leaves the values of a long one out, and `digest` still tells whether they changed."
struct Numbers
    values::Vector{Float64}
    shape::Vector{Int}
    id::UInt
    digest::UInt
end

struct Detail
    depth::Int
    numbers::Int
    items::Int
    outlines::Bool
end

const WHOLE = Detail(14, typemax(Int), typemax(Int), false)
const SKETCH = Detail(4, 64, 4096, true)

deeper(detail::Detail) = Detail(detail.depth - 1, detail.numbers, detail.items, detail.outlines)

function record(@nospecialize(fields::Pair...); type::String = "", id::UInt = UInt(0))
    return Record(type, id, Pair{String,Any}[Pair{String,Any}(field.first, field.second) for field in fields])
end

add!(parent::Record, name, @nospecialize(value)) = push!(parent.fields, Pair{String,Any}(string(name), value))

type_name(@nospecialize(x)) = String(nameof(typeof(x)))

"Everything in an object."
reflect(@nospecialize(x)) = reflect(x, WHOLE)

"A snapshot of an object that is cheap to take at each traced call."
sketch(@nospecialize(x)) = reflect(x, SKETCH)

"What stands in a sketch for an object too large to walk. The simulator's extension adds methods."
outline(@nospecialize(x)) = nothing

function reflect(@nospecialize(x), detail::Detail, ancestors::Vector{Any} = Any[])
    x isa Union{Nothing,Missing} && return nothing
    x isa Union{Bool,Int,Float64,String} && return x
    x isa Union{Base.BitInteger,Float32,Float16,Rational,Irrational,BigFloat,BigInt} && return Float64(x)
    x isa Union{Symbol,AbstractString,Enum,Char,Module,VersionNumber} && return string(x)
    x isa Type && return x isa Union{DataType,UnionAll} ? String(nameof(x)) : string(x)
    x isa Union{Ptr,IO,Task,Base.AbstractLock} && return record(type = type_name(x))
    if detail.outlines
        short = Base.invokelatest(outline, x)
        short === nothing || return short
    end
    x isa AbstractArray && holds_numbers(eltype(x)) && return numbers(x, detail.numbers)
    any(ancestor -> ancestor === x, ancestors) && return record(type = type_name(x), id = objectid(x))
    if detail.depth == 0 || is_too_long(x, detail)
        return record("unread" => true, type = type_name(x), id = objectid(x))
    end
    push!(ancestors, x)
    result = reflect_parts(x, deeper(detail), ancestors)
    pop!(ancestors)
    return result
end

"A sketch keeps long lists only of tuples, which is how a script names a well's cells."
function is_too_long(@nospecialize(x), detail::Detail)
    x isa Union{AbstractArray,AbstractDict,AbstractSet} || return false
    of_objects = x isa AbstractArray && !isempty(x) && !(isassigned(x, firstindex(x)) && first(x) isa Tuple)
    return length(x)::Int > (of_objects ? detail.numbers : detail.items)
end

function reflect_parts(@nospecialize(x), detail::Detail, ancestors::Vector{Any})
    x isa Tuple && return Any[reflect(getfield(x, i), detail, ancestors) for i in 1:nfields(x)]
    x isa AbstractSet && return Any[reflect(item, detail, ancestors) for item in sort!(collect(Any, x), by = string)]
    if x isa AbstractArray
        items = Any[]
        for i in (firstindex(x)::Int):(lastindex(x)::Int)
            push!(items, isassigned(x, i) ? reflect(x[i], detail, ancestors) : nothing)
        end
        return items
    end
    node = record(type = x isa Union{AbstractDict,NamedTuple} ? "" : type_name(x), id = objectid(x))
    if x isa AbstractDict
        for key in sort!(collect(Any, keys(x)), by = string)
            add!(node, key, reflect(x[key], detail, ancestors))
        end
        return node
    end
    if x isa Function
        node = record("name" => function_name(x), type = "Function", id = node.id)
    end
    for i in 1:nfields(x)
        isdefined(x, i) && add!(node, fieldname(typeof(x), i), reflect(getfield(x, i), detail, ancestors))
    end
    return node
end

"Anonymous functions are numbered afresh in each session, so they go by where they are written."
function function_name(@nospecialize(f))
    name = String(nameof(f))
    startswith(name, '#') || return name
    method = first(methods(f))
    return "anonymous function at $(basename(String(method.file))):$(method.line)"
end

const PlainNumber = Union{Bool,Base.BitInteger,Base.IEEEFloat}

holds_numbers(@nospecialize(T)) = T !== Union{} && (T <: PlainNumber || (T <: AbstractArray && only_floats(T)))

function only_floats(@nospecialize(T))
    T === Float64 && return true
    return isbitstype(T) && fieldcount(T) > 0 && all(i -> only_floats(fieldtype(T, i)), 1:fieldcount(T))
end

function numbers(@nospecialize(array::AbstractArray), most::Int = typemax(Int))
    shape = Int[size(array)...]
    if eltype(array) <: PlainNumber
        values = flat_floats(array)::Vector{Float64}
    else
        values = flat_floats(reinterpret(Float64, collect(array)[:]))::Vector{Float64}
        pushfirst!(shape, sizeof(eltype(array)) ÷ sizeof(Float64))
    end
    return Numbers(length(values) <= most ? values : Float64[], shape, objectid(array), digest(values))
end

flat_floats(array) = copyto!(Vector{Float64}(undef, length(array)), array)

# Base's hash of a long array skips most elements.
digest(values::Vector{Float64}) = foldl((h, value) -> hash(reinterpret(UInt64, value), h), values, init = UInt(0))
