"""Numbers that belong together: 20 x 20 x 3, "500, 50 and 200 mD", "four injectors", "layer 2"."""

from itertools import pairwise
from typing import TypeGuard

from jutulgpt.agent.reading.quantities import Measure, Number, measure_named
from jutulgpt.agent.reading.tokens import Quantity, Term, Token, has, says

RATIOS = """porosity kv_kh mobility_ratio viscosity_ratio saturation residual trapped exponent endpoint skin count
seed dykstra api specific_gravity volume_factor net_to_gross"""
UNITLESS = frozenset(RATIOS.split())
DIMENSIONED = """permeability viscosity density compressibility pressure entry_pressure reference_pressure temperature
gradient rate length width thickness square size area depth radius diameter spacing time salinity relief dip correlation
deviation heat_capacity conductivity contact datum step"""
PROPERTIES = UNITLESS | frozenset(DIMENSIONED.split())
PHASES = frozenset({"water", "oil", "gas", "rock", "liquid"})
OWNERS = frozenset({"injector", "producer", "well", "reservoir", "caprock", "cell", "layer", "boundary"})
COUNTED = ("well", "layer", "cell", "cycle", "step")
SEPARATORS = (",", ";", "and", "&", "/", "or", "vs", "vs.", "versus", "against", "over")
ORDINALS = {"first": 1, "second": 2, "third": 3, "last": -1}


def _at(tokens: list[Token], index: int) -> Token | None:
    return tokens[index] if 0 <= index < len(tokens) else None


def _is_whole(token: Token | None) -> TypeGuard[Quantity]:
    return (
        isinstance(token, Quantity)
        and (token.shape, token.kind) == ("one", "bare")
        and token.numbers[0].written.is_integer()
        and not token.numbers[0].doubt
    )


def _share_unit(quantity: Quantity) -> None:
    """In "500 x 500 x 10 m" and "1, 5 and 20 cP", a unit holds for the bare numbers before it."""
    for later, earlier in pairwise(reversed(quantity.numbers)):
        earlier.measure = earlier.measure or later.measure


def _join_products(tokens: list[Token]) -> list[Token]:
    joined: list[Token] = []
    for token in tokens:
        left, sign = _at(joined, len(joined) - 2), _at(joined, len(joined) - 1)
        is_times = says(sign, "x", "×", "*", "by")
        if (
            is_times
            and isinstance(token, Quantity)
            and isinstance(left, Quantity)
            and "cell" not in (left.shape, token.shape)
        ):
            joined.pop()
            left.numbers += token.numbers
            left.shape = "product"
        else:
            joined.append(token)
    return joined


def _number_layers(tokens: list[Token]) -> list[Token]:
    kept: list[Token] = []
    for token in tokens:
        last = _at(kept, len(kept) - 1)
        if isinstance(token, Term) and token.has("layer"):
            token.layer = next((n for tag, n in ORDINALS.items() if tag in token.tags), None)
        if says(last, "layer", "zone") and last.layer is None and _is_whole(token):
            number = int(token.numbers[0].written)
            kept[-1] = Term(last.start, token.end, last.text, frozenset({"layer", "numbered"}), layer=number)
        else:
            kept.append(token)
    return kept


def _join_layer_spans(tokens: list[Token]) -> list[Token]:
    """ "Layers 1 to 3", and "perforated in the top 2 layers"."""
    joined: list[Token] = []
    for token in tokens:
        noun, first, joint = (_at(joined, len(joined) - n) for n in (3, 2, 1))
        if says(noun, "layers") and _is_whole(first) and says(joint, "to", "through", "-", "–") and _is_whole(token):
            joined[-2:] = [Quantity(first.numbers + token.numbers, "span")]
        elif (
            says(token, "layers")
            and says(first, "top")
            and _is_whole(joint)
            and any(has(t, "perforated") for t in joined[-5:])
        ):
            joined[-2:] = [Quantity([Number(first.start, first.end, 1.0), *joint.numbers], "span"), token]
        else:
            joined.append(token)
    return joined


def _mark_counts(tokens: list[Token]) -> None:
    """A whole number counts the noun that follows it, past words such as "horizontal" or "water"."""
    for index, token in enumerate(tokens):
        before = [t for t in tokens[max(index - 2, 0) : index] if isinstance(t, Term)]
        if not _is_whole(token) or any(t.tags & UNITLESS for t in before):
            continue
        for following in tokens[index + 1 : index + 5]:
            if not isinstance(following, Term) or following.text in ("at", "in", "for", "of", "to", "the", "a", "on"):
                break
            if following.has(*COUNTED) and following.layer is None:
                token.shape = "count"
            if following.has(*COUNTED, "link", "label", "stop", *PROPERTIES):
                break


def _is_subject(token: Token | None) -> bool:
    return isinstance(token, Term) and bool(token.tags & (PROPERTIES | PHASES | OWNERS | {"top", "bottom", "middle"}))


