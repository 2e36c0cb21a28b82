module ReflectionTests

using Test
using JutulGPT: Numbers, Record, reflect, shaped_like, sketch, updated, write_json

struct Curve{T}
    label::Symbol
    points::T
    total::Float64
    Curve(points) = new{typeof(points)}(:curve, points, sum(points))
end

mutable struct Ring
    next::Any
    spare::Any
    Ring() = (ring = new(); ring.next = ring)
end

fields(node::Record) = Dict(node.fields)

function json(x)
    text, values = IOBuffer(), Float64[]
    write_json(text, values, reflect(x))
    return String(take!(text)), values
end

@testset "a type that was never seen is described field by field" begin
    node = reflect((curve = Curve([1 2; 3 4]), scale = 1 // 2, absent = missing))
    curve = fields(node)["curve"]
    @test curve.type == "Curve"
    @test first.(curve.fields) == ["label", "points", "total"]
    @test (fields(curve)["points"].values, fields(curve)["points"].shape) == ([1, 3, 2, 4], [2, 2])
    @test (fields(node)["scale"], fields(node)["absent"]) == (0.5, nothing)
end

@testset "cycles and unset fields end the walk" begin
    ring = reflect(Ring())
    @test first.(ring.fields) == ["next"]
    @test fields(ring)["next"].id == ring.id
end

@testset "a closure is told by where it is written and what it holds" begin
    scaled(factor) = x -> factor * x
    closure = fields(reflect(scaled(2.5)))
    @test closure["factor"] == 2.5
    @test startswith(closure["name"], "anonymous function at reflection_tests.jl:")
end

@testset "a sketch of a long array changes with any one element" begin
    values = zeros(100_000)
    before = sketch(values)::Numbers
    values[54_321] = 1e-300
    @test isempty(before.values)
    @test sketch(values).id == before.id
    @test sketch(values).digest != before.digest
end

@testset "text and special numbers survive JSON" begin
    @test json(("a\"b\\\n", NaN, -Inf))[1] == raw"""["a\u0022b\u005c\u000a",NaN,-Infinity]"""
    @test json(([1.5], [2.5, 3.5]))[2] == [1.5, 2.5, 3.5]
end

@testset "an edit copies what it passes through" begin
    case = Dict(:parts => (curves = Any[Curve([1.0, 2.0])], limits = nothing))
    changed = updated(old -> shaped_like(old, [NaN, 5.0]), case, ["parts", "curves", "1", "points"])
    @test changed[:parts].curves[1].points == [1.0, 5.0]
    @test changed[:parts].curves[1].total == 3.0
    @test case[:parts].curves[1].points == [1.0, 2.0]
    @test updated(old -> shaped_like(old, [7.0]), case, ["parts", "limits", "bhp"])[:parts].limits == (bhp = 7.0,)
end

end
