"""What only the request as a whole decides: the fluids, the layout of the wells, and values given in parts."""

import re
from collections import defaultdict
from dataclasses import replace

from jutulgpt.agent.reading.statements import Analysis, Statement
from jutulgpt.agent.reading.tokens import Term

SHALLOWEST = 300.0
"""Metres. A smaller "depth" may be a thickness."""
GIVEN = {"by_pressure": "bhp", "by_rate": "rate"}
KINDS = ("injector", "producer")
OPPOSITE = {"southwest": "northeast", "southeast": "northwest", "west": "east", "south": "north"}
OPPOSITE |= {second: first for first, second in OPPOSITE.items()}
WELLS_IN = {"quarter_five_spot": 2, "doublet": 2, "five_spot": 5, "single_well": 1}
PATTERN_NAME = re.compile(r"spot|line.?drive|qfs|q5s|pattern")
MOBILITY = {
    "favourable": (0.5, "A favourable mobility ratio is below one."),
    "unfavourable": (10.0, "An unfavourable mobility ratio is well above one; at 10 the front is clearly smeared."),
}
SYSTEM_PHASES = {"water_oil": ["water", "oil"], "water_gas": ["water", "gas"], "co2_brine": ["water", "gas"]}


def _system(analysis: Analysis) -> tuple[str, Term] | None:
    oil, gas = analysis.mention("oil", "has_oil", "api"), analysis.mention("gas", "has_gas")
    co2, heat, single = analysis.mention("co2"), analysis.mention("geothermal"), analysis.mention("single_phase")
    water, aquifer = analysis.mention("water", "has_water"), analysis.mention("aquifer")
    clashes = [(oil, gas), (oil, heat), (gas, heat), (co2, analysis.mention("has_gas")), (oil, aquifer)]
    clashes += [(gas, next((term for term in analysis.terms if term.text.startswith("flood")), None))]
    clashes += [(heat, analysis.mention("two_phase", "isothermal")), (oil or heat, analysis.mention("storage"))]
    clashes += [(oil, next((term for term in analysis.terms if {"brine", "has_water"} <= term.tags), None))]
    # Gas can be stored in an aquifer. An aquifer beside a gas field is a drive.
    is_gas_field = gas is not None and not co2 and not analysis.mention("storage", "injector")
    is_gas_field |= any({"reservoir", "has_gas"} <= term.tags for term in analysis.terms)
    clashes += [(gas if is_gas_field else None, aquifer)]
    for first, second in clashes:
        if first and second:
            complaint = f"together with '{first.text}' is more than a spec can state"
            analysis.decline(second, complaint, "A spec has water with oil, gas, CO2 or heat.", "beyond_spec")
            return None
    if single and (other := analysis.mention("two_phase", "flood") or (water if oil or gas else None) or co2):
        analysis.decline(single, f"contradicts '{other.text}'", check="contradiction")
        return None
    if single and not heat:
        if named := oil or gas or water:
            analysis.state("fluid.phase", "oil" if oil else "gas" if gas else "water", named)
        return "single_phase", single
    systems = {"geothermal": heat, "co2_brine": co2, "water_gas": gas, "water_oil": oil}
    return next(((system, term) for system, term in systems.items() if term), None)


def settle_fluids(analysis: Analysis) -> None:
    system = _system(analysis)
    if system:
        analysis.state("fluid.system", *system)
    elif (term := analysis.mention("storage")) and not analysis.doubts:
        analysis.decline(term, "does not say what is stored", "Name the fluid: CO2 or gas.")
    elif (term := analysis.mention("aquifer")) and not analysis.mention("two_phase"):
        analysis.state(
            "fluid.system", "single_phase", term, reason="An aquifer holds water, and no other fluid is named."
        )
        analysis.state("fluid.phase", "water", term, reason="An aquifer holds water.")
    is_single = analysis.stated("fluid.system") in ("single_phase", "geothermal")
    one = analysis.stated("fluid.phase") or "water"
    phases = [one] if is_single else SYSTEM_PHASES[system[0] if system else "water_oil"]
    for statement in analysis.take("_phase"):
        scope, _, name = statement.key.partition(".")
        if is_single or scope == "_phases" or statement.has("both"):
            analysis.statements += [replace(statement, key=f"fluid.{phase}.{name}") for phase in phases]
        else:
            analysis.decline(statement, f"does not say which phase has this {name}", "Name the oil, water or gas.")
    if system and system[0] == "co2_brine" and (term := analysis.mention("two_phase")) and term.text == "immiscible":
        analysis.state("fluid.dissolution", False, term)
    brine = analysis.mention("brine")
    if brine and analysis.stated("fluid.system") == "geothermal" and analysis.stated("fluid.salinity") is None:
        analysis.state("fluid.salinity", 0.1, brine, reason="Brine is named without its salinity; 10 % is a usual one.")
    _settle_mobility(analysis)


