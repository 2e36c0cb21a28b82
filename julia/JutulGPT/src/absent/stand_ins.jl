# What an absent package's names do. The arguments of a skipped call are still evaluated, with all their effects.

"""
The result of plotting that was skipped. It can be called, indexed and passed to more plotting, but it is no number,
condition or collection, so code that needs its value throws.
"""
struct SkippedPlot
    SkippedPlot(@nospecialize(arguments...); @nospecialize(keywords...)) = new()
end

const SKIPPED = SkippedPlot()

(::SkippedPlot)(@nospecialize(arguments...); @nospecialize(keywords...)) = SKIPPED
Base.getproperty(::SkippedPlot, name::Symbol) = name in MAKIE_NAMES ? plotting_stand_in(name) : SKIPPED
Base.setproperty!(::SkippedPlot, ::Symbol, @nospecialize(value)) = value
Base.indexed_iterate(::SkippedPlot, i::Int, @nospecialize(state = 1)) = (SKIPPED, i + 1)
Base.broadcastable(::SkippedPlot) = Ref(SKIPPED)
for name in words("getindex setindex! lastindex length get push! empty! delete! notify display wait close")
    @eval Base.$name(::SkippedPlot, @nospecialize(arguments...)) = SKIPPED
end
for name in (:+, :-, :*, :/, :mod, :mod1, :rem)
    @eval Base.$name(::SkippedPlot, ::Union{Real,SkippedPlot}) = SKIPPED
    @eval Base.$name(::Real, ::SkippedPlot) = SKIPPED
end

"Return `value`, unless it is skipped plotting, which must not decide anything."
@inline computed(value) = value
computed(::SkippedPlot) = throw(ArgumentError("the value of a SkippedPlot is needed"))

is_skipped(@nospecialize(value)) = value isa Union{SkippedPlot,AbstractArray{SkippedPlot}}

"Whether a call is `show()`, `close()` or `close(\"all\")`, for which only PyPlot gives Julia's functions a method."
is_for_pyplot(call::Expr) = call in (:(show()), :(close()), :(close("all")))

function skipped_without_pyplot(@nospecialize(f))
    active = SESSION[]
    is_absent(one::Omission) = get(PLOTTING_PACKAGES, Symbol(one.name), nothing) === :pyplot
    return f in (show, close) && active !== nothing && any(is_absent, active.omissions) ? SKIPPED : f
end

"Run the body of an animation for each frame, since it may do more than draw."
function record_frames(@nospecialize(body), @nospecialize(figure), @nospecialize(path), @nospecialize(frames = (SKIPPED,)); _...)
    foreach(body, frames)
    return path
end

run_themed(@nospecialize(body), @nospecialize(theme...); _...) = body()

save_figure(@nospecialize(arguments...); _...) = any(is_skipped, arguments) ? SKIPPED : computed(SKIPPED)

animation_macro(::LineNumberNode, ::Module, @nospecialize(arguments...)) =
    Expr(:block, esc(arguments[findfirst(part -> Meta.isexpr(part, (:for, :while)), arguments)]), SKIPPED)

drawing_macro(::LineNumberNode, ::Module, @nospecialize(arguments...)) =
    any(sets_up_a_case, arguments) ? Expr(:call, computed, SKIPPED) : SKIPPED

"The real value where the package that owns it is loaded: the script may get it from there too, and use it for data."
function real_or(package::Symbol, name::Symbol, @nospecialize(otherwise))
    owner = loaded_package(package)
    return owner === nothing ? otherwise : getglobal(owner, name)
end

function plotting_stand_in(name::Symbol)
    name === :record && return record_frames
    name === :with_theme && return run_themed
    name === :save && return real_or(:FileIO, name, save_figure)
    name === :latexstring && return real_or(:LaTeXStrings, name, SKIPPED)
    name === Symbol("@L_str") && return real_or(:LaTeXStrings, name, drawing_macro)
    name in (Symbol("@animate"), Symbol("@gif")) && return animation_macro
    startswith(String(name), '@') && return drawing_macro
    # A type can stand in a signature, as in `ax::Axis`.
    return isuppercase(first(String(name))) && !haskey(PLOTTING_PACKAGES, name) ? SkippedPlot : SKIPPED
end

"A path in the project that holds the script, which is the one that DrWatson activates."
function project_path(parts...)
    project = Base.current_project(dirname(PROGRAM_FILE))
    project === nothing && error("DrWatson's folders need a Project.toml in or above the script's folder.")
    return joinpath(dirname(project), parts...)
end

"The form with a symbol also loads the project's own package."
activation_macro(::LineNumberNode, ::Module, @nospecialize(name = nothing)) =
    name isa QuoteNode ? Expr(:using, Expr(:., name.value)) : nothing

"What `name` stands for in the script's module `target`, for a package with this vocabulary."
function stand_in(vocabulary::Symbol, name::Symbol, target::Module)
    vocabulary === :Revise && return Includer(target)
    vocabulary === :DrWatson || return plotting_stand_in(name)
    name === Symbol("@quickactivate") && return activation_macro
    name === :quickactivate && return Returns(nothing)
    name === :projectdir && return project_path
    folder = chopsuffix(String(name), "dir")
    return (parts...) -> project_path(folder, parts...)
end
