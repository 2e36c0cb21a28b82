# Reading models, storages and states alike, without compiling anything for their types.

unwrapped(@nospecialize(x)) = x isa JutulStorage ? getfield(x, :data) : x

"An entry of a dictionary, a named tuple or a storage, or a field; nothing if there is none."
function member(@nospecialize(x), name::Symbol)
    x = unwrapped(x)
    return x isa AbstractDict ? get(x, name, nothing) : isdefined(x, name) ? getfield(x, name) : nothing
end

function member_names(@nospecialize(x))
    x = unwrapped(x)
    return x isa AbstractDict ? collect(Symbol, keys(x)) : Symbol[fieldname(typeof(x), i) for i in 1:nfields(x)]
end

"A model without wells need not be a MultiModel. Its one part goes by the name that it would have in one."
part_names(@nospecialize(model)) = model isa MultiModel ? member_names(member(model, :models)) : [:Reservoir]

submodel(@nospecialize(model), name::Symbol) = model isa MultiModel ? member(member(model, :models), name) : model

"The share of a state, storage, set of parameters or set of forces that belongs to one part of the model."
share(@nospecialize(model), @nospecialize(whole), name::Symbol) = model isa MultiModel ? member(whole, name) : whole

is_reservoir(@nospecialize(model)) = member(submodel(model, :Reservoir), :system) isa JutulDarcy.MultiPhaseSystem

representation(@nospecialize(part)) = member(member(part, :data_domain), :representation)

const VARIABLE_GROUPS = (:primary_variables, :secondary_variables, :parameters)

"The values of an array that may carry derivatives."
plain(array::Array{Float64}) = array
plain(array::AbstractArray) = map!(Jutul.value, Array{Float64}(undef, size(array)), array)

is_numeric(@nospecialize(x)) = x isa AbstractArray && eltype(x) <: Real

function variable(@nospecialize(state), name::Symbol)
    values = member(state, name)
    return is_numeric(values) ? plain(values)::Array{Float64} : nothing
end

"Adds `read()` to a message, or else says in its list `unread` what could not be read."
function add_or_report!(@nospecialize(read), message::Record, name::String, unread::Vector{Any})
    try
        add!(message, name, read())
    catch exception
        exception isa Union{InterruptException,JutulGPT.Stop} && rethrow()
        push!(unread, Any[name, first(sprint(showerror, exception, context = :limit => true), 300)])
    end
end
