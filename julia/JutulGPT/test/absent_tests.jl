module AbsentTests

using Test
import JutulGPT

include("running.jl")

"Stands for the simulator. Its plotting throws as Jutul's does without a back end."
const FOLDER = mktempdir()
write(joinpath(FOLDER, "Solver.jl"), """
module Solver
export simulate, plot_mesh, plot_well!
simulate(values; rate = 1) = sum(values)
plot_mesh(mesh) = error("Plotting is not available.")
function plot_well! end
end
""")
write(joinpath(FOLDER, "Unlisted.jl"), "module Unlisted\nexport seven\nseven() = 7\nend")
const LOAD_PATH_BEFORE = copy(LOAD_PATH)
push!(LOAD_PATH, FOLDER)
import Solver, Unlisted
rm(joinpath(FOLDER, "Unlisted.jl"))
filter!(!=("@v#.#"), LOAD_PATH)
JutulGPT.is_watched(::Val{:Solver}, name::Symbol) = name === :simulate

@testset "plotting is skipped, and the rest computes what it would: $name" for (name, source) in [
    "Makie" => raw"""
        using Solver, GLMakie, CairoMakie
        GLMakie.activate!()
        values = [3, 2]
        function draw!(ax::Axis, other::Makie.Axis, y; colours = Makie.wong_colors())
            lines!(ax, y; color = colours[mod1(3, length(colours))], label = L"\alpha")
            ax.title[] = "t"; ax.xticks = 1:2
        end
        fig = Figure(size = (1, 2)); ax = Axis(fig[1, end + 1]); fig[2, :] = Legend(fig, ax)
        draw!(ax, ax, push!(values, 4))
        fig, ax, drawn = plot_mesh(values); plot_well!(ax, Point2f.(values, values))
        step = Observable(1); shown = @lift values[$step]
        record(fig, "a.mp4", 1:2; framerate = 1) do i
            step[] = i; values[i] += 1
        end
        with_theme(theme_dark()) do; push!(values, 1) end
        mesh = 2
        save("a.png", fig); wait(display(fig)); @time plot_mesh(1)
        answer = simulate(values) * mesh
        """,
    "Plots" => """
        using Solver, Plots, Colors, Plots.PlotMeasures
        values, panels = Int[], []
        movie = @animate for i in 1:3
            push!(values, 4i); push!(panels, plot(values, margin = 5mm, c = RGB(1, 0, 0))); title!("a")
        end every 2
        gif(movie, "a.gif"); plot(panels..., layout = @layout [a; b c]); savefig("a.png")
        answer = simulate(values)
        """,
    "PyPlot" => """
        using Solver
        import PyPlot as plt
        using PyPlot: imshow as show_image
        fig, axes = plt.subplots(1, 2); axes[1].set_title("a"); show_image(ones(2, 2)).set_clim(0, 1)
        show(); close("all")
        answer = simulate([24])
        """,
    "loaded late" => "using Solver\nload() = @eval using GLMakie\nload()\nif true\n using Plots\n savefig(1)\nend\nanswer = 24",
    "no package named" => "using Solver\nfig, ax = plot_mesh(1)\nanswer = simulate([24])",
]
    (; answer, ending) = run(source)
    @test occursin("\"failure\":null", ending)
    @test answer == 24
    @test occursin(r"\"omissions\":\[\[\"(plotting\",\"(GLMakie|Plots|PyPlot)|drawing\",\"plot_mesh)\"", ending)
end

@testset "what may feed a simulation stops the script: $(repr(code))" for (code, lack) in [
    "rate = histogram([1, 2]).weights[1] * 2; simulate([1]; rate)" => "value",
    "values = zeros(2); values[1] = cgrad(:viridis)[0.5].r" => "value",
    "if default(:dpi) == 100; n = 1 end" => "value",
    "for x in xlims(plot()); end" => "value",
    "plot() do x; simulate([x]) end" => "value",
    "rate = try Float64(xlims()[1]) catch; 1.0 end" => "value",
    "set_permeabilty!([1])" => "name",
    "rate = try CSV.read(\"a\") catch; 1.0 end" => "name",
]
    (; answer, ending) = run("using Solver, Plots, CSV\nsolve() = simulate([1])\n$code\nanswer = solve()")
    @test answer === nothing
    @test occursin("\"lack\":\"$lack\",\"may_yet_solve\":true", ending)
end

@testset "after the last solve, no more can follow" begin
    source = "using Solver, CSV\nsolve() = simulate([1])\nanswer = solve()\ninclude(\"out.jl\")\nprintln(answer)"
    @test occursin("\"lack\":\"name\",\"may_yet_solve\":false", run(source, out = "CSV.write(answer)").ending)
    @test occursin("\"lack\":null", run("using Plots\nsqrt(-1)").ending)
    @test occursin("\"lack\":null", run("using Plots\nmod1(1, \"a\")").ending)
end

@testset "other absent packages" begin
    @test occursin("Package Private not found", run("using Private").ending)
    @test run("answer = try\n @eval using GLMakie\n 1\ncatch\n 2\nend").answer == 2
    @test run("using Unlisted\nimport Unlisted as U\nusing Unlisted: seven as s\nanswer = seven() + U.seven() + s()").answer == 21
    @test run("using Revise\nincludet(\"part.jl\")", part = "answer = 3").answer == 3
end

@testset "DrWatson's folders are those of the script's project" begin
    source = """
        using DrWatson
        touch("Project.toml")
        @quickactivate "Study"
        answer = relpath.((srcdir("a.jl"), datadir(), projectdir()))
        """
    @test run(source).answer == (joinpath("src", "a.jl"), "data", ".")
end

@testset "nothing is installed" begin
    (; answer, ending) = run("using Pkg\nPkg.activate(\".\"; io = devnull); Pkg.instantiate(); Pkg.add(\"A\"); pkg\"add B\"\nanswer = readdir()")
    @test answer == ["main.jl"]
    @test occursin(r"Pkg.instantiate.*Pkg.add.*add B.*activation", ending)
end

@testset "a solver that is named in a constructor is reported" begin
    ending = run("using Solver\n\nstruct Run\n total\n Run() = new(simulate([1]))\nend").ending
    @test occursin(r"\"untraced\":\[\[\"[^\"]*main.jl\",3", ending)
end

copy!(LOAD_PATH, LOAD_PATH_BEFORE)

end
