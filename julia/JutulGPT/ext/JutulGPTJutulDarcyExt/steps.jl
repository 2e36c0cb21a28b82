# What the host hears of each of the solver's own steps. Nothing is stored here, so memory does not grow with them.

mutable struct StepHook
    const scripts_own::Any
    started::Bool
    reports_solved::Int
end

StepHook(@nospecialize(scripts_own)) = StepHook(scripts_own, false, 0)

function (hook::StepHook)(@nospecialize(arguments...))
    step = record("unread" => Any[])
    if arguments[1] && type_name(hook.scripts_own) == "WellManager"
        # The manager is about to set the controls for the next step.
        add_or_report!(() -> wells_in_force(arguments[3], arguments[5]), step, "in_force", unread_in(step))
    end
    done, report = given(hook.scripts_own) ? hook.scripts_own(arguments...) : (arguments[1], arguments[2])
    report_step!(step, hook, done, report, arguments[3], Float64(arguments[4]), arguments[5])
    return done, report
end

unread_in(step::Record) = first(step.fields).second::Vector{Any}

function report_step!(
    step::Record, hook::StepHook, done::Bool, @nospecialize(report), @nospecialize(simulator), dt, @nospecialize(forces),
)
    model, storage = Jutul.get_simulator_model(simulator), Jutul.get_simulator_storage(simulator)
    clock = Jutul.progress_recorder(simulator)::Jutul.ProgressRecorder
    unread = unread_in(step)
    append!(step.fields, record("dt" => dt, "done" => done, "iterations" => length(report[:steps]) - 1).fields)
    haskey(report, :well_management) && add!(step, "management", reflect(report[:well_management]))
    states = states_in(model, storage, :state)
    if !hook.started
        hook.started = true
        add_or_report!(() -> total_masses(states_in(model, storage, :state0)), step, "initial_masses", unread)
    end
    if done
        ends_report = clock.subrecorder.time + dt >= clock.recorder.dt || get(report, :stopnow, false) === true
        hook.reports_solved += ends_report
        add_state!(step, unread, model, states, ends_report)
        add_or_report!(() -> total_masses(states), step, "masses", unread)
        add_or_report!(() -> tracer_masses(states), step, "tracer_masses", unread)
        add_or_report!(() -> external_flows(model, storage, forces, clock.recorder.time), step, "flows", unread)
        if ends_report && holds_co2(submodel(model, :Reservoir))
            add_or_report!(() -> immobile_gas(model, storage), step, "immobile_gas", unread)
        end
    else
        add_or_report!(() -> obstacles(last(report[:steps]), states[:Reservoir]), step, "obstacles", Any[])
    end
    tell(session(), "step", step)
    return
end

function states_in(@nospecialize(model), @nospecialize(storage), which::Symbol)
    states = Dict{Symbol,Any}()
    for name in part_names(model)
        states[name] = member(share(model, storage, name), which)
    end
    return states
end

function add_state!(step::Record, unread, @nospecialize(model), states::Dict{Symbol,Any}, with_fields::Bool)
    reservoir = states[:Reservoir]
    pressure = reported_pressure(submodel(model, :Reservoir), reservoir)
    add_or_report!(() -> well_states(model, states), step, "wells", unread)
    add_or_report!(step, "mean_pressure", unread) do
        volume = variable(reservoir, :FluidVolume)
        volume === nothing ? nothing : sum(pressure .* volume) / sum(volume)
    end
    with_fields || return
    names = Symbol[:Saturations, :PhaseMassDensities, :Temperature, :OverallMoleFractions, :TracerConcentrations]
    if holds_co2(submodel(model, :Reservoir))
        push!(names, :TotalMasses, :VaporMassFractions, :FluidVolume)
    end
    fields = record("Pressure" => reflect(pressure))
    foreach(name -> add!(fields, name, reflect(variable(reservoir, name))), names)
    add!(step, "fields", fields)
    return
end

"The brine's pressure in a CO2 model, even where the model solves for the CO2's; otherwise the model's own."
function reported_pressure(@nospecialize(reservoir), @nospecialize(state))
    pressure, capillary = variable(state, :Pressure), variable(state, :CapillaryPressure)
    is_of_co2 = holds_co2(reservoir) && JutulDarcy.get_reference_phase_index(reservoir.system) == 2
    return is_of_co2 && capillary !== nothing ? pressure .+ capillary[1, :] : pressure
end

function well_states(@nospecialize(model), states::Dict{Symbol,Any})
    wells = record()
    for name in part_names(model)
        group = member(submodel(model, name), :domain)
        group isa JutulDarcy.WellGroup || continue
        facility = states[name]
        controls = member(facility, :WellGroupConfiguration).operating_controls
        mass_rates, phase_rates = variable(facility, :TotalSurfaceMassRate), variable(facility, :SurfacePhaseRates)
        for (i, well) in enumerate(group.well_symbols)
            node = well_state(states[well], controls[well])
            add!(node, "mass_rate", mass_rates[i])
            add!(node, "phase_rates", phase_rates === nothing ? nothing : numbers(phase_rates[:, i]))
            add!(wells, well, node)
        end
    end
    return wells
end

