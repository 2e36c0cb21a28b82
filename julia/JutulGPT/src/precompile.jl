"Compile every method of a module for its declared types. Unspecialised code then needs no workload."
function precompile_methods(owner::Module)
    for name in names(owner, all = true)
        isdefined(owner, name) || continue
        value = getglobal(owner, name)
        value isa Function || continue
        foreach(method -> method.module === owner && precompile(method.sig), methods(value))
    end
end

if ccall(:jl_generating_output, Cint, ()) == 1
    let source = "f(x; y = 1) = x\na = [f(1, y = 2)]\n@time a[1] = 2\na .= map(f, a) |> f", active = Session(host = nothing)
        rewrite(Rewriter(active, "", 1), Meta.parseall(source), line_twin(source))
        write_json(IOBuffer(), Float64[], Any[take_trace!(active), reflect(Dict(:a => (b = [1.0], c = (1, "d"))))])
        Baseline()
    end
    precompile_methods(@__MODULE__)
end
