"""
Native code for JutulDarcy, saved by running tiny models of each kind while this package precompiles.

`jutulgpt setup` lays the models out as `FOLDER/NAME/model.jl` and names the folder in `JUTULGPT_WORKLOAD`. They are
not sources of the package, so a change to them never throws away a build that is still mostly useful.
"""
module JutulGPTWorkload

# A build without the models would be empty, and Julia would prefer it to an older one that is whole.
haskey(ENV, "JUTULGPT_WORKLOAD") || error("Only `jutulgpt setup` can build this package.")

# Loading PythonCall invalidates much of JutulDarcy's own compiled code. A worker loads it first, so this build does too.
const HAS_PYTHON = try
    import PythonCall
    true
catch error
    # A Python without a shared library cannot be started from Julia, but the methods are defined all the same.
    error isa InitError || rethrow()
    false
end

using Jutul, JutulDarcy
using PrecompileTools: @compile_workload

"Identifies the models that this build ran."
const DIGEST = ENV["JUTULGPT_WORKLOAD_DIGEST"]
"The models that did not run. Another JutulDarcy may reject one, and CO2 and water tables need a download."
const SKIPPED = String[]

function run_model(folder)
    name = basename(folder)
    script = joinpath(folder, "model.jl")
    # Top-level code reaches the simulator through the same dynamic calls as a user's script does.
    scope = Core.eval(@__MODULE__, :(module $(Symbol(name)) end))
    try
        redirect_stdio(() -> include_string(scope, read(script, String), script); stdout = devnull, stderr = devnull)
    catch error
        push!(SKIPPED, name)
        println(stderr, "skipped ", name, ": ", first(split(sprint(showerror, error), '\n')))
    end
    invokelatest(forget_values, scope)
end

"Whatever a global still holds would be saved in the image."
function forget_values(scope)
    for name in names(scope; all = true)
        isdefined(scope, name) && !isconst(scope, name) && setglobal!(scope, name, nothing)
    end
end

"The first calls from Python compile PythonCall's conversions."
function cross_from_python()
    scope = PythonCall.pyjl(Core.eval(@__MODULE__, :(module Bridge end)))
    echo = scope.seval("(values...) -> last(values)")
    foreach(value -> echo(scope, value), ("text", 1, 1.0, true, nothing, PythonCall.pybytes(b"text"), scope.Base))
end

@compile_workload begin
    HAS_PYTHON && cross_from_python()
    foreach(run_model, readdir(ENV["JUTULGPT_WORKLOAD"]; join = true))
end

end
