"A call to which a method passes its `kwarg...`. `count` is `nothing` where arguments are splatted."
struct Forward
    callee::Any
    count::Union{Int,Nothing}
end

"`takes_any` holds where `kwarg...` is ignored, or is used in any way but passing it on."
struct KeywordFlow
    forwards::Vector{Forward}
    takes_any::Bool
end

const SIGNATURES = IdDict{Method,Signature}()
const FLOWS = IdDict{Method,KeywordFlow}()

function signature(method::Method)
    get!(SIGNATURES, method) do
        arguments = Base.method_argnames(method)[2:end]
        positional = String[startswith(String(name), '#') ? "_" : String(name) for name in arguments]
        count = length(positional)
        method.isva && count > 0 && (positional[end] *= "...")
        keywords = filter(name -> !endswith(String(name), "..."), Base.kwarg_decl(method))
        Signature(positional, max(count - method.isva, 0), method.isva ? typemax(Int) : count, keywords)
    end
end

signature(definition::Definition) = definition.signature

takes(signature::Signature, count::Int) = signature.fewest <= count <= signature.most
takes(::Signature, ::Nothing) = true

"The methods that a call may reach. One with optional arguments is several methods, and the longest has the keywords."
function reachable(candidates::Vector{Method}, count::Union{Int,Nothing})
    fitting = filter(method -> takes(signature(method), count), candidates)
    return filter(method -> any(fit -> fit.line == method.line && fit.file == method.file, fitting), candidates)
end

function reachable(candidates::Vector{Definition}, count::Union{Int,Nothing})
    return filter(own -> takes(own.signature, count), candidates)
end

"Where a method's `kwarg...` goes, read from its lowered code."
function keyword_flow(method::Method)
    get!(FLOWS, method) do
        # A bare `...` marks a method that only fills in optional arguments; `reachable` has the one that it calls.
        has_rest = any(name -> endswith(String(name), "...") && name !== :..., Base.kwarg_decl(method))
        has_rest || return KeywordFlow([], false)
        body = isdefined(method, :source) && !isdefined(method, :generator) ? keyword_body(method) : nothing
        isnothing(body) && return KeywordFlow([], true)
        return follow_slot(Base.uncompressed_ast(body).code, Core.SlotNumber(Int(body.nargs - method.nargs)))
    end
end

"Julia moves the code of a method with keywords into a hidden function, which takes them as its first arguments."
function keyword_body(method::Method)
    bodies, keywords = Method[], Base.kwarg_decl(method)
    function is_body(body::Method)
        body.nargs == 1 + length(keywords) + method.nargs || return false
        return Symbol(Base.method_argnames(body)[1+length(keywords)], "...") === keywords[end]
    end
    for statement in Base.uncompressed_ast(method).code
        each_node(statement) do node
            value = node isa Union{GlobalRef,QuoteNode,Function} ? constant(Any[], node) : nothing
            value isa Function && parentmodule(value) === method.module || return
            append!(bodies, filter(is_body, collect(Method, methods(value))))
        end
    end
    return isempty(bodies) ? nothing : bodies[end]
end

function follow_slot(code::Vector{Any}, slot::Core.SlotNumber)
    carriers, forwards = Any[slot], Forward[]
    carries(@nospecialize(operand)) = any(carrier -> carrier === operand, carriers)
    for (index, statement) in enumerate(code)
        is_assigned = Meta.isexpr(statement, :(=))
        value = is_assigned ? statement.args[2] : statement
        value isa Core.ReturnNode && isdefined(value, :val) && carries(value.val) && return KeywordFlow(forwards, true)
        carries(value) || (value isa Expr && any(carries, value.args)) || continue
        callee = Meta.isexpr(value, :call) ? constant(code, value.args[1]) : nothing
        if carries(value) || callee === Base.merge
            push!(carriers, Core.SSAValue(index))
            is_assigned && push!(carriers, statement.args[1])
        elseif callee === Core.kwcall && !any(carries, value.args[3:end])
            push!(forwards, Forward(constant(code, value.args[3]), length(value.args) - 3))
        elseif callee === Core.tuple && is_splatted_call(code, index) && !any(carries, value.args[3:end])
            push!(forwards, Forward(constant(code, value.args[3]), nothing))
        elseif callee !== Base.isempty
            push!(forwards, Forward(nothing, nothing))
        end
    end
    return KeywordFlow(forwards, isempty(forwards))
end

"`f(x...; kwarg...)` is lowered to `_apply_iterate(iterate, kwcall, (kwarg, f), x)`."
function is_splatted_call(code::Vector{Any}, index::Int)
    return any(code) do statement
        call = Meta.isexpr(statement, :(=)) ? statement.args[2] : statement
        Meta.isexpr(call, :call) && length(call.args) > 3 && call.args[4] === Core.SSAValue(index) &&
            constant(code, call.args[3]) === Core.kwcall
    end
end

"The value of an operand that names a constant, or `nothing`."
function constant(code::Vector{Any}, @nospecialize(operand))
    operand isa Core.SSAValue && return constant(code, code[operand.id])
    operand isa QuoteNode && return operand.value
    if Meta.isexpr(operand, :call, 3) && constant(code, operand.args[1]) === Base.getproperty
        owner, name = constant(code, operand.args[2]), constant(code, operand.args[3])
        owner isa Module && name isa Symbol && (operand = GlobalRef(owner, name))
    end
    operand isa GlobalRef || return operand isa Function ? operand : nothing
    owner, name = operand.mod, operand.name
    return isdefined(owner, name) && isconst(owner, name) ? getglobal(owner, name) : nothing
end

"The methods of a function or a type, or `nothing` where they are not all known."
function known_methods(script::Script, @nospecialize(callee))
    is_type = callee isa Type && Base.unwrap_unionall(callee) isa DataType
    is_named = is_type || (callee isa Function && Base.issingletontype(typeof(callee)))
    is_named && !(callee isa Union{Core.Builtin,Core.IntrinsicFunction}) || return nothing
    return may_gain_methods(script, callee) ? nothing : collect(Method, methods(callee))
end
