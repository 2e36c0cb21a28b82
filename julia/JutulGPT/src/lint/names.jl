"Names that the language gives a meaning to, or that every module has."
const BUILT_IN = (:begin, :end, :new, :ccall, :cglobal, :include, :eval, :Main, :_)

"""
What a name stands for: a loaded package's value as `Some`, the script's own `Definition`s, or `nothing` where that
takes running the script to know.
"""
function meaning(script::Script, @nospecialize(name), scope::Scope, depth::Int = 0)
    if is_dotted(name)
        owner, member = module_named(script, name.args[1], scope, depth), last_name(name)
        return !isnothing(owner) && isdefined(owner, member) ? Some{Any}(getglobal(owner, member)) : nothing
    end
    name isa Symbol && depth < 8 || return nothing
    home = binder(scope, name)
    isnothing(home) && return exported_value(script, name, module_scope(scope))
    bindings = home.bindings[name]
    # An inner scope can assign to an outer one's variable.
    length(bindings) == script.times_bound[name] || return nothing
    first = bindings[1]
    if all(binding -> binding isa Definition, bindings)
        return is_exported(name, module_scope(scope)) ? nothing : Vector{Definition}(bindings)
    elseif first isa Import && all(binding -> binding isa Import && binding.path == first.path, bindings)
        return imported_value(first)
    end
    return first isa Alias && length(bindings) == 1 ? meaning(script, first.target, home, depth + 1) : nothing
end

function module_named(script::Script, @nospecialize(name), scope::Scope, depth::Int = 0)
    found = meaning(script, name, scope, depth)
    return found isa Some && something(found) isa Module && something(found) !== Main ? something(found) : nothing
end

exports(source::Module, name::Symbol) = Base.isexported(source, name)
exports(source::Survey, name::Symbol) = name in source.exports

function is_exported(name::Symbol, scope::Scope)
    return any(source -> exports(source, name), scope.opened)
end

function exported_value(script::Script, name::Symbol, scope::Scope)
    name in script.own_exports && return nothing
    found = nothing
    for source in scope.opened
        exports(source, name) || continue
        source isa Module && isdefined(source, name) || return nothing
        isnothing(found) || something(found) === getglobal(source, name) || return nothing
        found = Some{Any}(getglobal(source, name))
    end
    return found
end

function check_names(script::Script)
    script.has_hidden_code |= any(use -> may_define_names(script, use), script.uses)
    reported = Set{Tuple{Symbol,Reach,Union{Symbol,Nothing}}}()
    for (order, use) in enumerate(script.uses)
        name = last_name(use.name)::Symbol
        occasion = (name, use.place.reach, use.place.owner)
        (use.place.reach == opaque || occasion in reported) && continue
        before = length(script.findings)
        use.name isa Symbol ? check_name(script, name, use, order) : check_member(script, name, use)
        length(script.findings) > before && push!(reported, occasion)
    end
end

"Julia's and Jutul's macros bind only names that are written in their arguments."
function may_define_names(script::Script, use::Use)
    name = last_name(use.name)::Symbol
    startswith(String(name), '@') && !endswith(String(name), "_str") && !(name in PLAIN_MACROS) || return false
    found = meaning(script, use.name, use.scope)
    found isa Some || return !(use.name isa Symbol) || is_known(script, name, use.scope)
    owner = parentmodule(something(found))
    return !is_standard(owner) && !is_simulator(owner)
end

is_known(script::Script, name::Symbol, scope::Scope) = !isnothing(binder(scope, name)) || is_given(script, name, scope)

"Whether the name has a meaning before the script binds it."
function is_given(script::Script, name::Symbol, scope::Scope)
    name in BUILT_IN || name in script.own_exports || Base.isoperator(name) || is_exported(name, module_scope(scope))
end

