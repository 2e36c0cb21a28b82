module LintTests

using Test
using JutulGPT: Lint

"Stands for any loaded package."
const KITCHEN = """
module Kitchen
export bake, serve, cater, label, Oven, garnish
bake(dish, minutes = 30; degrees = 180, kwarg...) = cool(dish; kwarg...)
cool(dish; rack = true) = dish
serve(dishes...; plates = 1, kwarg...) = Kitchen.bake(dishes...; degrees = 90, kwarg...)
cater(; kwarg...) = Dict(kwarg)
label(dish; kwarg...) = dish
function garnish end
struct Oven
    size::Int
    Oven(size = 1; door = true, kwarg...) = new(cool(size; kwarg...))
end
end
"""
const FOLDER = mktempdir()
write(joinpath(FOLDER, "Kitchen.jl"), KITCHEN)
write(joinpath(FOLDER, "Pantry.jl"), "module Pantry\nexport flour\nflour() = 1\nerror(\"loaded\")\nend")
push!(LOAD_PATH, FOLDER)
import Kitchen

lint(text; folder = FOLDER, kwarg...) = Lint.lint(joinpath(folder, "script.jl"), text; kwarg...)
summary(text; kwarg...) = [(found.check, found.severity, found.line) for found in lint(text; kwarg...)]

