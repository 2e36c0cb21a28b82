function check_call(script::Script, call::Call)
    name = last_name(call.callee)
    (isnothing(name) || Base.isoperator(name) || call.place.reach == opaque) && return
    check_repeats(script, call, name)
    candidates = methods_named(script, call.callee, call.scope)
    isnothing(candidates) && return
    isempty(candidates) && return no_methods!(script, call, name)
    check_old_unpacking(script, call, candidates)
    signatures = Signature[signature(method) for method in candidates]
    if !any(signature -> takes(signature, argument_count(call)), signatures)
        check_positions(script, call, name, call.keywords, signatures) || wrong_count!(script, call, name, signatures)
    elseif !isempty(call.keywords)
        accepted = gather!(Accepted(), script, candidates, argument_count(call))
        if !accepted.takes_any
            check_keywords(script, call, name, unique(accepted.names), signatures)
        elseif candidates[1] isa Method && is_simulator(candidates[1].module)
            check_near_misses(script, call, name, accepted.names)
        end
    end
end

"Where any keyword is taken, one that is nearly a declared one was probably meant as that."
function check_near_misses(script::Script, call::Call, name::Symbol, declared::Vector{Symbol})
    for keyword in call.keywords
        word = String(keyword)
        (keyword in declared || length(word) < 4) && continue
        shortened = findfirst(other -> occursin(Regex("^\\Q$word\\E[a-z]+\$"), String(other)), declared)
        meant = isnothing(shortened) ? nearest(keyword, declared, length(word) < 10 ? 1 : 2) : declared[shortened]
        isnothing(meant) && continue
        cause = "`$name` takes any keyword, but `$word` is not one that it declares, so it may have no effect."
        fault!(script, call.place, "unknown_keyword", word, cause, "Did you mean `$meant`?"; sure = false)
    end
end

"Code that cannot be read may add any method."
function call_fault!(script::Script, call::Call, check::String, word::Symbol, cause::String, fix::String)
    fault!(script, call.place, check, String(word), cause, fix; sure = !script.has_hidden_code)
end

function check_repeats(script::Script, call::Call, name::Symbol)
    for (index, keyword) in enumerate(call.keywords)
        findfirst(==(keyword), call.keywords) == index && continue
        fault!(script, call.place, "syntax", String(keyword), "`$name` is given `$keyword` twice.", "Remove one.")
    end
end

function no_methods!(script::Script, call::Call, name::Symbol)
    (isempty(script.unloaded) && !draws(name)) || return
    fix = "Call a concrete type, or load the package that implements it."
    call_fault!(script, call, "argument_count", name, "`$name` has no methods.", fix)
end

function wrong_count!(script::Script, call::Call, name::Symbol, signatures::Vector{Signature})
    cause = "`$name` has no method with $(call.count) positional argument$(call.count == 1 ? "" : "s")."
    call_fault!(script, call, "argument_count", name, cause, "Call it as $(usage(name, signatures, call)).")
end

"Whether some of the keywords are the names of positional arguments."
function check_positions(script::Script, call::Call, name::Symbol, keywords::Vector, signatures::Vector{Signature})
    function lacks(signature::Signature, keyword::Symbol)
        remaining = signature.positional[min(call.count, end)+1:end]
        return any(argument -> String(keyword) in [argument; split(argument, "_or_")], remaining)
    end
    missed = filter(keyword -> any(signature -> lacks(signature, keyword), signatures), keywords)
    isempty(missed) && return false
    fitting = filter(signature -> any(keyword -> lacks(signature, keyword), missed), signatures)
    cause = "`$name` takes $(quoted(missed)) by position, not as $(length(missed) == 1 ? "a keyword" : "keywords")."
    call_fault!(script, call, "keyword_for_positional", missed[1], cause, "Call it as $(usage(name, fitting, call)).")
    return true
end

function check_keywords(script::Script, call::Call, name::Symbol, accepted::Vector, signatures::Vector{Signature})
    unknown = filter(!in(accepted), call.keywords)
    (isempty(unknown) || check_positions(script, call, name, unknown, signatures)) && return
    if isempty(accepted)
        cause = "`$name` takes its arguments by position and has no keywords, but is given $(quoted(unknown))."
        fix = "Call it as $(usage(name, signatures, call))."
        return call_fault!(script, call, "keyword_for_positional", unknown[1], cause, fix)
    end
    for keyword in unknown
        check_old_keyword(script, call, name, keyword) && continue
        more = length(accepted) > 25 ? " and $(length(accepted) - 25) more" : ""
        fix = something(did_you_mean(keyword, accepted), "Its keywords are $(quoted(first(accepted, 25)))$more.")
        is_the_simulators(script, call) && (fix = or_other_release(fix, script, keyword, accepted))
        call_fault!(script, call, "unknown_keyword", keyword, "`$name` has no keyword `$keyword`.", fix)
    end
end

function is_the_simulators(script::Script, call::Call)
    callee = meaning(script, call.callee, call.scope)
    return callee isa Some && something(callee) isa Union{Function,Type} && is_simulator(parentmodule(something(callee)))
end

"The three ways to call the function that are nearest to this call."
function usage(name::Symbol, signatures::Vector{Signature}, call::Call)
    given = call.count + count(keyword -> !any(signature -> keyword in signature.keywords, signatures), call.keywords)
    forms = String[]
    for signature in sort(signatures; by = signature -> abs(length(signature.positional) - given))
        keywords = join(first(signature.keywords, 4), ", ") * (length(signature.keywords) > 4 ? ", ..." : "")
        push!(forms, "`$name($(join(signature.positional, ", "))$(isempty(keywords) ? "" : "; ")$keywords)`")
    end
    return join(first(unique(forms), 3), " or ")
end
