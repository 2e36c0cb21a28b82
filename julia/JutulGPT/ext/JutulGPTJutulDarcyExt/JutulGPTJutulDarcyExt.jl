"Shows the host each case that a script hands to JutulDarcy, and each step of its solve."
module JutulGPTJutulDarcyExt

import JutulDarcy
import JutulDarcy.Jutul
import JutulGPT
using JutulDarcy.Jutul: DataDomain, JutulCase, JutulConfig, JutulSimulator, JutulStorage, MultiModel, SimulationModel
using JutulGPT: Edit, Record, add!, forward, forward_openly, numbers, record, reflect, session, sketch, tell
using JutulGPT: type_name, updated

Base.Experimental.@optlevel 1
Base.Experimental.@max_methods 1

include("models.jl")
include("outlines.jl")
include("handover.jl")
include("description.jl")
include("management.jl")
include("steps.jl")
include("changes.jl")

ccall(:jl_generating_output, Cint, ()) == 1 && JutulGPT.precompile_methods(@__MODULE__)

end
