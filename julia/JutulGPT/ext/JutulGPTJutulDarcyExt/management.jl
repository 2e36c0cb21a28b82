# What held the wells in a step of a script whose own hook changes their controls as the run goes on.

"The events, triggers and groups of a script that JutulGPT wrote. Its hook keeps them in the field `plan`."
management_plan(@nospecialize(config)) =
    type_name(config[:post_ministep_hook]) == "WellManager" ? member(config[:post_ministep_hook], :plan) : nothing

"Each well's requested control, limits, perforation mask and reservoir-volume rate in the step that has just been solved."
function wells_in_force(@nospecialize(simulator), @nospecialize(forces))
    model, storage = Jutul.get_simulator_model(simulator), Jutul.get_simulator_storage(simulator)
    facility = member(share(model, storage, :Facility), :state)
    configuration, rates = member(facility, :WellGroupConfiguration), variable(facility, :SurfacePhaseRates)
    volumes = reservoir_volumes(submodel(model, :Reservoir), member(share(model, storage, :Reservoir), :state0), rates)
    wells = record()
    for (i, well) in enumerate(submodel(model, :Facility).domain.well_symbols)
        mask = member(member(member(forces, well), :mask), :values)
        add!(wells, well, record(
            "control" => reflect(configuration.requested_controls[well]), "limits" => reflect(configuration.limits[well]),
            "mask" => reflect(mask), "reservoir_rate" => volumes[i],
        ))
    end
    return wells
end

"The volume that each column of surface rates takes up at the mean state of the hydrocarbons, or else of the water."
function reservoir_volumes(@nospecialize(reservoir), @nospecialize(state), rates::Matrix{Float64})
    if reservoir.system isa JutulDarcy.StandardBlackOilSystem && size(rates, 1) == 3
        mean = JutulDarcy.setup_average_resv_state(reservoir, state)
        return Float64[JutulDarcy.compute_total_resv_rate(mean; qw = q[1], qo = q[2], qg = q[3]) for q in eachcol(rates)]
    end
    weights = vec(variable(state, :FluidVolume))
    if size(rates, 1) > 1
        weights = weights .* (1 + 1e-9 .- variable(state, :Saturations)[1, :])
    end
    densities = reshape(variable(state, :PhaseMassDensities), size(rates, 1), :) * weights ./ sum(weights)
    factors = collect(Float64, JutulDarcy.reference_densities(reservoir.system)) ./ densities
    return vec(sum(factors .* rates, dims = 1))
end
