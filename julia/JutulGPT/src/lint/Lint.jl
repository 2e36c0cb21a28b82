"""
Checks a script against the method tables of the packages that are loaded.

None of the script runs, none of its macros is expanded, and no package is loaded for it. One walk over the parsed
code records what it binds, uses and calls; the checks then read that outline.
"""
module Lint

# The code is dynamic by nature. Optimising it would cost build time and gain nothing.
Base.Experimental.@optlevel 0
Base.Experimental.@max_methods 1

using ..JutulGPT: PLOTTING_PACKAGES, draws, is_dispensable, loaded_package

include("outline.jl")
include("findings.jl")
include("spelling.jl")
include("files.jl")
include("walk.jl")
include("definitions.jl")
include("packages.jl")
include("names.jl")
include("signatures.jl")
include("keywords.jl")
include("calls.jl")
include("releases.jl")

"""
    lint(path, text = read(path, String); confined = false) -> Vector{Finding}

The faults of the script and the files that it includes, in the order of their lines. With `confined`, no file outside
the script's folder is opened. An included file of over `max_bytes`, or below `max_nesting` others, is not followed.
"""
function lint(path::String, text::String = read(path, String); confined = false, max_bytes = 10^6, max_nesting = 32)
    script = Script(; folder = dirname(abspath(path)), confined, max_bytes, max_nesting)
    walk_file(script, abspath(path), text, Scope(), certain)
    check_imports(script)
    check_names(script)
    foreach(call -> check_call(script, call), script.calls)
    return sort!(unique(script.findings); by = finding -> (finding.file, finding.line))
end

"The findings' fields with a NUL after each. One string crosses into Python without any wrapper being compiled."
function report(path::String, text::String, confined::Bool, max_bytes::Int, max_nesting::Int)
    output = IOBuffer()
    for finding in lint(path, text; confined, max_bytes, max_nesting), field in fieldnames(Finding)
        print(output, getfield(finding, field), '\0')
    end
    return String(take!(output))
end

include("precompile.jl")

end