@testset "lint" begin
    @testset "$check: $(repr(text))" for (text, check, line, words) in [
        ("a = 1\nb = (2,\nc = 3 +* 4)", "syntax", 3, "column"),
        ("for i in 1:3\n    i\n\n", "syntax", 2, "Close it"),
        ("sort([1]; rev = true, rev = false)", "syntax", 1, "twice"),
        ("pressure = 1\nprintln(1,\n  presure)", "undefined_name", 3, "`pressure`"),
        ("function f()\n inner = 1\nend\nf()\ninner", "undefined_name", 5, "only inside"),
        ("early + 1\nearly = 2", "undefined_name", 1, "before it is defined"),
        ("main() = lenght([1])\nmain()", "undefined_name", 1, "`length`"),
        ("@time sqroot(2)", "undefined_name", 1, "sqroot"),
        ("@test true", "undefined_name", 1, "using Test"),
        ("import Kitchen as K\nK.bakke(1)", "undefined_name", 2, "`bake`"),
        ("using Kitchen: bakke\nbakke(1)", "undefined_name", 1, "`bake`"),
        ("using Pantry\nflour()\nflower()", "undefined_name", 3, "flower"),
        ("using Kitchen\nbake(1,\n  degres = 2)", "unknown_keyword", 3, "`degrees`"),
        ("using Kitchen\nserve(1, 2; rak = false)", "unknown_keyword", 2, "`rack`"),
        ("using Kitchen\nOven(rak = false)", "unknown_keyword", 2, "`rack`"),
        ("using Kitchen\nconst go = bake\ngo.([1]; rak = 1)", "unknown_keyword", 3, "`rack`"),
        ("using Kitchen\nmine(; rest...) = bake(1; rest...)\nmine(rak = 1)", "unknown_keyword", 3, "`rack`"),
        ("using Kitchen\nbake(1, minutes = 2)", "keyword_for_positional", 2, "bake(dish, minutes"),
        ("using Kitchen\nbake(dish = 1)", "keyword_for_positional", 2, "`dish` by position"),
        ("using Kitchen\nbake(1, 2, 3)", "argument_count", 2, "3 positional"),
        ("using Kitchen\ngarnish(1)", "argument_count", 2, "no methods"),
        ("area(a, b = 1) = a * b\narea()", "argument_count", 2, "area(a, b)"),
        ("using Kitchn\nscatter!(Axis(1))", "missing_package", 1, "`Kitchen`"),
        ("include(\"absent.jl\")\nfrom_there()", "include", 1, "absent.jl"),
    ]
        @test summary(text) == [(check, "error", line)]
        @test all(found -> occursin(words, found.message * found.fix), lint(text))
    end

    @testset "sound: $(repr(text))" for text in [
        "using Kitchen\nbake(1; rack = false); serve(1; rack = false, degrees = 1); cater(any = 1); label(1; any = 1)",
        "using Kitchen\nOven(rack = false); options = (rack = 1,); bake((1, 2)...; options...); rack = 1; bake(1; rack)",
        "using Kitchen\nKitchen.cool(dish::Int; fan) = 1\nbake(1; fan = true)",
        "using Kitchen\nimport Kitchen: bake\nbake(a, b, c) = 1\nbake(1, 2, 3); bake(1)",
        "f(step) = step(1, 2, 3)\nf(+)",
        "g = sin\nfor i in 1:2\n global g = atan\nend\ng(1, 2)",
        "function h()\n g = sin\n for i in 1:2; g = atan; end\n g(1, 2)\nend\nh()",
        "function set!()\n global late = 1\nend\nset!(); late",
        "struct P{T<:Real} <: Number\n x::T\n P(x::S) where {S} = new{S}(x)\nend\n(p::P)(y) = p.x + y\nP(1)(2)",
        "Base.@kwdef struct Q\n a::Int = 1\n b = a\nend\nQ(b = 2)",
        "v = [i + j for i in 1:2 for j in i:3 if j > i]; v[begin:end] .+ v'; (; a, b) = (a = 1, b = 2); a < b <= 3",
        "map(1:2) do x\n x\nend; (y; z = 1) -> y + z; function (w) w end; let u, t::Int = 1; u = t end",
        "try error() catch problem; problem finally nothing end; :(unbound + 1); \"\$(pi)\"; r\"a\"; `ls`",
        "@enum Side left right\nleft; @isdefined(nowhere) && nowhere; const Two{T} = Tuple{T,T}; Two{Int}",
        "module Own\nexport mine\nmine() = 1\nend\nusing .Own\nmine(); Own.mine()",
        "for name in (:a, :b)\n @eval \$name() = 1\nend\na()",
        "macro define()\n esc(:(made = 1))\nend\n@define\nmade",
        "include(ARGS[1])\nfrom_there()",
        "\"Doubles.\"\nfunction twice(x::T)::T where {T}\n 2x\nend\ntwice(1); many(xs::Vararg{Int}) = xs; many(1, 2)",
        "\ufeffa = 1\r\nb = a\r\n",
        "",
    ]
        @test lint(text) == []
    end

    @testset "code that may never run only warns" begin
        for text in ("rand() > 2 && absent()", "try absent() catch end", "unused() = absent()")
            @test summary(text) == [("undefined_name", "warning", 1)]
        end
        @test summary("using GLMakie\nlines(1:2)") == [("missing_package", "warning", 1)]
        @test summary("try\n using Absent\ncatch end") == [("missing_package", "warning", 2)]
    end

    @testset "nothing runs, expands or loads" begin
        mark = joinpath(FOLDER, "mark")
        @test lint("using Pantry\nmacro m()\n touch($(repr(mark)))\nend\n@m\ntouch($(repr(mark)))") == []
        @test !ispath(mark)
        @test !Base.root_module_exists(Base.identify_package("Pantry"))
    end

    @testset "includes" begin
        folder = mkpath(joinpath(FOLDER, "project", "parts")) |> dirname
        write(joinpath(folder, "parts", "grid.jl"), "cells = 1\nsqrt(1, 2, 3)")
        found = only(lint("include(joinpath(@__DIR__, \"parts\", \"grid.jl\"))\ncells"; folder, confined = true))
        @test (found.file, found.line, found.check) == (joinpath("parts", "grid.jl"), 2, "argument_count")

        write(joinpath(folder, "loop.jl"), "include(\"loop.jl\")")
        @test summary("include(\"loop.jl\")"; folder) == [("include", "error", 1)]

        write(joinpath(FOLDER, "outside.jl"), "private_word")
        symlink(joinpath(FOLDER, "outside.jl"), joinpath(folder, "link.jl"))
        for path in ("../outside.jl", "link.jl", joinpath(FOLDER, "outside.jl"))
            @test summary("include($(repr(path)))"; folder) == [("undefined_name", "error", 1)]
            @test summary("include($(repr(path)))"; folder, confined = true) == [("include", "warning", 1)]
        end
    end
end

filter!(!=(FOLDER), LOAD_PATH)

end
