# What the rewritten script calls at run time. No method of the simulator is redefined.

"Calls made in a loop are alike, so only this many are recorded for each site."
const MOST_HITS = 2000

"Whether a function or type of a package is traced. The simulator's extension adds a method for each of its packages."
is_watched(::Val, name::Symbol) = false

"Make a traced call. The simulator's extension adds a method for each function that solves."
perform(@nospecialize(f), arguments::Vector{Any}, @nospecialize(keywords)) = forward(f, arguments, keywords)

"Whether a call can tell the host anything."
is_telling(@nospecialize(f), arguments::Vector{Any}) = true

"Lets the extension add to the record of a call that has returned."
annotate!(call::Record, @nospecialize(f), @nospecialize(result)) = nothing

"The mutable object that holds the entries of `x`."
container(@nospecialize(x)) = x

function forward(@nospecialize(f), arguments::Vector{Any}, @nospecialize(keywords))
    nfields(keywords) == 0 && return Base.invokelatest(f, arguments...)
    return Base.invokelatest(Core.kwcall, keywords, f, arguments...)
end

"Make a call whose method may be the script's own, so that what that method calls is traced in turn."
forward_openly(@nospecialize(f), arguments::Vector{Any}, @nospecialize(keywords)) =
    task_local_storage(() -> forward(f, arguments, keywords), :jutulgpt_call, 0)

struct Traced <: Function
    callee::Any
    site::Site
end

(traced::Traced)(@nospecialize(arguments...); @nospecialize(keywords...)) =
    trace(traced.callee, traced.site, Any[arguments...], getfield(keywords, :data))

# Foldable, so that a call of any other function compiles to what it would be without us.
Base.@assume_effects :foldable function is_traced(@nospecialize(T::Type))
    T === typeof(exit) && return true
    if T <: Type
        made = Base.unwrap_unionall(T.parameters[1])
        (made isa DataType && !Base.issingletontype(made)) || return false
        owner, name = parentmodule(made), nameof(made)
    else
        (T <: Function && isdefined(T, :instance)) || return false
        owner, name = parentmodule(T), nameof(T.instance)
    end
    package = Base.moduleroot(owner)
    return Base.invokelatest(is_watched, Val(nameof(package)), name)::Bool || is_skippable(package, name)
end

@inline watch(f::F, site::Site) where {F} = is_traced(Core.Typeof(f)) ? Traced(f, site) : f

"The number of the traced call that this task is inside, or 0."
current_call() = get(task_local_storage(), :jutulgpt_call, 0)::Int

function trace(@nospecialize(f), site::Site, arguments::Vector{Any}, @nospecialize(keywords))
    active = SESSION[]
    if active !== nothing && f isa Function && is_skippable(Base.moduleroot(parentmodule(f)), nameof(f))
        return skip_or_forward(active, f, site, arguments, keywords)
    end
    # What the simulator calls back, in a solve or an optimiser, is not the script's set-up.
    if active === nothing || current_call() != 0 || Threads.threadid() != active.thread
        return forward(f, arguments, keywords)
    end
    active.stopped && stop(active)
    if f === exit
        active.exit_code = isempty(arguments) ? 0 : arguments[1]
        stop(active)
    end
    is_fed_by_plotting = any(is_skipped, arguments) || any(i -> is_skipped(getfield(keywords, i)), 1:nfields(keywords))
    is_fed_by_plotting && computed(SKIPPED)
    Base.invokelatest(is_telling, f, arguments)::Bool || return forward(f, arguments, keywords)
    site.hits += 1
    call = site.hits <= MOST_HITS ? record_call!(active, f, site, arguments, keywords) : nothing
    task_local_storage(:jutulgpt_call, max(active.call_count, 1))
    result = try
        Base.invokelatest(perform, f, arguments, keywords)
    finally
        task_local_storage(:jutulgpt_call, 0)
    end
    call === nothing || record_result!(active, call, f, arguments, keywords, result)
    return result
