# A message is JSON, with the values of its arrays in one vector beside it.

"Send a message to the host and return its reply. The reply \"stop\" ends the script."
function tell(active::Session, topic::String, message::Record)
    reply = send(active, topic, message)
    reply == "stop" && stop(active)
    return reply
end

function send(active::Session, topic::String, message::Record)
    text, values = IOBuffer(), Float64[]
    write_json(text, values, message)
    return string(Base.invokelatest(active.host, topic, String(take!(text)), values))::String
end

function write_json(io::IOBuffer, values::Vector{Float64}, @nospecialize(x))
    if x === nothing
        print(io, "null")
    elseif x isa Union{Bool,Int,UInt}
        print(io, x)
    elseif x isa Float64
        print(io, isnan(x) ? "NaN" : isfinite(x) ? string(x) : x > 0 ? "Infinity" : "-Infinity")
    elseif x isa String
        write_string(io, x)
    elseif x isa Numbers
        print(io, "{\"\$\":[", x.id, ',', x.digest, ',', length(values), ',', length(x.values), ",[")
        join(io, x.shape, ',')
        print(io, "]]}")
        append!(values, x.values)
    elseif x isa Record
        print(io, "{\"\$\":[", x.id, ',')
        write_string(io, x.type)
        print(io, ']')
        for (name, value) in x.fields
            print(io, ',')
            write_string(io, name == "\$" ? "\$\$" : name)
            print(io, ':')
            write_json(io, values, value)
        end
        print(io, '}')
    else
        print(io, '[')
        for (i, item) in enumerate(convert(Vector{Any}, x)::Vector{Any})
            i > 1 && print(io, ',')
            write_json(io, values, item)
        end
        print(io, ']')
    end
    return nothing
end

function write_string(io::IOBuffer, text::String)
    print(io, '"')
    for character in text
        if !isvalid(character)
            print(io, '\ufffd')
        elseif character < ' ' || character == '"' || character == '\\'
            print(io, "\\u", string(UInt16(character), base = 16, pad = 4))
        else
            print(io, character)
        end
    end
    print(io, '"')
end