def _settle_mobility(analysis: Analysis) -> None:
    for term in analysis.terms if analysis.mention("mobility_ratio") else []:
        for mood in term.unused & set(MOBILITY):
            value, reason = MOBILITY[mood]
            if not any(s.key == "fluid.mobility_ratio" and not s.reason for s in analysis.statements):
                analysis.state("fluid.mobility_ratio", value, term, reason=reason)
                analysis.statements[-1].variant = mood
            term.unused.clear()
    if analysis.mention(*MOBILITY):
        analysis.use("mobility_ratio")
    labels = {statement.variant for statement in analysis.statements} - {None}
    if len(labels) == 1:
        for statement in analysis.statements:
            statement.variant = None
    elif labels:
        analysis.use("compare", "against")


def settle_rock(analysis: Analysis) -> None:
    random, even = analysis.take("_lognormal"), analysis.take("_homogeneous")
    fields = {name for statement in random for name in statement.value}
    if random and even:
        analysis.decline(even[0], "contradicts a random field", check="contradiction")
    elif random:
        analysis.state("rock.lognormal", "both" if len(fields) == 2 else min(fields or {"permeability"}), random[0])
    for statement in analysis.take("_correlation"):
        analysis.state("rock.heterogeneity.correlation_length", [statement.value] * 3, statement)
    layered: dict[str, list[Statement]] = defaultdict(list)
    for statement in analysis.statements:
        if statement.layer:
            layered[statement.key].append(statement)
    analysis.statements = [statement for statement in analysis.statements if not statement.layer]
    for key, parts in layered.items():
        parts.sort(key=lambda part: (part.layer == -1, part.layer))
        is_whole = len(parts) > 1 and all(
            part.layer == n or (part.layer, n) == (-1, len(parts)) for n, part in enumerate(parts, 1)
        )
        if is_whole and analysis.stated("grid.layers") in (None, len(parts)) and not any(p.variant for p in parts):
            analysis.state(key, [part.value for part in parts], *parts)
        else:
            analysis.decline(parts[0], f"gives `{key}` for some of the layers only", "Give one value for each layer.")
    _settle_layering(analysis)


def _settle_layering(analysis: Analysis) -> None:
    """A reservoir that is only called layered still gets layers."""
    term = next((term for term in analysis.terms if {"layer", "plural"} <= term.tags), None)
    is_listed = any(
        isinstance(s.value, list) and s.key.startswith(("rock.p", "grid.layer_")) for s in analysis.statements
    )
    is_asked = term is not None and (term.has("each") or not analysis.mention("perforated", "all_layers"))
    if term and is_asked and not is_listed and not analysis.stated("grid.layers"):
        cells = (analysis.stated("grid.cells") or [analysis.stated("grid.nz") or 3])[-1]
        analysis.state("grid.layers", min(3, cells), term, reason="Layers were asked for, but not how many.")


def settle_qualities(analysis: Analysis) -> None:
    """ "Heavy" or "coarse" asks for nothing more once the request gives the number."""
    keys = " ".join(statement.key for statement in analysis.statements)
    for term in analysis.terms:
        term.unused -= {
            tag for tag in term.unused if re.search(GIVEN.get(tag, tag.partition("given:")[2] or "(?!)"), keys)
        }


