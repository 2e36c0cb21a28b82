# The packages that a script can run without. Any other may change the simulator just by being loaded.

"Plotting packages, each with the vocabulary that it brings in."
const PLOTTING_PACKAGES = Dict{Symbol,Symbol}(
    Symbol(name) => vocabulary for (vocabulary, names) in (
        :makie => "Makie GLMakie CairoMakie WGLMakie RPRMakie GeoMakie GraphMakie AlgebraOfGraphics JutulViz",
        :plots => "Plots StatsPlots GR PlotlyJS PlotlyBase PlotlyLight UnicodePlots PGFPlotsX Gadfly Measures",
        :pyplot => "PyPlot PythonPlot Seaborn SlimPlotting",
        :colours => "Colors ColorSchemes ColorTypes LaTeXStrings MakieThemes PlotThemes NetworkLayout LayeredLayouts",
    ) for name in split(names)
)

"Packages that do nothing to a result until the script uses one of their names."
const PASSIVE_PACKAGES = Set(Symbol.(split("""
    Revise DrWatson BenchmarkTools Infiltrator Debugger Profile ProfileView PProf OhMyREPL ProgressMeter ProgressBars
    ProgressLogging TerminalLoggers TimerOutputs PrettyTables Literate
    CSV DataFrames Tables XLSX JSON JSON3 YAML JLD JLD2 BSON MAT NPZ HDF5 NCDatasets FileIO DelimitedFiles WriteVTK
    Glob Images PyCall ArgParse Parameters UnPack
    Statistics StatsBase Distributions Interpolations SpecialFunctions QuadGK Roots Optim LBFGSB LsqFit StaticArrays
    DataStructures OrderedCollections Unitful GaussianRandomFields ImageFiltering FFTW
    LoggingExtras HYPRE AMGCLWrap MKL CUDA AMGX""")))

is_dispensable(name::Symbol) = haskey(PLOTTING_PACKAGES, name) || name in PASSIVE_PACKAGES

"Whether `using` would find the package's source."
function is_installed(name::Symbol)
    name in (:Base, :Core, :Main, :.) && return true
    identity = Base.identify_package(String(name))
    return identity !== nothing && (Base.root_module_exists(identity) || Base.locate_package(identity) !== nothing)
end

"A package that is in this process, as the simulator's own dependencies are, whether or not the project lists it."
function loaded_package(name::Symbol)
    packages = Base.loaded_modules_array()
    position = findfirst(package -> nameof(package) === name, packages)
    return position === nothing ? nothing : packages[position]
end

"Whether a function of the simulator draws, and so needs a Makie back end."
draws(name::Symbol) = name === :independent_figure || (startswith(String(name), "plot_") && name !== :plot_primitives)

"Whether a function of Pkg needs the network or changes a project."
installs(name::Symbol) =
    name in (:add, :develop, :instantiate, :resolve, :update, :rm, :pin, :free, :build, :precompile, :gc, :status)
