"Edits from one word to the other, where swapping neighbours is one edit."
function distance(first::Vector{Char}, second::Vector{Char})
    costs = zeros(Int, length(first) + 1, length(second) + 1)
    for j in 0:length(second), i in 0:length(first)
        cost = max(i, j)
        if i > 0 && j > 0
            cost = min(costs[i, j+1] + 1, costs[i+1, j] + 1, costs[i, j] + (first[i] != second[j]))
            if i > 1 && j > 1 && first[i] == second[j-1] && first[i-1] == second[j]
                cost = min(cost, costs[i-1, j-1] + 1)
            end
        end
        costs[i+1, j+1] = cost
    end
    return costs[end, end]
end

letters(name::Symbol) = collect(lowercase(String(name)))

"""
The candidate that `name` most likely stands for, or `nothing`. The earlier wins a tie. Unless `edits` is given, a
third of the letters may differ, and a name also stands for a longer one that holds it, or the reverse.
"""
function nearest(name::Symbol, candidates::Vector{Symbol}, edits::Union{Int,Nothing} = nothing)
    word, text = letters(name), String(name)
    best, least = nothing, something(edits, max(1, length(word) ÷ 3)) + 1
    for candidate in candidates
        (candidate == name || abs(sizeof(String(candidate)) - sizeof(text)) >= least) && continue
        cost = distance(word, letters(candidate))
        if cost < min(least, length(word))
            best, least = candidate, cost
        end
    end
    (isnothing(best) && isnothing(edits)) || return best
    for candidate in candidates
        other = String(candidate)
        shorter, longer = sizeof(other) < sizeof(text) ? (other, text) : (text, other)
        is_enough = max(4, sizeof(longer) ÷ 3) <= sizeof(shorter) < sizeof(longer)
        is_enough && occursin(shorter, longer) && return candidate
    end
    return nothing
end
