# Wraps the script's calls and writes so that tracing.jl sees them. The script computes what it would without us.

const LEFT_ALONE = (:quote, :inert, :macro, :struct, :abstract, :primitive, :export, :public, :meta)
const NOT_FUNCTIONS = ("ccall", "cglobal", "llvmcall", "new")
const TAKES_A_FUNCTION = ("map", "foreach", "broadcast", "asyncmap", "mapreduce", "invokelatest", "splat", "Fix1", "Fix2")
const FILLS_ITS_ARGUMENT = ("fill!", "copyto!", "copy!", "clamp!", "rmul!", "setindex!")
const READS_A_FILE = r"open|read|load|eachline|deserialize|mmap|parse_|parsefile|_file|File|mesh_from|from_mrst"
"Macros that run their arguments as ordinary code."
const TRANSPARENT_MACROS = (
    "@time", "@timed", "@timev", "@elapsed", "@allocated", "@showtime", "@inbounds", "@views", "@inline", "@noinline",
    "@sync", "@async", "@static", "@testset", "@doc", "@animate", "@gif",
)
"Macros that read their arguments as syntax and would not recognise ours."
const OPAQUE_MACROS = r"^@(jutul_secondary|kwdef|generated|ccall|cfunction|which|edit|less|code_|turbo|batch|simd|deprecate)"

const THIS_MODULE = Expr(:macrocall, GlobalRef(Base, Symbol("@__MODULE__")), nothing)

mutable struct Rewriter
    const session::Session
    const file::String
    line::Int
    "Whether the code is inside a `try`, where the script sees to an absent package itself."
    is_guarded::Bool
end

Rewriter(session::Session, file::String, line::Int) = Rewriter(session, file, line, false)

function new_site!(rewriter::Rewriter, line::Int = rewriter.line, name::String = "")
    return last(push!(rewriter.session.sites, Site(rewriter.file, line, name)))
end

function rewrite(rewriter::Rewriter, @nospecialize(node), @nospecialize(twin))
    node isa LineNumberNode && (rewriter.line = node.line)
    node isa Expr || return node
    head = node.head
    if head in LEFT_ALONE
        rewriter.session.may_define_methods |= head in (:quote, :macro, :struct)
        names_a_solver = head in (:macro, :struct) && any(startswith("simulate"), names_in!(String[], node))
        names_a_solver && push!(rewriter.session.untraced, Site(rewriter.file, rewriter.line))
        return node
    end
    head in (:using, :import) && return rewrite_import(rewriter, node)
    head == :try && return rewrite_try(rewriter, node, twin)
    head == :macrocall && return rewrite_macro(rewriter, node, twin)
    head == :call && return rewrite_call(rewriter, node, twin)
    if head in (:function, :->) || (head == :(=) && is_signature(node.args[1]))
        rewriter.session.may_define_methods |= head != :->
        return rewrite_parts((r, n, t, i) -> (i == 1 ? rewrite_defaults : rewrite)(r, n, t), rewriter, node, twin)
    end
    line = rewriter.line
    result = rewrite_parts(rewriter, node, twin)
    if head == :. && Meta.isexpr(node.args[end], :tuple)
        site = call_site!(rewriter, node.args[1], twin_part(twin, node, 1), node.args[2], twin_part(twin, node, 2), 1)
        result.args[1] = watched(result.args[1], site)
    elseif is_assignment(head)
        result.args[1] = noting_write(rewriter, result.args[1], line, startswith(String(head), '.'))
    elseif head == :do && Meta.isexpr(result.args[1], :call) && sets_up_a_case(node.args[2])
        # Skipped plotting would drop the block.
        result.args[1].args[1] = Expr(:call, computed, result.args[1].args[1])
    end
    return result
end

function rewrite_try(rewriter::Rewriter, node::Expr, @nospecialize(twin))
    was_guarded = rewriter.is_guarded
    result = rewrite_parts(rewriter, node, twin) do r, part, part_twin, i
        r.is_guarded = was_guarded || i == 1
        rewrite(r, part, part_twin)
    end
    Meta.isexpr(result.args[3], :block) && pushfirst!(result.args[3].args, Expr(:call, rethrow_for_lack))
    return result
end

sets_up_a_case(@nospecialize(node)) =
    any(startswith(r"simulate|setup_|reservoir_domain|replace_variables"), names_in!(String[], node))

rewrite_parts(rewriter::Rewriter, node::Expr, @nospecialize(twin)) =
    rewrite_parts((r, n, t, _) -> rewrite(r, n, t), rewriter, node, twin)

function rewrite_parts(@nospecialize(change), rewriter::Rewriter, node::Expr, @nospecialize(twin))
    result = Expr(node.head)
    for i in eachindex(node.args)
        push!(result.args, change(rewriter, node.args[i], twin_part(twin, node, i), i))
    end
    return result
end

function is_signature(@nospecialize(node))
    return Meta.isexpr(node, :call) || (Meta.isexpr(node, (:where, :(::))) && is_signature(node.args[1]))
end

is_assignment(head::Symbol) = endswith(String(head), '=')

"Of a signature, only the default values are code."
function rewrite_defaults(rewriter::Rewriter, @nospecialize(node), @nospecialize(twin))
    node isa Expr || return node
    has_default = node.head in (:kw, :(=))
    return rewrite_parts(rewriter, node, twin) do r, part, part_twin, i
        (has_default && i == 2 ? rewrite : rewrite_defaults)(r, part, part_twin)
    end
end

