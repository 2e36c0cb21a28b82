using Jutul, JutulDarcy

darcy, bar, year = si_units(:darcy, :bar, :year)
celsius(t) = convert_to_si(t, :Celsius)
domain = reservoir_domain(CartesianMesh((8, 3, 1), (800.0, 300.0, 40.0)), permeability = 0.3darcy, porosity = 0.18)
wells = [setup_vertical_well(domain, 2, 2, name = :INJ), setup_vertical_well(domain, 7, 2, name = :PROD)]
model = setup_reservoir_model(domain, :geothermal; wells)
state0 = setup_reservoir_state(model, Pressure = 180bar, Temperature = celsius(85.0))
control = Dict(
    :INJ => InjectorControl(TotalRateTarget(0.02), [1.0], density = 998.2, temperature = celsius(30.0)),
    :PROD => ProducerControl(BottomHolePressureTarget(170bar)),
)
simulate_reservoir(state0, model, fill(2year, 5), forces = setup_reservoir_forces(model; control), info_level = -1)
