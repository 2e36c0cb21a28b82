"""
Records a fault at the line where `word` stands. An error stops the run, so it is kept for code that will be reached:
a fault in a branch, in a `try`, or in a function that nothing mentions is a warning.
"""
function fault!(script::Script, place::Place, check::String, word::String, cause::String, fix::String; sure = true)
    place.reach == opaque && return nothing
    is_reached = place.reach == certain && (isnothing(place.owner) || place.owner in script.mentioned)
    severity = sure && is_reached ? "error" : "warning"
    file, line = place.file.name, line_of(word, place)
    push!(script.findings, Finding(check, severity, "$file:$line: $cause", fix, file, line))
    return nothing
end

"The parser gives a line only to each statement, and a call may go on for many."
function line_of(word::String, place::Place)
    isempty(word) && return place.line
    pattern = Regex("^[^#]*(?<![\\w!])\\Q$word\\E(?![\\w!])")
    lines = place.file.lines
    for line in max(place.line, 1):min(place.line + 200, length(lines))
        occursin(pattern, lines[line]) && return line
    end
    return place.line
end

quoted(names::Vector) = join(String["`$name`" for name in names], ", ")
