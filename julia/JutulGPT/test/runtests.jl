# Run with `julia --project=julia/JutulGPT julia/JutulGPT/test/runtests.jl`, or name some of the files.
using Test

@testset "JutulGPT" begin
    for name in (isempty(ARGS) ? ["reflection", "scripts", "absent", "lint"] : ARGS)
        include("$(name)_tests.jl")
    end
end
