# Loading a package could change every later run in this process: HYPRE, for one, replaces the default preconditioner.
# So a package that is installed and not loaded is known from its source alone.

"What the source files in a folder export and define methods of."
struct Survey
    exports::Set{Symbol}
    defines::Set{Symbol}
    "False where exports are computed or passed on from another package."
    is_complete::Bool
end

"By folder, with the time at which its files last changed."
const SURVEYS = Dict{String,Tuple{Float64,Survey}}()

function julia_files(folder::String)
    isdir(folder) || return isfile(folder) ? [folder] : String[]
    files = String[joinpath(root, name) for (root, _, names) in walkdir(folder) for name in names]
    return filter(endswith(".jl"), files)
end

function survey(folder::String)
    files = julia_files(folder)
    changed = maximum(mtime, files; init = 0.0)
    haskey(SURVEYS, folder) && SURVEYS[folder][1] == changed && return SURVEYS[folder][2]
    exports, defines, is_complete = Set{Symbol}(), Set{Symbol}(), Ref(true)
    for file in files
        code = Meta.parseall(read(file, String))
        is_inner = is_submodule(code, folder)
        each_node(code) do node
            if Meta.isexpr(node, :export) && !is_inner
                foreach(name -> name isa Symbol ? push!(exports, name) : (is_complete[] = false), node.args)
            elseif node === QuoteNode(:export) || node === Symbol("@reexport") || Meta.isexpr(node, :error)
                is_complete[] = false
            elseif Meta.isexpr(node, (:function, :(=))) && is_signature(node.args[1])
                name = last_name(bare_call(node.args[1]).args[1])
                isnothing(name) || push!(defines, name)
            end
        end
    end
    SURVEYS[folder] = (changed, Survey(exports, defines, is_complete[]))
    return SURVEYS[folder][2]
end

"Whether a file is one inner module, whose exports `using` the package does not bring in."
function is_submodule(code::Expr, folder::String)
    statements = filter(statement -> !(statement isa LineNumberNode), code.args)
    length(statements) == 1 && Meta.isexpr(statements[1], :module) && isdir(folder) || return false
    return !occursin(String(statements[1].args[2]::Symbol), dirname(folder))
end

"The package as a module if it is loaded, as a `Survey` if it is only installed, and otherwise `nothing`."
function package(name::Symbol)
    name === :Base && return Base
    name === :Core && return Core
    identity = Base.identify_package(String(name))
    isnothing(identity) && return loaded_package(name)
    Base.root_module_exists(identity) && return Base.root_module(identity)
    entry = Base.locate_package(identity)
    isnothing(entry) && return loaded_package(name)
    return survey(basename(dirname(entry)) == "src" ? dirname(entry) : entry)
end

is_relative(imported::Import) = imported.path[1] in (:., :Main)

"The value that an import names, as `Some`, if it is in a loaded package."
function imported_value(imported::Import)
    value = is_relative(imported) ? nothing : package(imported.path[1])
    value isa Module || return nothing
    for name in imported.path[2:end]
        value isa Module && isdefined(value, name) || return nothing
        value = getglobal(value, name)
    end
    return Some{Any}(value)
end

function check_imports(script::Script)
    for (imported, scope, opens) in script.imports
        path = imported.path
        if is_relative(imported)
            script.has_unknown_exports |= opens && !(path[end] in script.own_modules)
            continue
        end
        source, value = package(path[1]), imported_value(imported)
        source isa Module || push!(script.unloaded, String(path[1]))
        isnothing(source) && absent_package!(script, imported)
        source isa Survey && union!(script.extended, source.defines)
        source isa Module && isnothing(value) && absent_member!(script, source, imported, opens)
        if !opens
            continue
        elseif !isnothing(value)
            push!(scope.opened, something(value))
        elseif source isa Survey && source.is_complete && length(path) == 1
            push!(scope.opened, source)
        else
            script.has_unknown_exports = true
        end
    end
end

function absent_package!(script::Script, imported::Import)
    name = imported.path[1]
    if is_dispensable(name) && !(name in script.own_modules)
        # A run reports this in the same words, so that the user reads it once.
        outcome = haskey(PLOTTING_PACKAGES, name) ? "the plotting is skipped" : "the script runs only until it needs it"
        cause = "the package $name is not installed, so $outcome."
        fix = "To have it, add it to the script's project: `import Pkg; Pkg.add(\"$name\")`."
        return fault!(script, imported.place, "missing_package", String(name), cause, fix; sure = false)
    end
    cause = "the package $name is not installed."
    fix = "Remove it and the code that needs it, or add it to the script's project: `import Pkg; Pkg.add(\"$name\")`."
    similar = nearest(name, Symbol[nameof(loaded) for loaded in Base.loaded_modules_array()], 2)
    if name in script.own_modules
        fix = "The script defines this module itself, so write `.$name`."
    elseif !isnothing(similar) && length(String(name)) > 4 && is_importable(similar)
        fix = "Did you mean `$similar`? $fix"
    end
    may_be_added = any(in(script.mentioned), (:Pkg, :activate, :LOAD_PATH))
    fault!(script, imported.place, "missing_package", String(name), cause, fix; sure = !may_be_added)
end

"Julia itself only warns about a listed name that is not there, and fails when it is used."
function absent_member!(script::Script, owner::Module, imported::Import, opens::Bool)
    for name in imported.path[2:end]
        if !isdefined(owner, name)
            used = get(script.times_bound, name, 0) == 1 && name in script.mentioned
            return undefined_member!(script, owner, name, imported.place, opens || used)
        end
        member = getglobal(owner, name)
        member isa Module || return
        owner = member
    end
end

is_importable(name::Symbol) = !isnothing(Base.identify_package(String(name)))

"Whether code that is not loaded may give the function more methods: the script's, a package's or an extension's."
function may_gain_methods(script::Script, @nospecialize(callee))
    name = nameof(callee)::Symbol
    name in script.extended && return true
    isempty(script.unloaded) && return false
    owner = Base.moduleroot(parentmodule(callee))::Module
    is_standard(owner) && return true
    surveys = get!(() -> map(survey, possible_extensions(script, owner)), script.extensions, owner)
    return any(found -> name in found.defines, surveys)
end

"The sources of the package's extensions whose triggers are installed, or named by the script as GLMakie names Makie."
function possible_extensions(script::Script, owner::Module)
    folder = something(pkgdir(owner), "")
    isfile(joinpath(folder, "Project.toml")) || return String[]
    project = Base.parsed_toml(joinpath(folder, "Project.toml"))
    identities = merge(get(project, "deps", Dict{String,Any}()), get(project, "weakdeps", Dict{String,Any}()))
    function may_load(trigger::String)
        any(endswith(trigger), script.unloaded) && return true
        return !isnothing(Base.locate_package(Base.PkgId(Base.UUID(identities[trigger]::String), trigger)))
    end
    sources = String[]
    for (name, triggers) in get(project, "extensions", Dict{String,Any}())::Dict{String,Any}
        source = joinpath(folder, "ext", name)
        all(may_load, String[triggers;]) && push!(sources, isdir(source) ? source : source * ".jl")
    end
    return sources
end

function is_standard(owner::Module)
    root = Base.moduleroot(owner)
    return root === Base || root === Core || isdir(joinpath(Sys.STDLIB, String(nameof(root))))
end
