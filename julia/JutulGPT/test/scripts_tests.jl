module ScriptTests

using Test
import JutulGPT
import Random

# Any package can be watched. Dates stands for the simulator here, since it has types, keywords and a global.
import Dates
JutulGPT.is_watched(::Val{:Dates}, name::Symbol) = name in (:simulate, :Date, :tonext)

include("running.jl")

@testset "calls are seen however they are written" begin
    (; calls, answer) = run("""
        import Dates as D
        using Dates: Date as Day
        include("part.jl")
        made = Day
        answer = (
            D.Date(2020),
            made(2021),
            2022 |> Day,
            Day.([2023]),
            map(Day, [2024]),
            later(),
        )
        @time Day(2026)
        Threads.@threads for year in 2027:2027
            Day(year)
        end
        """, part = "\nlater(start = Day(2025)) = start")
    @test [call[2:3] for call in calls] == [
        ("main.jl", 6), ("main.jl", 7), ("main.jl", 8), ("main.jl", 9), ("main.jl", 10), ("part.jl", 2),
        ("main.jl", 13), ("main.jl", 15),
    ]
    @test answer == (Dates.Date.(2020:2022)..., [Dates.Date(2023)], [Dates.Date(2024)], Dates.Date(2025))
end

@testset "a keyword has its own line, and a splatted one its call's" begin
    (; ending) = run("""
        using Dates
        options = (limit = 99,)
        Dates.tonext(Date(2020);
            options...,
            same = true) do day
            dayofweek(day) == 1
        end
        """)
    @test occursin("\"limit\":99,\"same\":true", ending)
    @test occursin("\"limit\":3,\"same\":5", ending)
end

@testset "writes are seen by row and by key" begin
    (; writes, answer) = run("""
        table, entries = zeros(4, 2), Dict{Symbol,Int}()
        table[1, :] .= 1
        row = view(table, 2, :); row .+= 2
        @. table[3, 2:end] = 3
        entries[:key] = 1
        answer = table
        """)
    @test writes == [("1", 2), ("2", 3), ("3", 4), ("key", 5)]
    @test answer == [1 1; 2 2; 0 3; 0 0]
end

@testset "rewriting keeps the meaning and the inferred types" begin
    (; answer, ending) = run(raw"""
        module Inner
            "A docstring."
            struct Pair2{T}
                x::T
                Pair2(x) = new{typeof(x)}(x)
            end
            (p::Pair2)(y; by = abs(-1))::Float64 = p.x + by*y
        end
        macro twice(code); :(2*$(esc(code))) end
        function fill_up(x::Vector{T}) where T
            for i in eachindex(x); x[i] = T(sqrt(i)) end
            return sum(Inner.Pair2(v)(1) for v in x), Val(2)
        end
        text = "f(x) = $(string(1))"
        answer = (
            only(Base.return_types(fill_up, (Vector{Float64},))), @twice(abs(-2)), text, ccall(:abs, Cint, (Cint,), -3),
            abspath(PROGRAM_FILE) == @__FILE__, Main.text, eval(:(1 + 1)),
        )
        """)
    @test occursin("\"failure\":null", ending)
    @test answer == (Tuple{Float64,Val{2}}, 4, "f(x) = 1", 3, true, "f(x) = 1", 2)
end

@testset "a failure has the script's own lines" begin
    (; ending) = run("include(\"part.jl\")\n\nbroken()", part = "broken() = error(\"no\")")
    @test occursin(r"\"text\":\"no\",\"places\":\[\[\"[^\"]*part.jl\",1\],\[\"[^\"]*main.jl\",3", ending)
    (; answer, ending) = run("answer = 1\nx = (1 +")
    @test answer === nothing
    @test occursin("ParseError", ending)
end

@testset "exit ends the script, even inside try" begin
    (; answer, ending) = run("answer = 1\ntry exit(3) catch end\nanswer = 2")
    @test answer == 1
    @test occursin("\"exit_code\":3", ending)
end

@testset "settings are put back, and random numbers repeat" begin
    before = (pwd(), copy(LOAD_PATH), copy(ARGS), PROGRAM_FILE)
    source = "ENV[\"JUTULGPT_LEFT\"] = 1; cd(tempdir()); push!(LOAD_PATH, \"x\"); push!(ARGS, \"y\"); answer = rand()"
    @test run(source).answer == (Random.seed!(); run(source).answer)
    @test !haskey(ENV, "JUTULGPT_LEFT")
    @test (pwd(), LOAD_PATH, ARGS, PROGRAM_FILE) == before
end

@testset "what cannot be put back is reported" begin
    own = run("struct Mine end\nBase.length(::Mine) = 0\nf(x; y = 1) = x").ending
    isdefined(Core, :methodtable) && @test occursin("\"methods\":[]", own)
    @test occursin("\"globals\":[]", own)
    @test occursin("\"methods\":[{", run("import Dates\nDates.value(::Val{:left}) = 0").ending)
    @test occursin("Dates.LOCALES", run("import Dates\nDates.LOCALES[\"left\"] = Dates.ENGLISH").ending)
end

end
