# The case as the solver will see it, read from the simulator's own storage.

function describe(handover::Handover)
    (; model, simulator, config) = handover
    unread = Any[]
    message = record("trace" => JutulGPT.take_trace!(session()), "call" => JutulGPT.current_call(), "unread" => unread)
    add!(message, "model", sketch(model))
    add!(message, "seed", JutulGPT.SEED)
    add!(message, "multimodel", model isa MultiModel)
    add!(message, "simulator", record(type = type_name(simulator), id = objectid(simulator)))
    add!(message, "left_behind", !given(handover.state0) && simulator in replaced_simulators())
    add!(message, "dt", numbers(collect(Float64, handover.dt)))
    add!(message, "start_date", start_date(handover.case))
    add!(message, "termination", sketch(member(handover.case, :termination_criterion)))
    add!(message, "parameters_id", objectid(handover.parameters))
    add!(message, "parameter_sets", Any[sketch(set) for set in parameter_sets()])
    add!(message, "state0", sketch(handover.state0))
    add_or_report!(() -> describe_fluid(submodel(model, :Reservoir)), message, "fluid", unread)
    add_or_report!(() -> describe_mesh(representation(submodel(model, :Reservoir))), message, "mesh", unread)
    add_or_report!(() -> describe_forces(handover), message, "forces", unread)
    add_or_report!(() -> reflect(initial_pressure(handover)), message, "pressure", unread)
    add_or_report!(() -> describe_config(config), message, "config", unread)
    add_or_report!(() -> reflect(management_plan(config)), message, "management", unread)
    parts, shown = record(), Base.IdSet{Any}()
    add!(message, "parts", parts)
    for name in part_names(model)
        add_or_report!(parts, String(name), unread) do
            storage = share(model, Jutul.get_simulator_storage(simulator), name)
            storage === nothing && error("a $(type_name(simulator)) keeps its state where the audit does not look")
            describe_part(submodel(model, name), storage, shown)
        end
    end
    return message
end

function initial_pressure(handover::Handover)
    storage = share(handover.model, Jutul.get_simulator_storage(handover.simulator), :Reservoir)
    return reported_pressure(submodel(handover.model, :Reservoir), member(storage, :state0))
end

function start_date(@nospecialize(case))
    runspec = member(case, :input_data) isa AbstractDict ? get(case.input_data, "RUNSPEC", nothing) : nothing
    date = something(member(case, :start_date), Some(runspec isa AbstractDict ? get(runspec, "START", nothing) : nothing))
    return given(date) ? string(date) : nothing
end

function describe_fluid(@nospecialize(reservoir))
    system = reservoir.system
    return record(
        "system" => reflect(system), "kinds" => kinds(system),
        "phases" => String[type_name(phase) for phase in JutulDarcy.get_phases(system)],
        "components" => reflect(Tuple(JutulDarcy.component_names(system))),
        "surface_densities" => reflect(Tuple(JutulDarcy.reference_densities(system))),
        "gravity" => Jutul.gravity_constant,
    )
end

function describe_mesh(@nospecialize(mesh))
    node = record("dims" => mesh_dims(mesh), type = type_name(mesh), id = objectid(mesh))
    for name in (:deltas, :origin, :node_points, :cell_map)
        isdefined(mesh, name) && add!(node, name, reflect(getfield(mesh, name)))
    end
    if mesh isa Jutul.UnstructuredMesh
        add!(node, "faces", Any[
            record("of_cells" => reflect(faces.cells_to_faces), "nodes" => reflect(faces.faces_to_nodes))
            for faces in (mesh.faces, mesh.boundary_faces)
        ])
    end
    return node
end