def settle_grid(analysis: Analysis) -> None:
    parts = analysis.take("_size.")
    sizes = {part.key[-1]: part.value for part in parts}
    if parts and len(sizes) == len(parts) and {"x", "y"} <= set(sizes):
        analysis.state("grid.cell_size", [sizes[axis] for axis in sorted(sizes)], *parts)
    elif parts:
        analysis.decline(parts[0], "gives a cell's size in part, or twice", "Write it as in 'cells of 20 x 20 x 5 m'.")
    for statement in analysis.take("_cells"):
        cells = analysis.stated("grid.cells")
        if analysis.stated("grid.dimensions") == 1 and not cells:
            analysis.state("grid.nx", statement.value, statement)
        elif not cells or cells[0] * cells[1] * cells[2] != statement.value:
            analysis.decline(
                statement, "does not say how the cells are arranged", "Write it as in '20 x 20 x 3 cells'."
            )
    if (analysis.stated("grid.cells") or [0, analysis.stated("grid.ny")])[1] == 1:
        analysis.use("section")
    for statement in analysis.take("_datum"):
        analysis.state("initial.datum_depth", statement.value, statement)
        if analysis.stated("grid.top_depth") is None:
            analysis.state("grid.top_depth", statement.value, statement)
    is_thick = any(analysis.stated(f"grid.{key}") for key in ("size", "thickness", "layer_thickness"))
    for statement in [] if is_thick else analysis.take("grid.top_depth"):
        if statement.value < SHALLOWEST and not statement.has("top"):
            analysis.decline(statement, "may be the depth of the top, or the thickness", "Write 'top at' or 'thick'.")
        else:
            analysis.statements.append(statement)
    for statement in analysis.take("_height"):
        is_relief = any(term.has("thickness") and term.text in ("height", "tall") for term in statement.terms)
        analysis.state("grid.relief" if is_relief else "grid.thickness", statement.value, statement)


def settle_caprock(analysis: Analysis) -> None:
    """The grid holds the caprock too, so the aquifer's own thickness and depth are not the grid's."""
    seal = analysis.stated("regions.caprock.thickness")
    measures = [s for s in analysis.statements if s.key in ("grid.size", "grid.thickness", "grid.top_depth")]
    names_the_model = any(term.text in ("model", "domain", "box") for term in analysis.terms)
    is_beneath = analysis.mention("under") is not None or any(measure.has("reservoir") for measure in measures)
    # What is said to lie under a caprock is the reservoir, also where the clause does not name it again.
    all_are_its_own = bool(seal) and is_beneath and not names_the_model
    for statement in measures if analysis.mention("caprock") else []:
        if not (statement.has("reservoir") or (all_are_its_own and not statement.has("grid"))):
            continue
        if statement.key == "grid.top_depth":
            if seal:
                statement.value, statement.formula = (
                    statement.value - seal,
                    "the reservoir's depth less regions.caprock.thickness",
                )
        elif seal:
            is_size = statement.key == "grid.size"
            statement.value = [*statement.value[:2], statement.value[2] + seal] if is_size else statement.value + seal
            statement.formula = "the reservoir's thickness plus regions.caprock.thickness"
        else:
            analysis.statements.remove(statement)
            analysis.decline(statement, "leaves out the caprock, which the grid also holds", "Give its thickness too.")


def _kinds_present(analysis: Analysis) -> list[str]:
    """The kinds of well that a statement about "the wells" is for."""
    is_injection_only = analysis.stated("fluid.system") == "co2_brine" and not analysis.mention("producer")
    absent = {kind for kind in KINDS if analysis.stated(f"{kind}.count") == 0} | (
        {"producer"} if is_injection_only else set()
    )
    return [kind for kind in KINDS if kind not in absent]


def settle_wells(analysis: Analysis) -> None:
    if term := analysis.mention("depletion"):
        if other := next((t for t in analysis.terms if t.has("injector", "flood", "storage", "co2")), None):
            analysis.decline(term, f"does not go with '{other.text}'", check="contradiction")
        analysis.state("injector.count", 0, term)
    elif (term := analysis.mention("flood")) and analysis.stated("injector.count") == 0:
        analysis.decline(term, "needs an injector, and the request has none", check="contradiction")
    for statement in analysis.take("_only"):
        absent = KINDS[statement.value == "injector"]
        if statement.value and not analysis.mention(absent):
            analysis.state(f"{absent}.count", 0, statement)
        else:
            analysis.decline(statement, "limits something in a way that was not understood")
    _settle_places(analysis)
    _settle_repetition(analysis)
    for statement in analysis.take("_wells"):
        _settle_number_of_wells(analysis, statement)
    for statement in analysis.take("_both."):
        name = statement.key.partition(".")[2]
        analysis.statements += [replace(statement, key=f"{kind}.{name}") for kind in _kinds_present(analysis)]
    for statement in analysis.statements:
        kind, _, name = statement.key.partition(".")
        is_shared = name in ("rate", "mass_rate") and (analysis.stated(f"{kind}.count") or 0) > 1
        counts = [s for s in analysis.statements if s.key == f"{kind}.count"] if is_shared else []
        is_apart = bool(counts) and not _follows(analysis, counts[0], statement)
        is_of_several = name in ("rate", "mass_rate") and any({kind, "plural"} <= term.tags for term in statement.terms)
        is_of_several &= not any(term.text == "at" for term in statement.terms)  # "Injectors at 100 m3/d" is each's.
        if (is_apart or (is_of_several and not counts)) and not statement.has("each", "both"):
            analysis.decline(statement, "may be the rate of each well or of all together", "Add 'each' or 'in total'.")
            break


