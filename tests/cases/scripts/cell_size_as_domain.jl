include("parts/flood.jl")

dx, dy, dz = 50.0, 50.0, 5.0
solve(flood(rock(CartesianMesh((5, 5, 2), (dx, dy, dz)))))
