# Running a script's `using` and `import` where a package is not in the project, and telling what that cost it.

"The package that one item of an import comes from: `A` for `A`, `A.B`, `A as C` and `A: b`."
imported_package(item::Expr) = item.head === :. ? item.args[1] : imported_package(item.args[1])

"The name that an item such as `A.b` or `A.b as c` has in its package, and the one that it gets."
original_name(item::Expr) = item.head === :as ? original_name(item.args[1]) : last(item.args)::Symbol
local_name(item::Expr) = last(item.args)::Symbol

"An import that Julia itself would run is left as it is."
function rewrite_import(rewriter::Rewriter, node::Expr)
    packages = Any[item isa Expr ? imported_package(item) : nothing for item in node.args]
    is_plain = rewriter.is_guarded || !all(name -> name isa Symbol, packages) || all(is_installed, packages)
    is_plain && return node
    call = Expr(:call, run_import, THIS_MODULE, QuoteNode(node), new_site!(rewriter))
    return isdefined(Core, Symbol("@latestworld")) ? Expr(:block, call, Expr(:latestworld), nothing) : call
end

function run_import(target::Module, node::Expr, site::Site)
    for item in node.args
        name = imported_package(item)::Symbol
        if is_installed(name)
            Core.eval(target, Expr(node.head, item))
        elseif loaded_package(name) !== nothing
            import_loaded(target, node.head, copy(item), loaded_package(name))
        elseif is_dispensable(name)
            note_omission!(session(), haskey(PLOTTING_PACKAGES, name) ? "plotting" : "package", String(name), site)
            import_stand_ins(target, node.head, item)
        else
            Core.eval(target, Expr(node.head, item))
        end
    end
    return nothing
end

"Import from a module that Julia would not find by name, by way of a hidden module that holds it."
function import_loaded(target::Module, head::Symbol, item::Expr, package::Module)
    holder, path = gensym(:packages), item
    Core.eval(target, :(const $holder = $(Module(holder))))
    Core.eval(Core.eval(target, holder), :(const $(nameof(package)) = $package))
    while path.head !== :.
        path = path.args[1]
    end
    pushfirst!(path.args, :., holder)
    Core.eval(target, Expr(head, item))
end

function import_stand_ins(target::Module, head::Symbol, item::Expr)
    package = imported_package(item)::Symbol
    vocabulary, is_plotting = get(PLOTTING_PACKAGES, package, package), haskey(PLOTTING_PACKAGES, package)
    known = get(VOCABULARIES, vocabulary, Symbol[])
    for named in (item.head === :(:) ? item.args[2:end] : Any[item])
        name = original_name(named)
        is_plotting || name in known || continue
        define!(target, local_name(named), stand_in(vocabulary, name, target))
    end
    head === :using && item.head === :. || return
    stand_ins = Module(gensym(package), false, false)
    foreach(name -> define!(stand_ins, name, stand_in(vocabulary, name, target)), known)
    Core.eval(stand_ins, Expr(:export, known...))
    import_loaded(target, :using, Expr(:., nameof(stand_ins)), stand_ins)
end

define!(owner::Module, name::Symbol, @nospecialize(value)) = Core.eval(owner, Expr(:const, Expr(:(=), name, QuoteNode(value))))

function note_omission!(active::Session, kind::String, name::String, site::Site)
    is_new = !any(omission -> omission.kind == kind && omission.name == name, active.omissions)
    is_new && push!(active.omissions, Omission(kind, name, site.file, site.line))
    return nothing
end

"Whether the calls of a package's function are watched so that they can be skipped."
function is_skippable(package::Module, name::Symbol)
    nameof(package) === :Pkg && return installs(name)
    nameof(package) === :FileIO && return name === :save
    return draws(name) && is_simulator(package)
end

function skip_or_forward(active::Session, @nospecialize(f), site::Site, arguments::Vector{Any}, @nospecialize(keywords))
    name = nameof(f)
    if name === :save
        any(is_skipped, arguments) && return SKIPPED
    elseif installs(name)
        return note_omission!(active, "installation", "Pkg.$name", site)
    elseif loaded_package(:Makie) === nothing
        note_omission!(active, "drawing", String(name), site)
        return SKIPPED
    end
    return forward(f, arguments, keywords)
end

"What an exception may have come of: \"name\" for one that an absent package may define, \"value\" for skipped plotting."
function lack_behind(active::Session, @nospecialize(exception))
    kinds = String[omission.kind for omission in active.omissions]
    exception = innermost(exception)
    exception isa UndefVarError && return "plotting" in kinds || "package" in kinds ? "name" : nothing
    ("plotting" in kinds || "drawing" in kinds) && !(exception isa Stop) || return nothing
    text = sprint(showerror, exception; context = :limit => true)
    # Julia goes on to list other methods, among which ours may be.
    return occursin(r"SkippedPlot|Plotting is not available", first(split(text, "Closest candidates"))) ? "value" : nothing
end

"Starts each `catch`. With the package there, the script would not have taken its way out."
function rethrow_for_lack()
    active = SESSION[]
    (active === nothing || isempty(active.omissions)) && return
    Base.invokelatest(lack_behind, active, last(current_exceptions()).exception) === nothing || rethrow()
    return
end

const LEADS_TO_A_SOLVE = r"^(simul|optimize|solve_|include|@?eval)|sensitivities"

"Whether a statement that has not finished could start a simulation, directly or through the script's functions."
function may_yet_solve(active::Session)
    mentions = Dict{String,Vector{String}}()
    foreach(statement -> note_definitions!(mentions, statement.code), active.statements)
    reached = String[]
    foreach(statement -> statement.is_done || names_in!(reached, statement.code), active.statements)
    for name in reached  # It grows as it is walked.
        append!(reached, pop!(mentions, name, String[]))
    end
    return any(name -> occursin(LEADS_TO_A_SOLVE, name) && !(name in ("simulation", "simulator")), reached)
end

"Record the names that each function, macro and alias in the code mentions."
function note_definitions!(mentions::Dict{String,Vector{String}}, @nospecialize(node))
    node isa Expr || return
    if Meta.isexpr(node, (:function, :macro, :(=)), 2)
        target, body = node.args
        if is_signature(target) || Meta.isexpr(body, (:->, :function)) || !isempty(last_name(body))
            name = (node.head === :macro ? "@" : "") * defined_name(target)
            names_in!(get!(Vector{String}, mentions, name), body)
        end
    end
    foreach(part -> note_definitions!(mentions, part), node.args)
end

defined_name(@nospecialize(target)) = is_signature(target) ? defined_name(target.args[1]) : last_name(target)