function describe_part(@nospecialize(part), @nospecialize(storage), shown::Base.IdSet{Any})
    node = record(type = type_name(something(representation(part), part.domain)))
    state, frozen = member(storage, :state0), member(storage, :variable_definitions)
    for group in VARIABLE_GROUPS
        add!(node, group, describe_variables(member(part, group), member(frozen, group), shown))
    end
    add!(node, "equations", String.(member_names(part.equations)))
    add!(node, "data", domain_data(reflect, part.data_domain))
    initial = record()
    for name in member_names(state)
        is_numeric(member(state, name)) && add!(initial, name, numbers(variable(state, name)))
    end
    add!(node, "initial", initial)
    if part.domain isa JutulDarcy.WellGroup
        add!(node, "group", reflect(part.domain))
        return node
    end
    # What the parameters would be if they were built now tells what the script edited, and what is out of date.
    add!(node, "defaults", reflect(default_parameters(part)))
    if representation(part) isa JutulDarcy.WellDomain
        add!(node, "well", reflect(representation(part)))
    else
        add!(node, "discretization", scheme_names(member(member(part.domain, :discretizations), :mass_flow)))
        add!(node, "neighbors", reflect(face_neighbors(part.data_domain)))
    end
    return node
end

"The two cells of each face, in the order of the transmissibilities. Non-neighbour connections count as faces."
function face_neighbors(@nospecialize(domain))
    domain isa DataDomain && haskey(domain.data, :neighbors) || return nothing
    return first(domain.data[:neighbors])
end

function default_parameters(@nospecialize(part))
    # Whatever this has to say, it said when the script built its parameters.
    return Base.CoreLogging.with_logger(() -> Jutul.setup_parameters(part), Base.CoreLogging.NullLogger())
end

"A simulator keeps the definitions that the model had when it was built, so those are the ones in force."
function describe_variables(@nospecialize(definitions), @nospecialize(frozen), shown::Base.IdSet{Any})
    node = record(id = objectid(definitions))
    for name in member_names(something(frozen, definitions))
        definition = member(something(frozen, definitions), name)
        # Every well shares the reservoir's tables, so each definition is sent once and then only named.
        reflected = definition in shown ? record(id = objectid(definition)) : reflect(definition)
        add!(node, name, record("definition" => reflected, "kinds" => kinds(definition)))
        push!(shown, definition)
    end
    return node
end

function scheme_names(@nospecialize(flow))
    names = String[type_name(flow)]
    for field in (:kgrad, :upwind)
        schemes = member(flow, field)
        schemes isa AbstractVector && !isempty(schemes) && push!(names, type_name(first(schemes)))
    end
    return names
end

"The distinct sets of forces, and which of them each report step has."
function distinct_forces(handover::Handover)
    handover.forces isa Vector || return Any[handover.forces], ones(Int, length(handover.dt))
    distinct, positions = Any[], IdDict{Any,Int}()
    return distinct, Int[get!(() -> length(push!(distinct, forces)), positions, forces) for forces in handover.forces]
end

function describe_forces(handover::Handover)
    distinct, positions = distinct_forces(handover)
    sets = Any[]
    for forces in distinct
        parts, defaults = record(id = objectid(forces)), record()
        for name in part_names(handover.model)
            own = share(handover.model, forces, name)
            add!(parts, name, reflect(own))
            controls = member(own, :control)
            for well in member_names(controls)
                add!(defaults, well, reflect(JutulDarcy.default_limits(member(controls, well))))
            end
        end
        push!(sets, record("parts" => parts, "default_limits" => defaults, "unapplied" => unapplied(handover.model, forces)))
    end
    return record("sets" => sets, "of_steps" => numbers(positions))
end

"The kinds of force on the reservoir that reach only the solver's method for unknown forces, which does nothing."
function unapplied(@nospecialize(model), @nospecialize(forces))
    reservoir, own = submodel(model, :Reservoir), share(model, forces, :Reservoir)
    equation = member(reservoir.equations, :mass_conservation)
    function is_dropped(kind::Symbol)
        force = member(own, kind)
        (force isa Union{AbstractArray,Tuple} && !isempty(force) && equation !== nothing) || return false
        types = Tuple{Any,Any,typeof(reservoir),typeof(equation),Any,typeof(force),Any}
        return all(method -> method.module === Jutul, methods(Jutul.apply_forces_to_equation!, types))
    end
    return String[String(kind) for kind in member_names(own) if is_dropped(kind)]
end

"A linear solver holds its factorisations, which a sketch leaves out."
function describe_config(@nospecialize(config))
    node = record(id = objectid(JutulGPT.container(config)))
    for (name, value) in pairs(config)
        add!(node, name, sketch(value))
    end
    return node
end
