# The host's changes to a captured case, and what has to be rebuilt after them.

"Simulators of the script's own that stood still while a copy solved the changed case."
replaced_simulators() = get!(Base.IdSet{Any}, session().notes, :replaced)::Base.IdSet{Any}

function apply_edits!(handover::Handover, edits::Vector{Edit})
    before = editable(handover)
    inputs = foldl(apply_edit, edits, init = before)
    model = handover.model
    for name in part_names(model)
        path = model isa MultiModel ? ["models", (model.models isa JutulStorage ? ["data"] : [])..., String(name)] : String[]
        model = updated(_ -> inputs[:parts][name], model, Vector{String}(path))
    end
    whole(read) = model isa MultiModel ? Dict{Symbol,Any}(name => read(name) for name in part_names(model)) : read(:Reservoir)
    handover.model = model
    handover.state0 = whole(name -> Jutul.setup_state(inputs[:parts][name], inputs[:state0][name]))
    handover.parameters = whole(name -> rebuilt_parameters(before, inputs, name))
    handover.dt = inputs[:dt]
    sets = [model isa MultiModel ? set : set[:Reservoir] for set in inputs[:forces]]
    handover.forces = handover.forces isa Vector ? sets[inputs[:of_steps]] : only(sets)
    config = handover.config
    handover.config = config isa JutulConfig ? JutulGPT.with_field(config, :values, inputs[:config]) : inputs[:config]
    push!(replaced_simulators(), handover.simulator)
    handover.simulator = handover.rebuild(model, handover.state0, handover.parameters)
    handover.case === nothing && return
    for name in (:model, :state0, :parameters, :dt, :forces)
        handover.case = JutulGPT.with_field(handover.case, name, getfield(handover, name))
    end
end

"The case in the shape that the host's paths have: the same with and without a MultiModel."
function editable(handover::Handover)
    (; model) = handover
    storage = Jutul.get_simulator_storage(handover.simulator)
    by_part(read) = Dict{Symbol,Any}(name => read(name) for name in part_names(model))
    function stored(name, group)
        state = member(share(model, storage, name), :state0)
        return Dict{Symbol,Any}(key => copy(member(state, key)) for key in member_names(member(submodel(model, name), group)))
    end
    distinct, positions = distinct_forces(handover)
    return Dict{Symbol,Any}(
        :parts => by_part(name -> submodel(model, name)),
        :state0 => by_part(name -> stored(name, :primary_variables)),
        :parameters => by_part(name -> stored(name, :parameters)),
        :forces => Any[by_part(name -> share(model, forces, name)) for forces in distinct],
        :of_steps => positions, :dt => handover.dt, :config => JutulGPT.container(handover.config),
    )
end

function apply_edit(inputs::Dict{Symbol,Any}, edit::Edit)
    (; operation, path, values) = edit
    operation == "set" && return updated(old -> JutulGPT.shaped_like(old, values), inputs, path)
    operation == "add" && return updated(old -> old + only(values), inputs, path)
    if operation == "split_steps"
        parts = Int(only(values))
        steps, positions = repeat(inputs[:dt] ./ parts, inner = parts), repeat(inputs[:of_steps], inner = parts)
        return merge(inputs, Dict{Symbol,Any}(:dt => steps, :of_steps => positions))
    end
    operation == "scale" && return updated(old -> scaled(old, reshape(values[2:end], Int(values[1]), :)), inputs, path)
    operation == "boundary" && return updated(_ -> open_boundary(values), inputs, path)
    reservoir = inputs[:parts][:Reservoir]
    for group in VARIABLE_GROUPS
        reservoir = JutulGPT.with_field(reservoir, group, copy(getfield(reservoir, group)))
    end
    if operation == "rock_compressibility"
        JutulDarcy.set_rock_compressibility!(reservoir; reference_pressure = values[1], compressibility = values[2])
    elseif operation == "capillary_pressure"
        rows = reshape(values, :, 2)
        curve = Jutul.get_1d_interpolator(rows[:, 1], rows[:, 2])
        Jutul.set_secondary_variables!(reservoir, CapillaryPressure = JutulDarcy.SimpleCapillaryPressure((curve,)))
    else
        error("There is no edit called $operation.")
    end
    return updated(_ -> reservoir, inputs, ["parts", "Reservoir"])
end

"Factors with a row for each axis turn an isotropic permeability into one with as many rows."
scaled(old::AbstractMatrix, factors::Matrix{Float64}) = old .* factors
scaled(old::AbstractVector, factors::Matrix{Float64}) = size(factors, 1) == 1 ? old .* vec(factors) : old' .* factors

"`values` holds the cell, pressure, temperature and transmissibility of each connection."
function open_boundary(values::Vector{Float64})
    return map(eachcol(reshape(values, 4, :))) do (cell, pressure, temperature, trans_flow)
        JutulDarcy.FlowBoundaryCondition(Int(cell), pressure, temperature; trans_flow, trans_thermal = 0.0)
    end
end

"""
Transmissibilities, well indices and pore volumes follow the rock in proportion, which keeps any multiplier that the
script put on them.
"""
function rebuilt_parameters(before::Dict{Symbol,Any}, after::Dict{Symbol,Any}, name::Symbol)
    old, new = default_parameters(before[:parts][name]), default_parameters(after[:parts][name])
    stated = after[:parameters][name]
    for key in collect(keys(new))
        former = key == :StaticFluidVolume && !haskey(stated, key) ? :FluidVolume : key
        haskey(stated, former) || continue
        follows = stated[former] isa Array{Float64} && stated[former] === before[:parameters][name][former]
        new[key] = follows ? in_proportion.(stated[former], old[former], new[key]) : stated[former]
    end
    return new
end

in_proportion(stated, old, new) = old == new ? stated : stated == old || old == 0 ? new : stated * new / old
