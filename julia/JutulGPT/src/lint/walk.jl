"Macros that run their arguments as they are written."
const PLAIN_MACROS = Set(Symbol.('@', split("""
    time timev timed elapsed allocated showtime show assert info warn error debug view views inbounds simd fastmath
    inline noinline threads sync async spawn printf sprintf test testset kwdef __DIR__ __FILE__ __LINE__""")))
const EVALUATORS = (:eval, Symbol("@eval"), :include_string, :evalfile, :includet, :setglobal!)

"Records what the code binds, uses and calls."
function walk(script::Script, @nospecialize(code), scope::Scope, place::Place)
    code isa Symbol && return use!(script, code, scope, place)
    code isa Expr || return
    head, parts = code.head, code.args
    if is_dotted(code)
        use!(script, code, scope, place)
        walk(script, parts[1], scope, place)
    elseif head === :call
        walk_call(script, parts[1], parts[2:end], scope, place)
    elseif head === :. && length(parts) == 2 && Meta.isexpr(parts[2], :tuple)
        walk_call(script, parts[1], parts[2].args, scope, place)
    elseif head === :do
        call = parts[1]
        walk(script, Expr(call.head, call.args..., parts[2]), scope, place)
    elseif head === :function || head === :macro || head === :-> || (head === :(=) && is_signature(parts[1]))
        walk_function(script, code, scope, place)
    elseif head === :(=)
        walk_assignment(script, parts[1], parts[2], scope, place)
    elseif head === :kw
        walk(script, parts[2], scope, place)
    elseif head === :tuple || head === :parameters
        walk_all(script, Any[Meta.isexpr(part, :(=)) ? part.args[2] : part for part in parts], scope, place)
    elseif head === :macrocall
        walk_macro(script, parts[1], parts[2:end], scope, place)
    elseif head in (:if, :elseif, :&&, :||)
        walk(script, parts[1], scope, place)
        walk_all(script, parts[2:end], scope, at_most(place, possible))
    elseif head in (:for, :let, :while, :generator, :try, :where)
        walk_scope(script, code, scope, place)
    elseif head === :global || head === :local
        walk_declaration(script, parts, head === :global ? module_scope(scope) : scope, scope, place)
    elseif head in (:struct, :abstract, :primitive)
        walk_type(script, code, scope, place)
    elseif head === :module && parts[2] isa Symbol
        walk_module(script, parts[2], parts[3], scope, place)
    elseif head === :using || head === :import
        walk_import(script, code, module_scope(scope), place)
    elseif head === :export
        foreach(name -> name isa Symbol && push!(script.own_exports, name), parts)
    elseif head !== :quote && head !== :public
        walk_all(script, parts, scope, place)
    end
    return
end

function walk_all(script::Script, parts::Vector{Any}, scope::Scope, place::Place)
    for part in parts
        part isa LineNumberNode ? (place = on_line(place, part.line)) : walk(script, part, scope, place)
    end
end

function use!(script::Script, @nospecialize(name), scope::Scope, place::Place)
    word = last_name(name)::Symbol
    word === place.owner || push!(script.mentioned, word)
    script.has_hidden_code |= word in EVALUATORS
    push!(script.uses, Use(name, scope, place))
    return
end

function walk_call(script::Script, @nospecialize(callee), arguments::Vector{Any}, scope::Scope, place::Place)
    if last_name(callee) === :include
        walk_all(script, arguments, scope, place)
        return walk_include(script, arguments, scope, place)
    end
    call = Call(; callee, scope, place)
    for argument in arguments
        if Meta.isexpr(argument, :parameters)
            foreach(keyword -> add_keyword!(call, keyword), argument.args)
        elseif Meta.isexpr(argument, :kw)
            add_keyword!(call, argument)
        elseif Meta.isexpr(argument, :...)
            call.splatted = true
        else
            call.count += 1
        end
    end
    walk(script, callee, scope, place)
    walk_all(script, arguments, scope, place)
    push!(script.calls, call)
    return
end

function add_keyword!(call::Call, @nospecialize(keyword))
    name = last_name(Meta.isexpr(keyword, :kw) ? keyword.args[1] : keyword)
    isnothing(name) || return push!(call.keywords, name)
    return push!(call.forwarded, Meta.isexpr(keyword, :...) ? keyword.args[1] : keyword)