function check_name(script::Script, name::Symbol, use::Use, order::Int)
    is_given(script, name, use.scope) && return
    home = binder(use.scope, name)
    is_sure = !script.has_hidden_code && !script.has_unknown_exports
    if isnothing(home)
        is_sure ? undefined_name!(script, name, use) : doubtful_name!(script, name, use)
    elseif is_sure && home === use.scope && isnothing(home.parent) && home.bound_after[name] >= order
        cause = "`$name` is used before it is defined."
        fault!(script, use.place, "undefined_name", String(name), cause, "Move its definition above this line.")
    end
end

function undefined_name!(script::Script, name::Symbol, use::Use)
    renamed!(script, name, use.place, true) && return
    similar = did_you_mean(name, visible_names(use.scope))
    fix = something(similar, "Define it first.")
    if any(call -> call.callee === name, script.calls)
        fix = or_other_release(fix, script, name, visible_names(use.scope))
    end
    fix = something(where_it_is(script, name, use.scope), fix)
    fault!(script, use.place, "undefined_name", String(name), "`$name` is not defined.", fix)
end

"Code that cannot be read may define the name, so only an old name or a slip in a long one is worth a warning."
function doubtful_name!(script::Script, name::Symbol, use::Use)
    (renamed!(script, name, use.place, false) || length(String(name)) < 12) && return
    similar = nearest(name, visible_names(use.scope), 2)
    (isnothing(similar) || rstrip(String(similar), '!') == rstrip(String(name), '!')) && return
    cause = "`$name` is not defined in the code that could be read."
    fault!(script, use.place, "undefined_name", String(name), cause, "Did you mean `$similar`?"; sure = false)
end

function check_member(script::Script, name::Symbol, use::Use)
    owner = module_named(script, use.name.args[1], use.scope)
    isnothing(owner) || isdefined(owner, name) || undefined_member!(script, owner, name, use.place, true)
end

function undefined_member!(script::Script, owner::Module, name::Symbol, place::Place, sure::Bool)
    sure &= !script.has_hidden_code
    is_simulator(owner) && renamed!(script, name, place, sure) && return
    known = [names(owner); names(owner; all = true)]
    fix = something(did_you_mean(name, known), "Look up the name in the installed version.")
    is_simulator(owner) && (fix = or_other_release(fix, script, name, known))
    fix = something(where_it_is(script, name, nothing), fix)
    fault!(script, place, "undefined_name", String(name), "$owner has no `$name`.", fix; sure)
end

function did_you_mean(name::Symbol, candidates::Vector{Symbol})
    similar = nearest(name, filter(candidate -> !startswith(String(candidate), '#'), candidates))
    return isnothing(similar) ? nothing : "Did you mean `$similar`?"
end

"The script's own names come first, then those of the packages, and Julia's last."
function visible_names(scope::Scope)
    own = sort!(collect(keys(scope.bindings)))
    isnothing(scope.parent) || return [own; visible_names(scope.parent)]
    for source in reverse(scope.opened)
        append!(own, source isa Module ? names(source) : sort!(collect(source.exports)))
    end
    return own
end

"How to reach a name that exists, but not here."
function where_it_is(script::Script, name::Symbol, scope::Union{Scope,Nothing})
    if !isnothing(scope) && haskey(script.times_bound, name)
        return "It is set only inside another function, loop, `let`, `try` or module. Define it outside that."
    end
    loaded = sort(Base.loaded_modules_array(); by = nameof)
    for owner in loaded
        is_there = Base.isexported(owner, name) && (is_simulator(owner) || is_standard(owner))
        is_there && is_importable(nameof(owner)) && return "It is in $owner: add `using $owner`."
    end
    is_variable = length(String(name)) < 8
    is_variable || for owner in filter(is_simulator, loaded), part in [owner; submodules(owner)]
        isdefined(part, name) && Base.binding_module(part, name) === part || continue
        return "It is not exported here: write `$part.$name`."
    end
    return nothing
end

function submodules(owner::Module)
    defined = filter(name -> isdefined(owner, name) && !Base.isdeprecated(owner, name), names(owner; all = true))
    modules = Module[getglobal(owner, name) for name in defined if getglobal(owner, name) isa Module]
    return filter(member -> member !== owner && parentmodule(member) === owner, modules)
end