def _settle_repetition(analysis: Analysis) -> None:
    """Wells that are only placed "in opposite corners" are whole ones, and no element of a repeating pattern."""
    layout = next((statement for statement in analysis.statements if statement.key == "pattern"), None)
    is_named = any(PATTERN_NAME.search(term.text) for term in analysis.terms)
    if layout and layout.value in ("five_spot", "quarter_five_spot", "line_drive") and not is_named:
        analysis.state("pattern_repeats", False, layout, reason="The request places its wells, and names no pattern.")


def _follows(analysis: Analysis, first: Statement, second: Statement) -> bool:
    """Whether the two are in one clause, in this order: "four injectors at 100 m3/d"."""
    links = (term for term in analysis.terms if term.has("link", "label") and first.start < term.start < second.end)
    return 0 <= second.start - first.start < 60 and not any(links)


def _settle_number_of_wells(analysis: Analysis, statement: Statement) -> None:
    named = [kind for kind in KINDS if analysis.mention(kind) and analysis.stated(f"{kind}.count") != 0]
    counts = [analysis.stated(f"{kind}.count") for kind in KINDS]
    present = _kinds_present(analysis)
    is_storage = analysis.mention("cyclic_storage")
    if statement.value == 1 and len(named) == 2 and any("other" in term.text.split() for term in analysis.terms):
        # "One well injects, and the other produces."
        statement = replace(statement, value=2)
    if (pattern := analysis.stated("pattern")) in WELLS_IN:
        if WELLS_IN[pattern] != statement.value:
            analysis.decline(statement, f"contradicts a {pattern.replace('_', ' ')}", check="contradiction")
    elif len(present) == 1 or (len(named) == 1 and statement.value == 1 and not analysis.mention("flood")):
        analysis.state(f"{(present if len(present) == 1 else named)[0]}.count", statement.value, statement)
        if len(present) > 1 and not is_storage:
            analysis.state(f"{KINDS[named[0] == 'injector']}.count", 0, statement)
    elif statement.value == 1 and is_storage:
        analysis.state("pattern", "single_well", statement)
    elif statement.value == 2 and not is_storage and all(count in (None, 1) for count in counts):
        for kind in KINDS:
            analysis.state(f"{kind}.count", 1, statement)
    elif None in counts or sum(counts) != statement.value:
        analysis.decline(statement, "does not say how many inject and how many produce", "Count each kind.")


def _settle_places(analysis: Analysis) -> None:
    parts = analysis.take("_place.")
    places = {part.key.partition(".")[2]: part for part in parts}
    if clash := next((part for part in parts if part.value != places[part.key.partition(".")[2]].value), None):
        analysis.decline(clash, "is one of two places for the same kind of well")
        return
    if "_both" in places:
        named = [kind for kind in _kinds_present(analysis) if analysis.mention(kind)] or _kinds_present(analysis)
        both = places.pop("_both")
        if len(named) == 1 or analysis.mention("cyclic_storage"):
            places[named[0]] = both
        else:
            analysis.decline(both, "does not say which well is there")
    for kind, part in places.items():
        other = places.get(KINDS[kind == "injector"])
        theirs = other.value if other else None
        if part.value == "corners" and theirs in (None, "centre"):
            analysis.state("pattern", "five_spot", part)
            analysis.state(f"{kind}.count", 4, part)
        elif part.value in OPPOSITE or part.value == "centre":
            analysis.state(f"{kind}.place", part.value, part)
        elif theirs in OPPOSITE and part.value != "corners":
            analysis.state(f"{kind}.place", OPPOSITE[theirs], part)
        elif (shape := {part.value, theirs} & {"corner", "end"}) and len(shape) == 1 and not _has_odd_cell(analysis):
            first = "southwest" if "corner" in shape else "west"
            analysis.state(f"{kind}.place", first if kind == "injector" else OPPOSITE[first], part)
        elif not (part.value == "opposite" and analysis.stated("pattern") == "quarter_five_spot"):
            analysis.decline(part, "does not say where the well is", "Name a corner, a side, the centre or a cell.")


def _has_odd_cell(analysis: Analysis) -> bool:
    """Whether a well's cell is given, other than the corner that an injector would get anyway."""
    return analysis.stated("injector.cell") not in (None, [1, 1]) or analysis.stated("producer.cell") is not None
