"The keywords that a call may be given, gathered along its `kwarg...` chain."
Base.@kwdef mutable struct Accepted
    names::Vector{Symbol} = Symbol[]
    takes_any::Bool = false
    visited::Base.IdSet{Any} = Base.IdSet{Any}()
end

"The methods of what `callee` names in the script, or `nothing` where they are not all known."
function methods_named(script::Script, @nospecialize(callee), scope::Scope)
    found = meaning(script, callee, scope)
    return found isa Some ? known_methods(script, something(found)) : found
end

function gather!(accepted::Accepted, script::Script, @nospecialize(candidates), count::Union{Int,Nothing})
    methods = isnothing(candidates) ? [] : reachable(candidates, count)
    accepted.takes_any |= isempty(methods)
    for method in methods
        method in accepted.visited && continue
        push!(accepted.visited, method)
        append!(accepted.names, signature(method).keywords)
        accepted.takes_any || gather_rest!(accepted, script, method)
    end
    return accepted
end

function gather_rest!(accepted::Accepted, script::Script, method::Method)
    flow = keyword_flow(method)
    if sets_solver_options(script, method)
        append!(accepted.names, solver_options())
        flow = KeywordFlow(filter(forward -> !isnothing(forward.callee), flow.forwards), false)
    end
    accepted.takes_any |= flow.takes_any
    for forward in flow.forwards
        gather!(accepted, script, known_methods(script, forward.callee), forward.count)
    end
end

function gather_rest!(accepted::Accepted, script::Script, own::Definition)
    rest = own.rest
    isnothing(rest) && return
    uses = count(use -> use.name === rest && binder(use.scope, rest) === own.scope, script.uses)
    calls = filter(call -> rest in call.forwarded && binder(call.scope, rest) === own.scope, script.calls)
    accepted.takes_any |= isempty(calls) || uses != length(calls) || any(call -> call.place.reach != certain, calls)
    for call in calls
        gather!(accepted, script, methods_named(script, call.callee, call.scope), argument_count(call))
    end
end

argument_count(call::Call) = call.splatted ? nothing : call.count

const SIMULATOR = (:Jutul, :JutulDarcy, :GeoEnergyIO, :MultiComponentFlash)
is_simulator(owner::Module) = nameof(Base.moduleroot(owner)) in SIMULATOR

const OPTION_SETTERS = (:simulate_reservoir, :simulate!, :simulator_config, :simulator_config!, :overwrite_by_kwargs)

"These store their other keywords in the solver's configuration, which throws on an option that was never added."
function sets_solver_options(script::Script, method::Method)
    is_setter = method.name in OPTION_SETTERS && is_simulator(method.module)
    return is_setter && !(:add_option! in script.mentioned) && !isempty(solver_options())
end

const ADDED_OPTION = r"add_option!\(\s*\w+\s*,\s*:(\w+)"
const SOLVER_OPTIONS = Symbol[]

"The options are in no signature, and listing them would take a simulator, so they are read from the installed source."
function solver_options()
    isempty(SOLVER_OPTIONS) || return SOLVER_OPTIONS
    for owner in filter(is_simulator, Base.loaded_modules_array()), part in ("src", "ext")
        for file in julia_files(pkgdir(owner, part)), found in eachmatch(ADDED_OPTION, read(file, String))
            push!(SOLVER_OPTIONS, Symbol(found[1]))
        end
    end
    return SOLVER_OPTIONS
end