end

function walk_assignment(script::Script, @nospecialize(target), @nospecialize(value), scope::Scope, place::Place)
    if Meta.isexpr(target, :curly)
        bind_pattern(script, target.args[1], scope, place)
        return walk(script, Expr(:where, value, target.args[2:end]...), scope, place)
    end
    calls = length(script.calls)
    walk(script, value, scope, place)
    if Meta.isexpr(target, :tuple) && Meta.isexpr(value, :call) && length(script.calls) > calls
        script.calls[end].unpacked = !any(part -> Meta.isexpr(part, :parameters), target.args)
    end
    target isa Symbol && !isnothing(last_name(value)) && return bind!(script, scope, target, Alias(value))
    return bind_pattern(script, target, scope, place)
end

"Binds the names in the left side of an assignment, or in an argument list, and walks the rest of it."
function bind_pattern(script::Script, @nospecialize(pattern), scope::Scope, place::Place)
    if pattern isa Symbol
        bind!(script, scope, pattern)
    elseif Meta.isexpr(pattern, (:tuple, :parameters, :..., :block, :outer, :const))
        foreach(part -> bind_pattern(script, part, scope, place), pattern.args)
    elseif Meta.isexpr(pattern, (:(::), :kw, :(=)), 2)
        walk(script, pattern.args[2], scope, place)
        bind_pattern(script, pattern.args[1], scope, place)
    else
        walk(script, pattern, scope, place)
    end
    return
end

"The constructs that open a scope, besides functions and types."
function walk_scope(script::Script, code::Expr, outer::Scope, place::Place)
    head, parts, scope = code.head, code.args, inside(outer)
    if head === :try
        parts[2] isa Symbol && bind!(script, scope, parts[2])
        walk_all(script, parts, scope, at_most(place, possible))
    elseif head === :where
        foreach(variable -> bind_type_variable(script, variable, scope, place), parts[2:end])
        walk(script, parts[1], scope, place)
    elseif head === :generator
        walk_all(script, [parts[2:end]; parts[1:1]], scope, place)
    else
        head === :let && bind_lone_names(script, parts[1], scope, place)
        walk_all(script, parts, scope, place)
    end
end

"`let a, b::Int` declares its names without assigning them."
function bind_lone_names(script::Script, @nospecialize(code), scope::Scope, place::Place)
    for part in (Meta.isexpr(code, :block) ? code.args : Any[code])
        Meta.isexpr(part, :(=)) || bind_pattern(script, part, scope, place)
    end
end

function walk_declaration(script::Script, parts::Vector{Any}, home::Scope, scope::Scope, place::Place)
    for part in parts
        Meta.isexpr(part, :const) && (part = part.args[1])
        is_assigned = part isa Expr && !(part.head in (:tuple, :(::)))
        target = is_assigned ? part.args[1] : part
        is_assigned && walk(script, part, scope, place)
        bind_pattern(script, is_signature(target) ? bare_call(target).args[1] : target, home, at_most(place, opaque))
    end
end

"An unknown macro may give its arguments any meaning, so they are not judged, and any name in them may be bound."
function walk_macro(script::Script, @nospecialize(name), arguments::Vector{Any}, scope::Scope, place::Place)
    walk(script, name, scope, place)
    name == GlobalRef(Core, Symbol("@doc")) && return walk_documented(script, arguments[end], scope, place)
    (name isa GlobalRef || last_name(name) in PLAIN_MACROS) && return walk_all(script, arguments, scope, place)
    walk_all(script, arguments, scope, at_most(place, opaque))
    each_node(Expr(:block, arguments...)) do node
        node isa Expr && for part in node.args[(node.head === :call ? 2 : 1):end]
            part isa Symbol && bind!(script, scope, part)
        end
    end
end

"A docstring may stand before a bare name or signature, which is then not run."
function walk_documented(script::Script, @nospecialize(code), scope::Scope, place::Place)
    is_bare = is_signature(code) || !isnothing(last_name(code))
    is_bare || walk(script, code, scope, on_line(place, place.line + 1))
end
