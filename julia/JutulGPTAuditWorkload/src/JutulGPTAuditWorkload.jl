"""
Native code for linting, tracing and auditing the models of `JutulGPTWorkload`.

It is a package of its own so that an edit to `JutulGPT` loses only this short build, and not the simulator's long one.
"""
module JutulGPTAuditWorkload

haskey(ENV, "JUTULGPT_WORKLOAD") || error("Only `jutulgpt setup` can build this package.")

import JutulGPTWorkload
import JutulDarcy, JutulGPT
using PrecompileTools: @compile_workload

const DIGEST = ENV["JUTULGPT_WORKLOAD_DIGEST"]
const SKIPPED = String[]

"Gives the script's text, and admits every case."
struct Host
    script::String
end

function (host::Host)(topic, json, numbers)
    topic == "end" && occursin("\"failure\":{", json) && push!(SKIPPED, basename(dirname(host.script)))
    return topic == "source" ? "+" * read(host.script, String) : ""
end

"Precompilation can evaluate only into this package's own modules."
open_module() = Core.eval(@__MODULE__, :(baremodule $(gensym(:Script)); using Base; end))

function audit_model(folder)
    script = joinpath(folder, "model.jl")
    JutulGPT.Lint.report(script, read(script, String), false, 10^6, 32)
    redirect_stdio(stdout = devnull, stderr = devnull) do
        JutulGPT.run_script(Host(script), script, open_module())
    end
end

"A worker's host is a Python object, which reads the numbers through the buffer protocol."
function audit_from_python(PythonCall)
    answer = "lambda topic, json, numbers: (bytes(memoryview(numbers)), '+' * (topic == 'source'))[1]"
    package = PythonCall.pyjl(JutulGPT)
    package.run_script(PythonCall.pyeval(answer, PythonCall.pydict()), "empty.jl", open_module())
    package.Lint.report("empty.jl", "", false, 10^6, 32)
end

@compile_workload begin
    JutulGPTWorkload.HAS_PYTHON && audit_from_python(JutulGPTWorkload.PythonCall)
    foreach(audit_model, readdir(ENV["JUTULGPT_WORKLOAD"]; join = true))
end
isempty(SKIPPED) || println(stderr, "skipped ", join(SKIPPED, ", "))

end