"The fluid that leaves a well is that of its top node."
function well_state(@nospecialize(state), @nospecialize(control))
    masses = something(variable(state, :MassFractions), Some(variable(state, :TotalMasses)))
    temperature, surface = variable(state, :Temperature), member(state, :SurfaceWellConditions)
    node = record(
        "control" => reflect(control), "bhp" => variable(state, :Pressure)[1],
        "temperature" => temperature === nothing ? nothing : temperature[1], "mixture" => numbers(masses[:, 1]),
    )
    concentrations = variable(state, :TracerConcentrations)
    concentrations === nothing || add!(node, "tracers", numbers(concentrations[:, 1]))
    if surface !== nothing
        add!(node, "surface_fractions", numbers(plain(surface[1].volume_fractions)))
        add!(node, "surface_densities", numbers(plain(surface[1].density)))
    end
    return node
end

"Kilograms of each component in the reservoir and the wellbores."
function total_masses(states::Dict{Symbol,Any}, kind::Symbol = :TotalMasses)
    total = zeros(size(variable(states[:Reservoir], kind), 1))
    for name in sort!(collect(keys(states)))
        masses = variable(states[name], kind)
        masses === nothing || (total .+= vec(sum(masses::Matrix{Float64}, dims = 2)))
    end
    return numbers(total)
end

"The amount of each tracer in the reservoir and the wellbores, or nothing in a model without tracers."
function tracer_masses(states::Dict{Symbol,Any})
    return variable(states[:Reservoir], :TracerMasses) === nothing ? nothing : total_masses(states, :TracerMasses)
end

"For each kind of boundary or source, the cells that it acts on and the kilograms a second of each component that leave."
function external_flows(@nospecialize(model), @nospecialize(storage), @nospecialize(forces), time::Float64)
    flows = Any[]
    for name in part_names(model)
        part, own, store = submodel(model, name), share(model, forces, name), share(model, storage, name)
        equation = member(part.equations, :mass_conservation)
        (equation === nothing || representation(part) isa JutulDarcy.WellDomain) && continue
        for kind in member_names(own)
            force = member(own, kind)
            force === nothing && continue
            leaving = zero(member(member(store, :state), :TotalMasses))
            cache = member(member(store, :equations), :mass_conservation)
            Jutul.apply_forces_to_equation!(leaving, store, part, equation, cache, force, time)
            rates = plain(leaving)::Matrix{Float64}
            cells = findall(cell -> !all(iszero, view(rates, :, cell)), axes(rates, 2))
            isempty(cells) && continue
            push!(flows, record(
                "part" => String(name), "kind" => String(kind), "cells" => numbers(cells), "leaving" => numbers(rates[:, cells]),
            ))
        end
    end
    return flows
end

holds_co2(@nospecialize(reservoir)) =
    type_name(member(reservoir.secondary_variables, :PhaseMassDensities)) == "BrineCO2MixingDensities"

"""
The gas saturation that would stay in each cell if water flooded it now. It is found by bisection on the model's own
relative permeability, so it holds for any curve and for hysteresis.
"""
function immobile_gas(@nospecialize(model), @nospecialize(storage))
    reservoir, store = submodel(model, :Reservoir), share(model, storage, :Reservoir)
    now = variable(member(store, :state), :Saturations)::Matrix{Float64}
    trial, mobility = copy(now), similar(now)
    state = merge(unwrapped(member(store, :state0)), (Saturations = trial,))
    if haskey(state, :MaxSaturations)
        state = merge(state, (MaxSaturations = max.(variable(state, :MaxSaturations)::Matrix{Float64}, now),))
    end
    curves = member(reservoir.secondary_variables, :RelativePermeabilities)
    low, high = zeros(size(now, 2)), now[2, :]
    for _ in 1:16
        middle = (low .+ high) ./ 2
        trial[1, :], trial[2, :] = 1 .- middle, middle
        Jutul.update_secondary_variable!(mobility, curves, reservoir, state, axes(now, 2))
        flows = mobility[2, :] .> 1e-14
        low, high = ifelse.(flows, low, middle), ifelse.(flows, middle, high)
    end
    return numbers(high)
end

"Why the last Newton iteration of a step was not accepted."
function obstacles(@nospecialize(iteration), @nospecialize(state))
    pressure, exception = variable(state, :Pressure), get(iteration, :failure_exception, nothing)
    return record(
        "errors" => reflect(get(iteration, :errors, nothing)), "message" => get(iteration, :failure_message, nothing),
        "exception" => exception === nothing ? nothing : first(sprint(showerror, exception, context = :limit => true), 300),
        "pressure" => Any[minimum(pressure), maximum(pressure)], "cells" => Any[argmin(pressure), argmax(pressure)],
    )
end

"The report steps that a restart read from an earlier run's output, as if each were one step of the solver."
function reloaded_steps(handover::Handover, @nospecialize(result), hook::StepHook)
    steps = Any[]
    handover.restart in (nothing, false) && return steps
    for i in 1:length(result.states)-hook.reports_solved
        states = Dict{Symbol,Any}(name => share(handover.model, result.states[i], name) for name in part_names(handover.model))
        unread = Any[]
        push!(steps, record("dt" => Float64(handover.dt[i]), "done" => true, "iterations" => 0, "unread" => unread))
        add_state!(steps[end], unread, handover.model, states, true)
    end
    return steps
end