def _split_run(run: list[Quantity], before: list[Term], after: list[Token]) -> int:
    """How many of the numbers that commas and "and" connect make one list."""
    cue = next((term for term in reversed(before) if term.tags & PROPERTIES), None)
    first = run[0].kind
    is_progress = run[-1].kind == "PV" and any(term.text in ("at", "after") for term in before[-1:])
    if first == "bare" and cue and cue.tags & UNITLESS and not is_progress:
        bare = next((n for n, quantity in enumerate(run) if quantity.kind != "bare"), len(run))
        is_percent = bare < len(run) and run[bare].kind == "1" and run[0].numbers[0].written > 1
        length = bare + is_percent
    else:
        kind = next((quantity.kind for quantity in run if quantity.kind != "bare"), "bare")
        length = next((n for n, quantity in enumerate(run) if quantity.kind not in ("bare", kind)), len(run))
        while kind != "bare" and run[length - 1].kind == "bare":
            length -= 1
    # In "top at 1500 m and 20 m thick", the last number opens a statement of its own.
    following = next((token for token in after if not isinstance(token, Term) or token.tags), None)
    own_units = all(quantity.kind == first for quantity in run[:length]) and (first != "bare" or cue)
    opens = _is_subject(following) and not (has(following, "layer") and has(following, "plural", "each"))
    if length == len(run) > 1 and own_units and opens and (length == 2 or cue) and any(map(_is_subject, before)):
        return length - 1
    return length


def _names_axes(before: list[Term]) -> bool:
    """As in "cells: [20, 20, 3]"."""
    tags = {tag for term in before for tag in term.tags}
    is_plain = not tags & (PROPERTIES - {"size", "count"} | {"layer", "well", "compare", "trial"})
    return is_plain and "bracket" in tags and "label" in tags and bool(tags & {"cell", "grid", "size"})


def _join_lists(tokens: list[Token]) -> list[Token]:
    joined: list[Token] = []
    before: list[Term] = []
    index = 0
    while index < len(tokens):
        token = tokens[index]
        index += 1
        joined.append(token)
        if isinstance(token, Term):
            before = [] if token.has("comma") else [*before[-8:], token]
            continue
        run, ends, at = [token], [index], index
        while token.shape == "one":
            step = next((n for n in range(3) if not says(_at(tokens, at + n), *SEPARATORS)), 0)
            member = _at(tokens, at + step)
            if not step or not isinstance(member, Quantity) or member.shape != "one":
                break
            at += step + 1
            run.append(member)
            ends.append(at)
        length = _split_run(run, before, tokens[at : at + 3])
        if length > 1:
            token.numbers = [member.numbers[0] for member in run[:length]]
            token.shape, index = "product" if length == 3 and _names_axes(before) else "list", ends[length - 1]
        before = []
    return joined


def _divide(before: list[Token], per: Term, time: Measure) -> None:
    """Make a rate of "1 Mt of CO2 a year"."""
    amount = next((token for token in reversed(before) if isinstance(token, Quantity) or token.has("link")), None)
    if isinstance(amount, Quantity) and amount.kind in ("kg", "m^3", "PV"):
        for number in amount.numbers:
            number.measure = number.measure and measure_named(f"{number.measure.name}/{time.name}")
        per.unused.clear()


def _apply_unit_labels(tokens: list[Token]) -> None:
    """Give the unit of "Permeability (mD): 100" or "100 (mD)" to the number beside it."""
    for index, token in enumerate(tokens):
        if isinstance(token, Term) and token.measure and token.has("per"):
            is_ahead = token.text == "daily" and any(has(t, "rate") for t in tokens[index + 1 : index + 4])
            nearest_last = tokens[index + 5 : index : -1] if is_ahead else tokens[max(index - 4, 0) : index]
            _divide(nearest_last, token, token.measure)
        elif isinstance(token, Term) and token.measure:
            nearby = [_at(tokens, index - 1), *tokens[index + 1 : index + 4]]
            quantity = next((t for t in nearby if isinstance(t, Quantity) and t.numbers[-1].measure is None), None)
            if quantity and quantity.shape != "count":
                quantity.numbers[-1].measure = token.measure
                _share_unit(quantity)


def _settle_words_before_numbers(tokens: list[Token]) -> None:
    """ "Over 5 years" and "covers an area of 40 acres" say nothing more than their numbers; "over water" does."""
    leads_to_number, following = False, None
    for token in reversed(tokens):
        if has(token, "before_number"):
            is_adjective = has(following, *PROPERTIES)  # As in "pump pressure 100 bar".
            token.tags = frozenset() if leads_to_number and not is_adjective else frozenset({"unknown"})
            token.unused = set(token.tags)
        if isinstance(token, Quantity) or not token.tags <= PROPERTIES | {"loose", "total", "label", "bhp", "above"}:
            leads_to_number = isinstance(token, Quantity)
        following = token


def group(tokens: list[Token]) -> list[Token]:
    """One sentence's tokens, with the numbers that belong together joined."""
    _settle_words_before_numbers(tokens)
    tokens = _join_layer_spans(_number_layers(_join_products(tokens)))
    _mark_counts(tokens)
    tokens = _join_lists(tokens)
    for token in tokens:
        if isinstance(token, Quantity):
            _share_unit(token)
    _apply_unit_labels(tokens)
    return tokens
