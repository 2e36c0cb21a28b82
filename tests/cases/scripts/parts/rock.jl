const JD = JutulDarcy

function layered_rock(mesh; millidarcy = [300.0, 80.0, 150.0])
    permeability = zeros(3, number_of_cells(mesh))
    for cell in axes(permeability, 2)
        k = millidarcy[cell_ijk(mesh, cell)[3]]*1e-3*si_unit(:darcy)
        permeability[:, cell] .= (k, k, 0.1k)
    end
    options = (; permeability, porosity = parse(Float64, readline(joinpath(@__DIR__, "porosity.txt"))))
    return JD.reservoir_domain(mesh; options...)
end
