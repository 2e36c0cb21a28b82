# Lists what the loaded simulator packages define. `reflection.py` evaluates this in a module of its own.
Base.Experimental.@compiler_options compile = min optimize = 0 infer = false

using Base.JuliaSyntax: SyntaxNode, children, kind, parseall, sourcetext, source_location

const PACKAGES = (:JutulDarcy, :Jutul, :GeoEnergyIO, :MultiComponentFlash)
const DEFINITIONS = Dict{String,Vector{Any}}()

"The functions and types that a file defines, outermost first: first line, last line, header."
function definitions(file)
    get!(DEFINITIONS, file) do
        found = []
        isfile(file) && add_definitions!(found, parseall(SyntaxNode, read(file, String); ignore_errors = true))
        found
    end
end

function add_definitions!(found, node)
    parts = something(children(node), ())
    sort = string(kind(node))
    is_short = sort == "=" && string(kind(parts[1])) in ("call", "where")
    if is_short || sort in ("function", "struct", "abstract", "macro")
        first_line = source_location(node)[1]
        header = replace(sourcetext(parts[1]), r"#[^\n]*" => "")
        header = replace(replace(header, r"\s+" => " "), "( " => "(", " )" => ")")
        push!(found, (first_line, first_line + count('\n', sourcetext(node)), sort, String(header)))
        sort == "struct" || return
    end
    foreach(part -> add_definitions!(found, part), parts)
end

"A method as its source spells it, with the real defaults; a generated one, from the method table."
function describe(method::Method)
    file = String(method.file)
    index = findlast(found -> found[1] <= method.line <= found[2], definitions(file))
    first_line, last_line, sort, header = isnothing(index) ? (method.line, method.line, "", "") : definitions(file)[index]
    if !(sort in ("function", "=", "macro"))
        keywords = Base.kwarg_decl(method)
        arguments = join(Base.method_argnames(method)[2:end], ", ")
        header = "$(method.name)($arguments$(isempty(keywords) ? "" : "; ")$(join(keywords, ", ")))"
    end
    return Dict("signature" => header, "file" => file, "line" => Int(first_line), "last_line" => Int(last_line))
end

function describe(docstring::Base.Docs.DocStr)
    # Interpolated field tables are filled in only when the text is parsed.
    is_plain = all(part -> part isa AbstractString, docstring.text) && !isempty(docstring.text)
    fields = ["- `$name`: $text\n" for (name, text) in get(docstring.data, :fields, ())]
    text = isempty(docstring.text) ? string(docstring.object) : join(part for part in docstring.text if part isa AbstractString)
    text *= is_plain ? "" : join(fields)
    return Dict("text" => text, "file" => String(docstring.data[:path]), "line" => docstring.data[:linenumber])
end

function modules_of(owner)
    members = Any[getglobal(owner, name) for name in names(owner; all = true) if is_readable(owner, name)]
    inner = filter((@nospecialize(member),) -> member isa Module && member !== owner && parentmodule(member) === owner, members)
    return [owner; map(modules_of, inner)...]
end

is_readable(owner, name) = isdefined(owner, name) && !Base.isdeprecated(owner, name) && !occursin('#', String(name))

# A closure over a value would be compiled anew for each of the thousands of functions and types.
function describe(owner::Module, name::Symbol, packages, owners)
    value, binding = getglobal(owner, name), Base.Docs.Binding(owner, name)
    exporters = [other for other in packages if Base.isexported(other, name) && Base.Docs.Binding(other, name) == binding]
    documented = [Base.Docs.meta(other)[binding] for other in owners if haskey(Base.Docs.meta(other), binding)]
    found = value isa Union{Function,DataType,UnionAll} ? own_methods(value, owners) : Method[]
    return Dict{String,Any}(
        "name" => String(name),
        "module" => string(isempty(exporters) ? owner : exporters[1]),
        "exported" => !isempty(exporters),
        "docstrings" => Any[describe(all.docs[key]) for all in documented for key in all.order],
        "methods" => Any[describe(method) for method in found],
    )
end

function own_methods(@nospecialize(value), owners)
    found = filter(method -> method.module in owners, collect(Method, methods(value)))
    return sort(found; by = method -> (method.file, method.line))
end

function catalogue()
    packages = [loaded for name in PACKAGES for loaded in Base.loaded_modules_array() if nameof(loaded) == name]
    owners = reduce(vcat, map(modules_of, packages))
    symbols = []
    for owner in owners, name in names(owner; all = true)
        is_own = is_readable(owner, name) && !(name in (:eval, :include)) && Base.binding_module(owner, name) === owner
        is_own && !(getglobal(owner, name) isa Module) && push!(symbols, describe(owner, name, packages, owners))
    end
    about(package) = Dict("name" => string(package), "version" => string(pkgversion(package)), "folder" => pkgdir(package))
    return Dict("packages" => map(about, packages), "symbols" => symbols)
end
