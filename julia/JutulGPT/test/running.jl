"The value of the script's `answer`, the calls that it made, and the last message."
function run(source; files...)
    folder = mktempdir()
    foreach(file -> write(joinpath(folder, "$(file.first).jl"), file.second), pairs((; main = source, files...)))
    script, answer, calls, writes, ending = Module(:Script), nothing, [], [], ""
    function host(topic, text, values)
        topic == "source" && return "+" * read(match(r"\"path\":\"(.*?)\"", text)[1], String)
        ending = text
        answer = Core.eval(script, :(@isdefined(answer) ? answer : nothing))
        calls = [(m[1], basename(m[2]), parse(Int, m[3])) for m in eachmatch(r"\"name\":\"(\w+)\",\"file\":\"(.*?)\",\"line\":(\d+),\"arguments", text)]
        writes = sort([(key, write.site.line) for ((_, key), write) in JutulGPT.session().writes])
        return ""
    end
    JutulGPT.run_script(host, joinpath(folder, "main.jl"), script)
    return (; answer, calls, writes, ending)
end
