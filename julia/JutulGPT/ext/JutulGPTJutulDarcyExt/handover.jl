# Each way of reaching the solver is taken apart into its set-up and its solve, and the host is asked in between.

"What a script hands to the solver. The state and parameters are nothing where it leaves them to its own simulator."
Base.@kwdef mutable struct Handover
    model::Any
    state0::Any
    parameters::Any
    dt::Any
    forces::Any
    simulator::Any
    config::Any
    "Builds a simulator for a changed case, from the model, the state and the parameters."
    rebuild::Any = (model, state0, parameters) -> Jutul.Simulator(model; state0, parameters)
    case::Any = nothing
    restart::Any = nothing
end

as_dict(@nospecialize(keywords)) =
    Dict{Symbol,Any}(name => getfield(keywords, name) for name in fieldnames(typeof(keywords)))

call(@nospecialize(f), keywords::Dict{Symbol,Any}, @nospecialize(arguments...)) =
    forward(f, Any[arguments...], NamedTuple(keywords))

given(@nospecialize(value)) = !(value isa Union{Nothing,Missing})

taken(keywords::Dict{Symbol,Any}, name::Symbol, @nospecialize(default)) =
    haskey(keywords, name) ? pop!(keywords, name) : default()

function JutulGPT.perform(f::typeof(JutulDarcy.simulate_reservoir), arguments::Vector{Any}, @nospecialize(keywords))
    options = as_dict(keywords)
    if length(arguments) == 3 && arguments[2] isa MultiModel
        state0, model, dt = arguments
        parameters = taken(options, :parameters, () -> Jutul.setup_parameters(model))
        forces = taken(options, :forces, () -> Jutul.setup_forces(model))
        return solve_reservoir(JutulCase(model, dt, forces; state0, parameters), options)
    end
    is_case = length(arguments) == 1 && arguments[1] isa JutulCase && arguments[1].model isa MultiModel
    return is_case ? solve_reservoir(arguments[1], options) : forward_openly(f, arguments, keywords)
end

function JutulGPT.perform(f::typeof(JutulDarcy.simulate_data_file), arguments::Vector{Any}, @nospecialize(keywords))
    options = as_dict(keywords)
    setup = coalesce(pop!(options, :setup_arg, missing), (split_wells = get(options, :mode, :default) != :default,))
    case = forward(JutulDarcy.setup_case_from_data_file, arguments, NamedTuple(setup))
    result = solve_reservoir(case, options)
    result.extra[:case] = case
    return result
end

function solve_reservoir(case::JutulCase, options::Dict{Symbol,Any})
    (; model, state0, parameters, dt, forces) = case
    simulator, config = pop!(options, :simulator, missing), pop!(options, :config, missing)
    restart = pop!(options, :restart, false)
    handover = Handover(; model, state0, parameters, dt, forces, simulator, config, case, restart)
    if given(simulator)
        given(config) || return JutulDarcy.simulate_reservoir(case; simulator)
        isempty(options) || (handover.config = configured(copy(config), options))
        reset!(handover)
    else
        build = (inputs...) -> call(JutulDarcy.setup_reservoir_simulator, options, inputs...)
        handover.simulator, built = build(model, state0, parameters)
        handover.config, handover.rebuild = coalesce(config, built), first ∘ build
    end
    return audited(handover) do
        (; simulator, config) = handover
        call(JutulDarcy.simulate_reservoir, as_dict((; simulator, config, restart)), handover.case)
    end
end

function configured(@nospecialize(config), options::Dict{Symbol,Any})
    foreach(option -> config[option.first] = option.second, options)
    return config
end

function JutulGPT.perform(f::typeof(Jutul.simulate), arguments::Vector{Any}, @nospecialize(keywords))
    options = as_dict(keywords)
    if length(arguments) == 1 && arguments[1] isa JutulCase
        case = arguments[1]
        for name in (:forces, :termination_criterion, :start_date)
            isdefined(case, name) && get!(options, name, getfield(case, name))
        end
        return solve(Jutul.Simulator(case), case.dt, options, case.state0, case.parameters)
    elseif length(arguments) == 3 && arguments[2] isa Jutul.JutulModel
        state0, model, dt = arguments
        parameters = taken(options, :parameters, () -> Jutul.setup_parameters(model))
        return solve(Jutul.Simulator(model; state0, parameters), dt, options, state0, parameters)
    elseif length(arguments) == 3 && arguments[2] isa JutulSimulator
        get!(options, :state0, arguments[1])
        return solve(arguments[2], arguments[3], options)
    end
    return JutulGPT.perform(Jutul.simulate!, arguments, keywords, f)
