"A place in the script where it calls a function or writes into a container."
mutable struct Site
    const file::String
    const line::Int
    const name::String
    "The line of each keyword that is spelt out."
    const keywords::Dict{Symbol,Int}
    "The names that appear in each positional argument."
    const names::Vector{Vector{String}}
    hits::Int
    "The array that was last written here and a bit for each of its rows, which keep hot loops fast."
    array::Any
    rows::UInt64
end

Site(file, line, name = "") = Site(file, line, name, Dict{Symbol,Int}(), Vector{String}[], 0, nothing, 0)

struct Write
    target::WeakRef
    site::Site
    "How many calls had been traced before it."
    after::Int
end

"A change that the host asks for in the case that it was just shown."
struct Edit
    operation::String
    path::Vector{String}
    values::Vector{Float64}
end

"""
Something that the script asked for and went without. The kinds are "plotting" and "package" for an absent package,
"drawing" for a plotting function of the simulator, "installation" for a call of Pkg, and "activation" for a project
whose simulator could not take the place of the loaded one.
"""
struct Omission
    kind::String
    name::String
    file::String
    line::Int
end

"A top-level statement of the script, or of a file that it includes, as it was written."
mutable struct Statement
    const code::Any
    is_done::Bool
end

Base.@kwdef mutable struct Session
    const host::Any
    const thread::Int = Threads.threadid()
    const sites::Vector{Site} = Site[]
    "Traced calls that the host has not yet been told of."
    const calls::Vector{Any} = Any[]
    call_count::Int = 0
    "An id is an address, so whatever the trace names is kept alive."
    const kept::Vector{Any} = Any[]
    const writes::Dict{Tuple{UInt,String},Write} = Dict{Tuple{UInt,String},Write}()
    const edits::Vector{Edit} = Edit[]
    "The files being evaluated, outermost first."
    const including::Vector{String} = String[]
    const sources::Vector{String} = String[]
    const files_read::Set{String} = Set{String}()
    const statements::Vector{Statement} = Statement[]
    const omissions::Vector{Omission} = Omission[]
    "Where the script names a solver in code that cannot be traced."
    const untraced::Vector{Site} = Site[]
    "The simulator extension's own notes."
    const notes::Dict{Symbol,Any} = Dict{Symbol,Any}()
    const solving::ReentrantLock = ReentrantLock()
    statement::LineNumberNode = LineNumberNode(0)
    may_define_methods::Bool = false
    stopped::Bool = false
    exit_code::Union{Nothing,Int} = nothing
end

const SESSION = Ref{Union{Nothing,Session}}(nothing)

session() = SESSION[]::Session

"Ends the script. It is thrown again at the next traced call or statement, so a `catch` cannot swallow it."
struct Stop <: Exception end

function stop(active::Session = session())
    active.stopped = true
    throw(Stop())
end
