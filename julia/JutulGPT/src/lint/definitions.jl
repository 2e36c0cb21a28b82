"The signature without its `where` clauses and return type."
function bare_call(@nospecialize(code))
    is_typed = Meta.isexpr(code, :(::), 2) && Meta.isexpr(code.args[1], (:call, :tuple))
    return is_typed || Meta.isexpr(code, :where) ? bare_call(code.args[1]) : code
end

is_signature(@nospecialize(code)) = Meta.isexpr(bare_call(code), :call)

function walk_function(script::Script, code::Expr, outer::Scope, place::Place)
    header, scope = code.args[1], inside(outer)
    if length(code.args) == 1
        header isa Symbol && bind!(script, outer, header)
        return
    end
    call = bare_call(header)
    while header !== call
        for part in header.args[2:end]
            header.head === :where ? bind_type_variable(script, part, scope, place) : walk(script, part, scope, place)
        end
        header = header.args[1]
    end
    if code.head !== :-> && Meta.isexpr(call, :call)
        name = code.head === :macro ? Symbol('@', call.args[1]) : call.args[1]
        place = define!(script, name, call.args[2:end], scope, place)
        call = Expr(:tuple, call.args[2:end]...)
    end
    bind_pattern(script, call, scope, place)
    walk(script, code.args[2], scope, code.head === :macro ? at_most(place, opaque) : place)
end

"Binds a method's name, and gives the place of its body."
function define!(script::Script, @nospecialize(name), arguments::Vector{Any}, scope::Scope, place::Place)
    Meta.isexpr(name, :curly) && (name = name.args[1])
    word = last_name(name)
    if isnothing(word)
        bind_pattern(script, name, scope, place)
        return at_most(place, possible)
    end
    push!(script.extended, word)
    name isa Symbol && bind!(script, scope.parent, name, place.reach == opaque ? nothing : definition(arguments, scope))
    return owned_by(place, word)
end

function definition(arguments::Vector{Any}, scope::Scope)
    positional, keywords, fewest, most, rest = String[], Symbol[], 0, 0, nothing
    for argument in arguments
        if Meta.isexpr(argument, :parameters)
            for keyword in argument.args
                name = argument_name(keyword)
                isnothing(name) && return nothing
                Meta.isexpr(keyword, :...) ? (rest = name) : push!(keywords, name)
            end
        else
            is_many = Meta.isexpr(argument, :macrocall) || occursin(r"\.\.\.|Vararg", string(argument))
            push!(positional, string(something(argument_name(argument), :_), is_many ? "..." : ""))
            fewest += !is_many && !Meta.isexpr(argument, :kw)
            most = is_many ? typemax(Int) : max(most, length(positional))
        end
    end
    return Definition(Signature(positional, fewest, most, keywords), rest, scope)
end

function argument_name(@nospecialize(argument))
    argument isa Symbol && return argument
    is_wrapped = Meta.isexpr(argument, (:kw, :(::)), 2) || Meta.isexpr(argument, :...)
    return is_wrapped ? argument_name(argument.args[1]) : nothing
end

function bind_type_variable(script::Script, @nospecialize(variable), scope::Scope, place::Place)
    name = Meta.isexpr(variable, (:<:, :>:)) ? variable.args[1] : variable
    Meta.isexpr(variable, :comparison) && (name = variable.args[3])
    name isa Symbol && bind!(script, scope, name)
    walk(script, variable, scope, place)
end

function walk_type(script::Script, code::Expr, outer::Scope, place::Place)
    header, scope = code.args[code.head === :struct ? 2 : 1], inside(outer)
    name = Meta.isexpr(header, :<:) ? header.args[1] : header
    if Meta.isexpr(name, :curly)
        foreach(variable -> bind_type_variable(script, variable, scope, place), name.args[2:end])
        name = name.args[1]
    end
    name isa Symbol && bind!(script, outer, name)
    Meta.isexpr(header, :<:) && walk(script, header.args[2], scope, place)
    code.head === :struct && for member in code.args[3].args
        member isa LineNumberNode && (place = on_line(place, member.line))
        is_method = Meta.isexpr(member, :(=)) && is_signature(member.args[1])
        is_method ? walk(script, member, scope, place) : bind_pattern(script, member, scope, place)
    end
end

function walk_module(script::Script, name::Symbol, body::Expr, outer::Scope, place::Place)
    scope = Scope()
    push!(script.own_modules, name)
    bind!(script, outer, name)
    bind!(script, scope, name)
    walk(script, body, scope, place)
end

function walk_import(script::Script, code::Expr, scope::Scope, place::Place)
    is_listed = Meta.isexpr(code.args[1], :(:))
    prefix, items = is_listed ? (code.args[1].args[1].args, code.args[1].args[2:end]) : (Any[], code.args)
    for item in items
        is_renamed = Meta.isexpr(item, :as)
        path = Any[prefix; (is_renamed ? item.args[1] : item).args]
        if !all(part -> part isa Symbol, path)
            script.has_hidden_code = true
            continue
        end
        imported = Import(Vector{Symbol}(path), place)
        bind!(script, scope, is_renamed ? item.args[2] : path[end], imported)
        push!(script.imports, (imported, scope, code.head === :using && !is_listed))
    end
end