end

function JutulGPT.perform(f::typeof(Jutul.simulate!), arguments::Vector{Any}, @nospecialize(keywords), other = f)
    is_solve = length(arguments) == 2 && arguments[1] isa JutulSimulator
    return is_solve ? solve(arguments[1], arguments[2], as_dict(keywords)) : forward_openly(other, arguments, keywords)
end

function solve(@nospecialize(simulator), @nospecialize(dt), options::Dict{Symbol,Any}, @nospecialize(inputs...))
    model = Jutul.get_simulator_model(simulator)
    if !is_reservoir(model)
        tell(session(), "other", record("call" => JutulGPT.current_call()))
        return note_audited(call(Jutul.simulate!, options, simulator, dt))
    end
    own = Base.kwarg_decl(which(Jutul.simulate!, Tuple{typeof(simulator),typeof(dt)}))
    settings = filter(option -> !(option.first in own), options)
    filter!(option -> option.first in own, options)
    config = get(options, :config, nothing)
    handover = Handover(;
        model, simulator, dt = dt isa Real ? [dt] : dt, restart = get(options, :restart, nothing),
        state0 = get(options, :state0, nothing), parameters = get(options, :parameters, nothing),
        forces = get(() -> Jutul.setup_forces(model), options, :forces),
        config = given(config) ? configured(config, settings) : call(Jutul.simulator_config, settings, simulator),
    )
    reset!(handover)
    if !isempty(inputs)
        handover.state0 = something(handover.state0, Some(inputs[1]))
        handover.parameters = something(handover.parameters, Some(inputs[2]))
    end
    return audited(handover) do
        # A simulator that was built for a changed case already holds the changed state and parameters.
        handover.simulator === simulator || foreach(name -> delete!(options, name), (:state0, :parameters))
        options[:forces], options[:config] = handover.forces, handover.config
        call(Jutul.simulate!, options, handover.simulator, handover.dt)
    end
end

"The solve would begin by putting this state and these parameters into the simulator, which is where we read them."
function reset!(handover::Handover)
    (; simulator, config, dt, state0, parameters) = handover
    given(state0) || given(parameters) || return
    Jutul.initial_setup!(simulator, config, dt; state0, parameters)
    return
end

function audited(@nospecialize(run), handover::Handover)
    active = session()
    return lock(active.solving) do
        remember_parameters(handover.parameters)
        if tell(active, "case", describe(handover)) == "change"
            apply_edits!(handover, splice!(active.edits, eachindex(active.edits)))
            tell(active, "case", describe(handover))
        end
        config = handover.config
        hook = StepHook(config[:post_ministep_hook])
        config[:post_ministep_hook] = hook
        result = try
            run()
        finally
            config[:post_ministep_hook] = hook.scripts_own
        end
        tell(active, "solved", record("reloaded" => reloaded_steps(handover, raw(result), hook)))
        note_audited(result)
    end
end

raw(@nospecialize(result)) = result isa JutulDarcy.ReservoirSimResult ? result.result : result

audited_starts() = get!(Set{Any}, session().notes, :audited)::Set{Any}

function note_audited(@nospecialize(result))
    push!(audited_starts(), member(raw(result), :start_timestamp))
    return result
end

JutulGPT.is_unaudited(@nospecialize(result::Union{Jutul.SimResult,JutulDarcy.ReservoirSimResult})) =
    !(raw(result).start_timestamp in audited_starts())

JutulGPT.is_unaudited(@nospecialize(results::Vector)) =
    !isempty(results) && isassigned(results, 1) && !(results[1] isa Vector) && JutulGPT.is_unaudited(results[1])