end

function record_call!(active::Session, @nospecialize(f), site::Site, arguments::Vector{Any}, @nospecialize(keywords))
    given, lines = record(), record()
    for i in 1:nfields(keywords)
        name = fieldname(typeof(keywords), i)
        add!(given, name, sketch(getfield(keywords, i)))
        add!(lines, name, get(site.keywords, name, site.line))
    end
    call = record(
        "number" => (active.call_count += 1), "name" => String(nameof(f)), "file" => site.file, "line" => site.line,
        "arguments" => Any[sketch(argument) for argument in arguments], "names" => site.names,
        "keywords" => given, "lines" => lines,
    )
    push!(active.calls, call)
    push!(active.kept, arguments, keywords)
    return call
end

function record_result!(active, call, @nospecialize(f), arguments, @nospecialize(keywords), @nospecialize(result))
    name = String(nameof(f))
    # The host heard of a solve before it began, and its states are too large to keep.
    startswith(name, "simulate") && return
    add!(call, "result", sketch(result))
    endswith(name, '!') && !isempty(arguments) && add!(call, "mutated", sketch(arguments[1]))
    dictionaries = record()
    for i in 1:nfields(keywords)
        value = getfield(keywords, i)
        value isa AbstractDict && add!(dictionaries, fieldname(typeof(keywords), i), sketch(value))
    end
    add!(call, "keywords_after", dictionaries)
    Base.invokelatest(annotate!, call, f, result)
    push!(active.kept, result)
    return
end

"Notes that the script is about to write into `target`, at the first index `key`, and returns `target`."
@inline written(target, site::Site, key) = target

function written(target, site::Site, key::Symbol)
    site.hits < MOST_HITS && mark!(Base.invokelatest(container, target), site, String(key))
    return target
end

@inline written(target::Array{Float64}, site::Site, key::Symbol) = target

@inline function written(target::Array{Float64}, site::Site, key)
    row = target isa Matrix && key isa Int && 0 < key < 64 ? key : 0
    (site.array === target && site.rows >> row & 1 == 1) || mark_row!(target, site, row)
    return target
end

@inline written(target::SubArray{Float64}, site::Site, key::Symbol) = target

@inline function written(target::SubArray{Float64}, site::Site, key)
    written(parent(target), site, first(parentindices(target)))
    return target
end

@noinline function mark_row!(@nospecialize(array), site::Site, row::Int)
    site.hits < MOST_HITS || return
    site.rows = (site.array === array ? site.rows : UInt64(0)) | UInt64(1) << row
    site.array = array
    mark!(array, site, row == 0 ? "" : string(row))
end

function mark!(@nospecialize(target), site::Site, key::String)
    active = SESSION[]
    (active === nothing || Threads.threadid() != active.thread || !ismutable(target)) && return
    site.hits += 1
    active.writes[(objectid(target), key)] = Write(WeakRef(target), site, active.call_count)
    return
end

"Notes a file that the script may be about to read, and returns its argument."
@inline opened(argument) = argument

function opened(path::AbstractString)
    active = SESSION[]
    if active !== nothing && Threads.threadid() == active.thread && ncodeunits(path) < 1024 && !('\0' in path)
        push!(active.files_read, abspath(path))
    end
    return path
end

"What the host has not yet heard of the script's calls, its writes so far, and the calls that it has yet to make."
function take_trace!(active::Session)
    filter!(entry -> entry.second.target.value !== nothing, active.writes)
    writes = Any[
        Any[id, key, write.site.file, write.site.line, write.after] for ((id, key), write) in active.writes
    ]
    pending = Any[
        Any[site.name, String.(keys(site.keywords))] for site in active.sites if site.hits == 0 && !isempty(site.name)
    ]
    trace = record("calls" => copy(active.calls), "writes" => writes, "pending" => pending)
    empty!(active.calls)
    return trace
end
