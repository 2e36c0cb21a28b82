"""
Runs a script in a fresh module, traces what it hands to the simulator, and tells a host what it saw.

The host is a function `(topic, json, numbers) -> reply`. It makes every judgement; this package only observes.
Code here takes its arguments unspecialised, so that it compiles once and not for each kind of model.
"""
module JutulGPT

using LinearAlgebra: BLAS
import Logging
import Random

Base.Experimental.@optlevel 1
Base.Experimental.@max_methods 1

include("reflection.jl")
include("session.jl")
include("messages.jl")
include("editing.jl")
include("tracing.jl")
include("locations.jl")
include("rewriting.jl")
include("isolation.jl")
include("scripts.jl")
include("absent/packages.jl")
include("absent/vocabulary.jl")
include("absent/stand_ins.jl")
include("absent/imports.jl")
include("lint/Lint.jl")
include("precompile.jl")

end