function rewrite_call(rewriter::Rewriter, node::Expr, @nospecialize(twin))
    is_for_pyplot(node) && return Expr(:call, Expr(:call, skipped_without_pyplot, node.args[1]), node.args[2:end]...)
    name = last_name(node.args[1])
    if Base.isoperator(Symbol(name))
        result = rewrite_parts(rewriter, node, twin)
        functions = name in ("|>", ".|>") ? (3:length(node.args)) : name == "∘" ? (2:length(node.args)) : (1:0)
        foreach(i -> watch_argument!(rewriter, result, i, marked_line(twin_part(twin, node, i), rewriter.line)), functions)
        # Anything can be compared, so skipped plotting would choose a branch without an error.
        name in ("==", "!=", "≠") && length(node.args) == 3 && foreach(2:3) do i
            Meta.isexpr(result.args[i], (:..., :parameters)) || (result.args[i] = Expr(:call, computed, result.args[i]))
        end
        return result
    end
    site = call_site!(rewriter, node.args[1], twin_part(twin, node, 1), node, twin, 2)
    result = rewrite_parts(rewriter, node, twin)
    (name in NOT_FUNCTIONS || Meta.isexpr(node.args[1], :curly)) && return result
    rewriter.session.may_define_methods |= name in ("eval", "include_string", "evalfile", "delete_method")
    positional = [i for i in 2:length(node.args) if !Meta.isexpr(node.args[i], (:kw, :parameters, :...))]
    if !isempty(positional)
        first = positional[1]
        name in TAKES_A_FUNCTION && watch_argument!(rewriter, result, first, site.line)
        if name in FILLS_ITS_ARGUMENT
            result.args[first] = Expr(:call, written, result.args[first], new_site!(rewriter, site.line), nothing)
        elseif occursin(READS_A_FILE, name)
            foreach(i -> result.args[i] = Expr(:call, opened, result.args[i]), Iterators.take(positional, 2))
        end
    end
    result.args[1] = watched(result.args[1], site)
    return result
end

function watched(@nospecialize(callee), site::Site)
    return callee === :include ? Expr(:call, Includer, THIS_MODULE) : Expr(:call, watch, callee, site)
end

function watch_argument!(rewriter::Rewriter, call::Expr, i::Int, line::Int)
    name = last_name(call.args[i])
    isempty(name) || (call.args[i] = watched(call.args[i], new_site!(rewriter, line, name)))
    return
end

function call_site!(rewriter, @nospecialize(callee), @nospecialize(callee_twin), list::Expr, @nospecialize(twin), from)
    site = new_site!(rewriter, marked_line(callee_twin, rewriter.line), last_name(callee))
    note_arguments!(site, list, twin, from)
    return site
end

function note_arguments!(site::Site, list::Expr, @nospecialize(twin), from::Int)
    for i in from:length(list.args)
        argument, argument_twin = list.args[i], twin_part(twin, list, i)
        if Meta.isexpr(argument, :parameters)
            note_arguments!(site, argument, argument_twin, 1)
        elseif Meta.isexpr(argument, :kw) && argument.args[1] isa Symbol
            site.keywords[argument.args[1]] = marked_line(twin_part(argument_twin, argument, 1), site.line)
        elseif list.head == :parameters
            argument isa Symbol && (site.keywords[argument] = site.line)
        else
            push!(site.names, names_in!(String[], argument))
        end
    end
end

function names_in!(names::Vector{String}, @nospecialize(node))
    node isa Union{Symbol,QuoteNode} && push!(names, last_name(node))
    node isa Expr && foreach(part -> names_in!(names, part), node.args)
    return names
end

function noting_write(rewriter::Rewriter, @nospecialize(target), line::Int, broadcast::Bool)
    if Meta.isexpr(target, :ref)
        index = get(target.args, 2, nothing)
        # The index is evaluated twice, so only one without effects is passed.
        key = index isa Union{Int,QuoteNode,Symbol} && !(index in (:end, :begin)) ? index : nothing
        return Expr(:ref, Expr(:call, written, target.args[1], new_site!(rewriter, line), key), target.args[2:end]...)
    end
    return broadcast && target isa Symbol ? Expr(:call, written, target, new_site!(rewriter, line), nothing) : target
end

function rewrite_macro(rewriter::Rewriter, node::Expr, @nospecialize(twin))
    name, body, body_twin = last_name(node.args[1]), node.args[end], twin_part(twin, node, length(node.args))
    # The host can only be called from its own thread, and one order of events keeps a run repeatable.
    name == "@threads" && return rewrite(rewriter, body, body_twin)
    if name == "@spawn"
        async = GlobalRef(Base, Symbol("@async"))
        return Expr(:macrocall, async, node.args[2], rewrite(rewriter, body, body_twin))
    end
    name == "@__dot__" && return rewrite(rewriter, Base.Broadcast.__dot__(body), nothing)
    if name == "@pkg_str" && !startswith(body, "activate")
        return Expr(:call, note_omission!, rewriter.session, "installation", "pkg\"$body\"", new_site!(rewriter))
    end
    name == "@doc" && is_signature(body) && return node
    name in TRANSPARENT_MACROS && return rewrite_parts(rewriter, node, twin)
    rewriter.session.may_define_methods |= !(name in ("@__DIR__", "@__FILE__", "@info", "@warn", "@show", "@assert"))
    imports = name == "@eval" && Meta.isexpr(body, (:using, :import))
    is_telling_code = imports || sets_up_a_case(node) || any(word -> draws(Symbol(word)), names_in!(String[], node))
    return is_telling_code && !occursin(OPAQUE_MACROS, name) ? rewrite_parts(rewriter, node, twin) : node
end
