# What other releases of JutulDarcy have. A row is looked at only once the installed release has refused the name.

"The last release that exported each name, and what to write now."
const OLD_NAMES = Dict(
    :BrooksCoreyRelPerm => (v"0.2.13", "Write `BrooksCoreyRelativePermeabilities`."),
    :PhaseRelPerm => (v"0.2.13", "Write `PhaseRelativePermeability`."),
    :TabulatedRelPermSimple => (v"0.2.13", "Write `JutulDarcy.TabulatedSimpleRelativePermeabilities`."),
    :DeckDensity => (v"0.2.13", "Write `DeckPhaseMassDensities`."),
    :DeckViscosity => (v"0.2.13", "Write `DeckPhaseViscosities`."),
    :DeckShrinkage => (v"0.2.13", "Write `DeckShrinkageFactors`."),
    :case_from_data_input => (v"0.2.11", "Write `setup_case_from_data_file` or `setup_case_from_parsed_data`."),
    :ThermalSystem => (v"0.2.27", "Pass `thermal = true` to `setup_reservoir_model`."),
    :reservoir_system => (v"0.2.38", "Pass the flow system itself, and `thermal = true`, to `setup_reservoir_model`."),
    :setup_btes_well => (v"0.2.48", "Build the loop with `setup_well` and its `neighborship` keyword."),
    :setup_vertical_btes_well => (v"0.2.48", "Build the loop with `setup_well` and its `neighborship` keyword."),
)

"Keywords that the functions which set up wells took until 0.3.0."
const OLD_WELL_KEYWORDS = Dict(
    :accumulator_volume => "Remove it, or set `volumes` or `volume_multiplier`.",
    :simple_well_regularization => "Remove it, or set `volume_multiplier`.",
    :segment_radius => "Set `cell_radius`.",
    :perforation_cells => "Set `perforation_cells_well`.",
    :thermal_index_args => "Pass its parts directly, such as `casing_thickness` and `grouting_thickness`.",
)

"Names that were added after 0.3.7, as far as public scripts and JutulDarcy's later sources show them."
const NEW_NAMES = Set(Symbol.(split("""
    reservoir_mesh generate_perm_poro embedded_fracture_domain RectangleFracture EllipticalFracture
    with_property_evaluator with_property_evaluators SubdomainPropertyEvaluator setup_bc_property_evaluator
    evaluate_bc_state""")))

function installed_release()
    simulator = package(:JutulDarcy)
    return simulator isa Module ? pkgversion(simulator) : nothing
end

"Whether the name is one that a newer release has."
function added_later!(script::Script, name::Symbol, place::Place, sure::Bool)
    name in NEW_NAMES && !isnothing(installed_release()) || return false
    cause = "`$name` is from a newer JutulDarcy than the installed $(installed_release())."
    fix = "Give the script an instantiated project with the release that it was written for."
    fault!(script, place, "newer_version", String(name), cause, fix; sure)
    return true
end

"Add to a fix that a name may be from another release, unless it is a slip of the pen for one of `known`."
function or_other_release(fix::String, script::Script, name::Symbol, known::Vector{Symbol})
    is_slip = !isnothing(nearest(name, known, 2))
    uses_simulator = any(entry -> entry[1].path[1] === :JutulDarcy, script.imports)
    (is_slip || !uses_simulator || isnothing(installed_release())) && return fix
    return "$fix It may be from an older or a newer JutulDarcy than the installed $(installed_release())."
end

"Whether the name is one that only another release has."
function renamed!(script::Script, name::Symbol, place::Place, sure::Bool)
    added_later!(script, name, place, sure) && return true
    haskey(OLD_NAMES, name) || return false
    (last_release, fix), installed = OLD_NAMES[name], installed_release()
    (isnothing(installed) || installed <= last_release) && return false
    cause = "`$name` is from JutulDarcy $last_release and older; $installed is installed."
    fault!(script, place, "older_version", String(name), cause, fix; sure)
    return true
end

function check_old_keyword(script::Script, call::Call, name::Symbol, keyword::Symbol)
    is_well = name in (:setup_well, :setup_vertical_well, :setup_well_from_trajectory)
    is_well && haskey(OLD_WELL_KEYWORDS, keyword) && !isnothing(installed_release()) || return false
    cause = "`$name` has no keyword `$keyword` since JutulDarcy 0.3.0; $(installed_release()) is installed."
    call_fault!(script, call, "older_version", keyword, cause, OLD_WELL_KEYWORDS[keyword])
    return true
end

function check_old_unpacking(script::Script, call::Call, candidates::Vector)
    method = candidates[1]
    is_setup = method isa Method && method.name === :setup_reservoir_model && is_simulator(method.module)
    is_setup && call.unpacked || return
    (:extra_out in call.keywords || !isempty(call.forwarded) || something(installed_release(), v"0") < v"0.3") && return
    cause = "since JutulDarcy 0.3.0, `setup_reservoir_model` returns the model alone, which cannot be unpacked."
    fix = "Add `extra_out = true`, or assign the model alone and then `parameters = setup_parameters(model)`."
    call_fault!(script, call, "older_version", last_name(call.callee), cause, fix)
end
