# One script must not affect the next. What can be put back is put back; the rest is reported to the host.

"Scripts that draw random numbers without a seed get this one, so that a replay draws the same."
const SEED = 20_240_101

"Call `body()` as if Julia had been started on `script` in its folder, then put the process's settings back."
function as_program(@nospecialize(body), script::String)
    environment, folder, project = Dict(ENV), pwd(), Base.ACTIVE_PROJECT[]
    lists = [(list, copy(list)) for list in (ARGS, LOAD_PATH, DEPOT_PATH)]
    logger, level = Logging.global_logger(), Base.CoreLogging._min_enabled_level[]
    program, threads, bits, streams = PROGRAM_FILE, BLAS.get_num_threads(), precision(BigFloat), (stdout, stderr)
    try
        empty!(ARGS)
        setglobal!(Base, :PROGRAM_FILE, script)
        cd(dirname(script))
        Random.seed!(SEED)
        return body()
    finally
        foreach(name -> haskey(environment, name) || delete!(ENV, name), collect(keys(ENV)))
        merge!(ENV, environment)
        cd(folder)
        Base.ACTIVE_PROJECT[] = project
        foreach(((list, before),) -> copy!(list, before), lists)
        Logging.global_logger(logger)
        Base.CoreLogging._min_enabled_level[] = level
        setglobal!(Base, :PROGRAM_FILE, program)
        BLAS.get_num_threads() == threads || BLAS.set_num_threads(threads)
        setprecision(BigFloat, bits)
        stdout === streams[1] || redirect_stdout(streams[1])
        stderr === streams[2] || redirect_stderr(streams[2])
        flush(stdout)
        flush(stderr)
    end
end

"The state that cannot be put back, before a script runs."
struct Baseline
    world::UInt
    packages::Set{Module}
    globals::Dict{String,UInt}
end

Baseline() = Baseline(Base.get_world_counter(), Set(Base.loaded_modules_array()), simulator_globals())

is_simulator(package::Module) = Base.invokelatest(is_watched, Val(nameof(package)), :simulate)::Bool

function simulator_globals()
    found = Dict{String,UInt}()
    for package in filter(is_simulator, Base.loaded_modules_array())
        each_global(package) do owner, name, @nospecialize(value)
            value isa Union{Function,Type} || (found["$owner.$name"] = fingerprint(value))
        end
    end
    return found
end

function fingerprint(@nospecialize(value))
    value isa Base.RefValue && isassigned(value) && return objectid(value[])
    value isa Union{Array,AbstractDict,AbstractSet} || return objectid(value)
    result = objectid(value)
    for item in value
        result = hash(objectid(item), result)
    end
    return result
end

function changed_globals(before::Baseline)
    now = Base.invokelatest(simulator_globals)
    return sort!([name for (name, value) in now if get(before.globals, name, nothing) !== value])
end

"Packages that the script loaded. Any of them may add methods that the simulator then calls."
function new_packages(before::Baseline)
    function is_inert(package)
        path = pathof(package)
        path === nothing && return true
        is_extension = "ext" in last(splitpath(path), 3)
        return startswith(path, Sys.STDLIB) || (is_extension && !startswith(String(nameof(package)), "Jutul"))
    end
    return String[String(nameof(m)) for m in Base.loaded_modules_array() if !(m in before.packages) && !is_inert(m)]
end

"Packages that the script loaded and that are built on the simulator, so they can solve without being seen."
function solving_packages(before::Baseline)
    simulators = Symbol[nameof(package) for package in before.packages if is_simulator(package)]
    function is_built_on_one(package::Module)
        (package in before.packages || pathof(package) === nothing || "ext" in last(splitpath(pathof(package)), 3)) && return false
        return any(name -> Base.identify_package(Base.PkgId(package), String(name)) !== nothing, simulators)
    end
    return String[String(nameof(m)) for m in Base.loaded_modules_array() if is_built_on_one(m) && !startswith(pathof(m), Sys.STDLIB)]
end

"Methods that the script gave to functions and types that are not its own, and so can be called after it ends."
function foreign_methods(before::Baseline, script::Module)
    # Before Julia 1.12 there is no single table to search, so any definition counts.
    isdefined(Core, :methodtable) || return Any[record("name" => "", "file" => "", "line" => 0)]
    found = Any[]
    Base.visit(Core.methodtable) do method::Method
        method.primary_world > before.world || return
        is_inside(method.module, script) || Base.moduleroot(method.module) in before.packages || return
        (mentions(method.sig, script, before) || startswith(String(method.name), '#')) && return
        push!(found, record("name" => String(method.name), "file" => String(method.file), "line" => Int(method.line)))
    end
    return found
end

"Whether a signature needs a type that did not exist before the script."
function mentions(@nospecialize(T), script::Module, before::Baseline)
    T isa TypeVar && return mentions(T.ub, script, before)
    T isa UnionAll && return mentions(T.body, script, before)
    T isa Union && return mentions(T.a, script, before) && mentions(T.b, script, before)
    T isa DataType || return false
    owner = parentmodule(T)
    (is_inside(owner, script) || !(Base.moduleroot(owner) in before.packages)) && return true
    return any(parameter -> mentions(parameter, script, before), T.parameters)
end

is_inside(inner::Module, outer::Module) =
    inner === outer || (parentmodule(inner) !== inner && is_inside(parentmodule(inner), outer))

"The values of a module's globals, and of those of the modules inside it."
function each_global(@nospecialize(visit), owner::Module)
    for name in names(owner, all = true)
        (startswith(String(name), '#') || !isdefined(owner, name) || Base.isdeprecated(owner, name)) && continue
        value = getglobal(owner, name)
        if value isa Module
            value !== owner && parentmodule(value) === owner && each_global(visit, value)
        else
            visit(owner, name, value)
        end
    end
end

"A module is never freed, so its arrays are let go one by one."
function release(script::Module)
    each_global(script) do owner, name, @nospecialize(_value)
        isconst(owner, name) || Core.get_binding_type(owner, name) !== Any || setglobal!(owner, name, nothing)
    end
end
