"Whether a fault in some code is an error, a warning, or not to be judged, as in the arguments of an unknown macro."
@enum Reach certain possible opaque

struct SourceFile
    path::String
    name::String
    lines::Vector{String}
end

"`line` is where the statement starts, and `owner` is the named function whose body holds it."
struct Place
    file::SourceFile
    line::Int
    reach::Reach
    owner::Union{Symbol,Nothing}
end

on_line(place::Place, line::Int) = Place(place.file, line, place.reach, place.owner)
at_most(place::Place, reach::Reach) = Place(place.file, place.line, max(place.reach, reach), place.owner)
owned_by(place::Place, owner::Symbol) = Place(place.file, place.line, place.reach, owner)

"A module's scope has no parent. A name is bound in the whole of its scope, wherever the binding stands."
Base.@kwdef mutable struct Scope
    parent::Union{Scope,Nothing} = nothing
    "For each name, an `Alias`, a `Definition`, an `Import` or `nothing` for each time that it is bound."
    bindings::Dict{Symbol,Vector{Any}} = Dict{Symbol,Vector{Any}}()
    "How many uses the walk had seen when the name was first bound."
    bound_after::Dict{Symbol,Int} = Dict{Symbol,Int}()
    "What `using` brought in: modules, and the `Survey` of each package that is not loaded."
    opened::Vector{Any} = Any[Base, Core]
end

inside(scope::Scope) = Scope(parent = scope)
module_scope(scope::Scope) = isnothing(scope.parent) ? scope : module_scope(scope.parent)

struct Alias
    target::Any
end

struct Import
    path::Vector{Symbol}
    place::Place
end

"What one method takes. `positional` holds its arguments' names."
struct Signature
    positional::Vector{String}
    fewest::Int
    most::Int
    keywords::Vector{Symbol}
end

"A method of the script's own. `rest` names its `kwarg...`."
struct Definition
    signature::Signature
    rest::Union{Symbol,Nothing}
    scope::Scope
end

"`name` is a symbol, or a dotted expression such as `Jutul.dim`."
struct Use
    name::Any
    scope::Scope
    place::Place
end

Base.@kwdef mutable struct Call
    callee::Any
    scope::Scope
    place::Place
    "The positional arguments, without those that are splatted."
    count::Int = 0
    splatted::Bool = false
    keywords::Vector{Symbol} = Symbol[]
    "What is splatted among the keywords."
    forwarded::Vector{Any} = Any[]
    "Whether the result is assigned to several names."
    unpacked::Bool = false
end

struct Finding
    check::String
    severity::String
    message::String
    fix::String
    file::String
    line::Int
end

Base.@kwdef mutable struct Script
    folder::String
    confined::Bool
    max_bytes::Int
    max_nesting::Int
    findings::Vector{Finding} = Finding[]
    uses::Vector{Use} = Use[]
    calls::Vector{Call} = Call[]
    "Each import, the scope that it is in, and whether it brings in the exported names."
    imports::Vector{Tuple{Import,Scope,Bool}} = Tuple{Import,Scope,Bool}[]
    "The files being walked, outermost first, and all that have been."
    including::Vector{String} = String[]
    included::Set{String} = Set{String}()
    "How often each name is bound, in any scope."
    times_bound::Dict{Symbol,Int} = Dict{Symbol,Int}()
    mentioned::Set{Symbol} = Set{Symbol}()
    "Functions that the script, or a package that is not loaded, gives methods to."
    extended::Set{Symbol} = Set{Symbol}()
    own_modules::Set{Symbol} = Set{Symbol}()
    own_exports::Set{Symbol} = Set{Symbol}()
    "Code that cannot be read may define anything: `eval`, a computed `include`, a macro."
    has_hidden_code::Bool = false
    has_unknown_exports::Bool = false
    "Packages that the script imports and this process has not loaded."
    unloaded::Vector{String} = String[]
    "For a loaded package, the `Survey` of each extension that those could trigger."
    extensions::IdDict{Module,Vector{Any}} = IdDict{Module,Vector{Any}}()
end

function bind!(script::Script, scope::Scope, name::Symbol, @nospecialize(binding = nothing))
    push!(get!(Vector{Any}, scope.bindings, name), binding)
    get!(scope.bound_after, name, length(script.uses))
    script.times_bound[name] = get(script.times_bound, name, 0) + 1
    return nothing
end

"The nearest scope that binds `name`."
function binder(scope::Scope, name::Symbol)
    haskey(scope.bindings, name) && return scope
    return isnothing(scope.parent) ? nothing : binder(scope.parent, name)
end

is_dotted(@nospecialize(code)) = Meta.isexpr(code, :., 2) && code.args[2] isa QuoteNode && code.args[2].value isa Symbol

"`c` for both `c` and `a.b.c`."
last_name(@nospecialize(code)) = code isa Symbol ? code : is_dotted(code) ? code.args[2].value::Symbol : nothing

"Calls `visit` on the code and on everything in it."
function each_node(@nospecialize(visit), @nospecialize(code))
    visit(code)
    code isa Expr && for part in code.args
        each_node(visit, part)
    end
    return nothing
end
