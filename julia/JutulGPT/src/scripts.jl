"""
    run_script(host, path, blank = Module(:Script))

Run a script in a blank module. The host is asked for the text of each file (topic "source"), hears of each case and
step from the simulator's extension, and last hears how the script ended (topic "end").
"""
function run_script(@nospecialize(host), path::AbstractString, blank::Module = Module(:Script))
    active = SESSION[] = Session(; host)
    script, before = furnished(blank), Baseline()
    try
        failure = as_program(() -> evaluate(active, script, abspath(path)), abspath(path))
        send(active, "end", Base.invokelatest(ending, active, script, before, failure))
    finally
        SESSION[] = nothing
        foreach(site -> site.array = nothing, active.sites)
        Base.invokelatest(release, script)
    end
    return nothing
end

function furnished(script::Module)
    # A script takes itself to be Main, and what it put into the real one would outlive it.
    Core.eval(script, :(const Main = $script; const include = $(Includer(script)); const eval = $(Evaluator(script))))
    return script
end

struct Includer <: Function
    target::Module
end

(includer::Includer)(path::AbstractString) = includer(identity, path)

function (includer::Includer)(@nospecialize(transform), path::AbstractString)
    active = session()
    folder = isempty(active.including) ? pwd() : dirname(last(active.including))
    return include_file(active, includer.target, normpath(joinpath(folder, path)), transform)
end

struct Evaluator <: Function
    target::Module
end

function (evaluator::Evaluator)(@nospecialize(code))
    (; file, line) = session().statement
    return Core.eval(evaluator.target, rewrite(Rewriter(session(), String(file), line), code, nothing))
end

function include_file(active::Session, target::Module, path::String, @nospecialize(transform) = identity)
    source = read_source(active, path)
    tree = Meta.parseall(source, filename = path)
    statements = rewrite(Rewriter(active, path, 1), check_syntax(active, tree), line_twin(source)).args
    outer, value = active.statement, nothing
    written = Statement[Statement(code, false) for code in tree.args]
    append!(active.statements, written)
    push!(active.including, path)
    try
        for (statement, original) in zip(statements, written)
            # An included file has statements of its own, which tell how far it got.
            original.is_done = Meta.isexpr(original.code, :call) && original.code.args[1] in (:include, :includet)
            if statement isa LineNumberNode
                active.statement = statement
            else
                value = Core.eval(target, Expr(:toplevel, active.statement, Base.invokelatest(transform, statement)))
                active.stopped && stop(active)
            end
            original.is_done = true
        end
    finally
        pop!(active.including)
    end
    active.statement = outer
    return value
end

"The host decodes text, so that scripts are read as every other file is. Its reply starts with + or, for an error, -."
function read_source(active::Session, path::String)
    reply = tell(active, "source", record("path" => path, "depth" => length(active.including)))
    startswith(reply, '+') || error(reply[2:end])
    push!(active.sources, path)
    return reply[2:end]
end

"Julia would run the statements before a syntax error, and they may hold a long solve."
function check_syntax(active::Session, tree::Expr)
    for (i, statement) in enumerate(tree.args)
        Meta.isexpr(statement, (:error, :incomplete)) || continue
        i > 1 && tree.args[i-1] isa LineNumberNode && (active.statement = tree.args[i-1])
        cause = statement.args[1]
        throw(cause isa Exception ? cause : Meta.ParseError(string(cause)))
    end
    return tree
end

"Runs the script, and describes the exception that ended it, if one did."
function evaluate(active::Session, script::Module, path::String)
    project = Base.active_project()
    try
        include_file(active, script, path)
        # `@main` leaves this mark, and Julia then calls `main` after the last statement.
        Core.eval(script, :($(Expr(:isdefined, Symbol("#__main_is_entrypoint__#"))) && main(ARGS)))
        return nothing
    catch exception
        return active.stopped ? nothing : Base.invokelatest(describe_failure, active, exception, catch_backtrace())
    finally
        activated = Base.active_project()
        activated in (project, nothing) || note_omission!(active, "activation", dirname(activated), Site(path, 1))
    end
end

innermost(@nospecialize(exception)) = exception isa Union{LoadError,InitError} ? innermost(exception.error) : exception

function describe_failure(active::Session, @nospecialize(exception), backtrace)
    exception = innermost(exception)
    places = Any[Any[String(frame.file), frame.line] for frame in stacktrace(backtrace) if String(frame.file) in active.sources]
    isempty(places) && push!(places, Any[String(something(active.statement.file, "")), active.statement.line])
    context = (:limit => true, :compact => true, :color => false, :displaysize => (30, 120))
    return record(
        "type" => type_name(exception), "text" => sprint(showerror, exception; context), "places" => places,
        "lack" => lack_behind(active, exception), "may_yet_solve" => may_yet_solve(active),
    )
end

"Whether a value is the result of a solve that the host was not shown. The simulator's extension adds methods."
is_unaudited(@nospecialize(value)) = false

function ending(active::Session, script::Module, before::Baseline, @nospecialize(failure))
    unaudited = String[]
    each_global(script) do _, name, @nospecialize(value)
        Base.invokelatest(is_unaudited, value)::Bool && push!(unaudited, String(name))
    end
    return record(
        "failure" => failure, "exit_code" => active.exit_code, "trace" => take_trace!(active),
        "sources" => unique(active.sources), "files_read" => sort!(collect(active.files_read)), "unaudited" => unaudited,
        "methods" => active.may_define_methods ? foreign_methods(before, script) : Any[],
        "globals" => changed_globals(before), "packages" => new_packages(before),
        "omissions" => Any[Any[one.kind, one.name, one.file, one.line] for one in active.omissions],
        "untraced" => Any[Any[site.file, site.line] for site in active.untraced],
        "solving_packages" => solving_packages(before),
    )
end
