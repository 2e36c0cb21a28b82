# Linting a faulty script while the package builds saves a worker from compiling the linter.
if ccall(:jl_generating_output, Cint, ()) == 1
    for text in (
        """
        using Base.Threads, Absent
        import Base: length as size_of, lenght
        include(joinpath(@__DIR__, "absent.jl"))
        setup_resevoir_grid = setup_reservoir_grid
        """,
        """
        struct Cell{T<:Real} <: Number; size::T; end
        module Inner; export f; end
        const B = Base
        function build(n::Int, m = 1; depth = 0.0, kwarg...) where {T}
            global total = [i for i in 1:n if i > m]
            try sort(total; kwarg...) catch problem; @info "failed" problem end
        end
        @enum Side left right
        for step in 1:3; let x = step; map(y -> x + y, 1:2) end end
        a, b = build(1; rve = true, by = 1, by = 2), build(n = 1), build(), B.lenght(1), sqrt(1, 2), undefined_thing
        open("file"; unheard_of = 1) do io end
        Dict(:a => 1); split("a"; limt = 1); abs(1; y = 2); range(1, 2; length = 3); step
        """,
        "f(1, ",
    )
        report(joinpath(@__DIR__, "script.jl"), text, true, 10^6, 32)
    end
    survey(@__DIR__)
    let script = Script(folder = "", confined = true, max_bytes = 0, max_nesting = 0, unloaded = ["Absent"])
        place = Place(SourceFile("", "", String[]), 1, certain, nothing)
        call = Call(callee = :f, scope = Scope(), place = place, keywords = [:perm, :wels])
        check_near_misses(script, call, :f, [:permeability, :wells])
        may_gain_methods(script, lint)
        submodules(@__MODULE__)
    end
    for (compiled, types) in (
        (solver_options, ()),
        (renamed!, (Script, Symbol, Place, Bool)),
        (check_old_keyword, (Script, Call, Symbol, Symbol)),
        (no_methods!, (Script, Call, Symbol)),
    )
        precompile(compiled, types)
    end
    foreach(empty!, (SURVEYS, SIGNATURES, FLOWS))
end
