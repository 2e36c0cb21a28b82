# Julia's syntax tree has one line for each statement, but a call or a keyword may lie lines below it.
# A twin of the source, with its line added to each such name, parses to a tree of the same shape.
# The twin is never run, so where its shape differs all that is lost is an exact line.

const LINE_MARK = "ǁ"
const CALLED_OR_ASSIGNED = r"(?<![\w@\\'$])[\p{L}_][\w!]*(?=\.?\(|\s*=(?![=>]))|(?<=\|> )[\p{L}_][\w!]*"
const RESERVED = Set(split("""
    baremodule begin catch const do else elseif end false finally for function global if in isa let local macro
    module quote return true try where while"""))

function line_twin(source::String)
    lines = map(enumerate(eachsplit(source, '\n'))) do (number, line)
        replace(line, CALLED_OR_ASSIGNED => name -> name in RESERVED ? name : string(name, LINE_MARK, number))
    end
    return Meta.parseall(join(lines, '\n'))
end

"The twin's counterpart of the `i`th argument of `node`, or nothing."
function twin_part(@nospecialize(twin), node::Expr, i::Int)
    return twin isa Expr && twin.head == node.head && length(twin.args) == length(node.args) ? twin.args[i] : nothing
end

"The last part of a plain or dotted name, or an empty string."
function last_name(@nospecialize(node))
    node isa Symbol && return String(node)
    node isa GlobalRef && return String(node.name)
    node isa QuoteNode && return last_name(node.value)
    return Meta.isexpr(node, :., 2) ? last_name(node.args[2]) : ""
end

function marked_line(@nospecialize(twin), otherwise::Int)
    parts = split(last_name(twin), LINE_MARK)
    return length(parts) == 2 ? something(tryparse(Int, parts[2]), otherwise) : otherwise
end
