function walk_file(script::Script, path::String, text::String, scope::Scope, reach::Reach)
    file = SourceFile(path, relpath(path, script.folder), String.(split(text, '\n')))
    place = Place(file, 1, reach, nothing)
    code = Meta.parseall(text; filename = path)
    if !isempty(code.args) && Meta.isexpr(code.args[end], (:error, :incomplete))
        syntax_fault!(script, place, code.args[end].args[1])
        script.has_hidden_code = true
        return
    end
    push!(script.including, path)
    push!(script.included, path)
    walk(script, code, scope, place)
    pop!(script.including)
    return
end

"Only the first fault is reported: the parser's later ones mostly follow from it."
function syntax_fault!(script::Script, place::Place, @nospecialize(failure))
    detail = failure isa Meta.ParseError ? failure.detail : nothing
    detail isa Base.JuliaSyntax.ParseError || error("Julia's parser failed on $(place.file.name): $failure")
    diagnostic = detail.diagnostics[findfirst(diagnostic -> diagnostic.level == :error, detail.diagnostics)]
    line, column = Base.JuliaSyntax.source_location(detail.source, diagnostic.first_byte)
    last_line = something(findlast(text -> !all(isspace, text), place.file.lines), 1)
    fix = if detail.incomplete_tag == :none
        "Correct the code at column $column, or close a bracket or quote that an earlier line left open."
    else
        "The file ends inside a block, bracket, string or comment. Close it."
    end
    cause = "syntax error: $(rstrip(diagnostic.message, '.'))."
    fault!(script, on_line(place, min(line, last_line)), "syntax", "", cause, fix)
end

function walk_include(script::Script, arguments::Vector{Any}, scope::Scope, place::Place)
    written = length(arguments) == 1 ? literal_path(arguments[1], place.file) : nothing
    followed = !isnothing(written) && !('\0' in written) && follow(script, written, scope, place)
    script.has_hidden_code |= !followed
    return
end

function follow(script::Script, written::String, scope::Scope, place::Place)
    path = normpath(joinpath(dirname(place.file.path), written))
    name = repr(isabspath(written) ? basename(written) : written)
    function refuse(cause, fix, sure)
        fault!(script, place, "include", "include", "$name $cause.", fix; sure)
        return false
    end
    if script.confined && !is_within(path, script.folder)
        return refuse("is outside the script's folder, so it was not read", "Put the file beside the script.", false)
    elseif !isfile(path)
        may_be_made = any(in(script.mentioned), (:write, :open, :cp, :mv, :download, :run))
        return refuse("does not exist", "Give its path from the folder of $(place.file.name).", !may_be_made)
    elseif path in script.including
        return refuse("includes itself", "Remove this `include`.", true)
    elseif path in script.included
        # Its names are known already, unless they went into another module.
        return isempty(script.own_modules)
    elseif filesize(path) > script.max_bytes || length(script.including) >= script.max_nesting
        return refuse("is too large or too deeply included to be linted", "Keep data in a data file.", false)
    end
    text = read(path, String)
    isvalid(text) || return refuse("is not UTF-8 text, so it was not linted", "Save it as UTF-8.", false)
    # From within a function or a loop, the file runs at some later time, or never.
    reach = isnothing(scope.parent) ? place.reach : max(place.reach, possible)
    walk_file(script, path, text, module_scope(scope), reach)
    return true
end

"By its spelling first, so that nothing outside is even looked up, and then through links."
function is_within(path::String, folder::String)
    startswith(path, joinpath(folder, "")) || return false
    return ispath(path) && startswith(realpath(path), joinpath(realpath(folder), "")) || !has_link(path, folder)
end

function has_link(path::String, folder::String)
    return length(path) > length(folder) && (islink(path) || has_link(dirname(path), folder))
end

"The path that the code spells with strings, `joinpath` and `@__DIR__`, or `nothing`."
function literal_path(@nospecialize(code), file::SourceFile)
    code isa String && return code
    Meta.isexpr(code, :macrocall, 2) && code.args[1] === Symbol("@__DIR__") && return dirname(file.path)
    is_joined = Meta.isexpr(code, :call) && code.args[1] === :joinpath && length(code.args) > 1
    is_joined || Meta.isexpr(code, :string) || return nothing
    parts = String[]
    for part in code.args[1+is_joined:end]
        text = literal_path(part, file)
        isnothing(text) && return nothing
        push!(parts, text)
    end
    return is_joined ? joinpath(parts) : join(parts)
end
