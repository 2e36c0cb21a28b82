# Which calls are traced, and what the trace keeps of the simulator's large objects.

# Functions that scripts call for each cell, or inside their own variables, are left at full speed.
const TRACED = r"^([A-Z]|setup_|simul|set_|add_|replace_variables|reservoir_domain|flow_boundary|read_results|get_1d_reservoir|cell_index$|brooks_corey_pc$|coarsen|equilibriate|parse_data|mesh_from|optimize|.*sensitivities)"

for package in (:Jutul, :JutulDarcy, :GeoEnergyIO, :MultiComponentFlash)
    @eval JutulGPT.is_watched(::Val{$(QuoteNode(package))}, name::Symbol) = occursin(TRACED, String(name))
end

JutulGPT.container(domain::DataDomain) = domain.data
JutulGPT.container(config::JutulConfig) = config.values
JutulGPT.container(@nospecialize(storage::JutulStorage)) = unwrapped(storage)

"Only an index outside the mesh is worth a record."
function JutulGPT.is_telling(::typeof(Jutul.cell_index), arguments::Vector{Any})
    length(arguments) == 2 && arguments[1] isa Jutul.CartesianMesh && arguments[2] isa Tuple || return false
    return !all(map((index, count) -> 1 <= index <= count, arguments[2], Jutul.grid_dims_ijk(arguments[1])))
end

"Given a model or a case, it only looks the domain up."
JutulGPT.is_telling(::typeof(JutulDarcy.reservoir_domain), arguments::Vector{Any}) =
    isempty(arguments) || !(arguments[1] isa Union{Jutul.JutulModel,JutulCase})

function mesh_dims(@nospecialize(mesh))
    structured = mesh isa Jutul.CartesianMesh || member(mesh, :structure) isa CartesianIndex
    return structured ? reflect(Jutul.grid_dims_ijk(mesh)) : nothing
end

JutulGPT.outline(@nospecialize(mesh::Jutul.JutulMesh)) =
    record("dims" => mesh_dims(mesh), "name" => reflect(member(mesh, :name)), type = type_name(mesh), id = objectid(mesh))

JutulGPT.outline(@nospecialize(domain::DataDomain)) =
    record("mesh" => sketch(domain.representation), type = "DataDomain", id = objectid(domain.data))

JutulGPT.outline(config::JutulConfig) =
    haskey(config, :tolerances) ? record(type = "JutulConfig", id = objectid(config.values)) : nothing

JutulGPT.outline(@nospecialize(storage::JutulStorage)) = sketch(unwrapped(storage))

JutulGPT.outline(@nospecialize(simulator::JutulSimulator)) = record(type = "Simulator", id = objectid(simulator))

JutulGPT.outline(@nospecialize(result::Union{Jutul.SimResult,JutulDarcy.ReservoirSimResult})) = record(type = "Result")

function JutulGPT.outline(case::JutulCase)
    parts = record(type = "JutulCase", id = objectid(case))
    add!(parts, "model", sketch(case.model))
    foreach(name -> add!(parts, name, record(id = objectid(getfield(case, name)))), (:parameters, :state0, :forces))
    return parts
end

"A model has the id of its reservoir, whichever of the two a script holds."
function JutulGPT.outline(@nospecialize(model::Jutul.JutulModel))
    main = something(submodel(model, :Reservoir), model)
    main isa SimulationModel || return record(type = "Model", id = objectid(model))
    variables, names = record(), Set{String}()
    for group in VARIABLE_GROUPS, (name, definition) in member(main, group)
        add!(variables, name, objectid(definition))
    end
    for part in part_names(model), group in VARIABLE_GROUPS
        union!(names, String.(member_names(member(submodel(model, part), group))))
    end
    return record("variables" => variables, "names" => sort!(collect(names)), type = "Model", id = objectid(main.secondary_variables))
end

"Edits are looked for in this many of the latest sets of parameters."
const PARAMETER_SETS = 8

parameter_sets() = get!(Vector{Any}, session().notes, :parameter_sets)::Vector{Any}

function remember_parameters(@nospecialize(parameters))
    sets = parameter_sets()
    parameters isa AbstractDict && !any(set -> set === parameters, sets) && push!(sets, parameters)
    length(sets) > PARAMETER_SETS && popfirst!(sets)
    return
end

function JutulGPT.annotate!(call::Record, @nospecialize(f::Union{Function,Type}), @nospecialize(result))
    f === Jutul.setup_parameters && remember_parameters(result)
    result isa Tuple{Jutul.JutulModel,AbstractDict} && remember_parameters(result[2])
    result isa JutulCase && remember_parameters(result.parameters)
    result isa Jutul.JutulVariables && add!(call, "kinds", kinds(result))
    result isa DataDomain && add!(call, "data", domain_data(sketch, result))
    if result isa JutulCase && f !== JutulCase
        add!(call, "data", domain_data(sketch, member(submodel(result.model, :Reservoir), :data_domain)))
        add!(call, "parameters", sketch(result.parameters))
    end
    return
end

"The names of an object's type and of the types above it."
function kinds(@nospecialize(x))
    names, T = String[], typeof(x)
    while T !== Any
        push!(names, String(nameof(T)))
        T = supertype(T)
    end
    return names
end

"What the mesh implies for faces and half faces. It is large, and the cells' geometry and the parameters vouch for it."
is_face_geometry(name::Symbol) =
    name in (:neighbors, :normals, :face_centroids) || startswith(String(name), r"half_face_|boundary_")

function domain_data(@nospecialize(read), @nospecialize(domain))
    domain isa DataDomain || return nothing
    data = record(id = objectid(domain.data))
    for (name, (values, _)) in domain.data
        is_face_geometry(name) || add!(data, name, read(values))
    end
    return data
end
