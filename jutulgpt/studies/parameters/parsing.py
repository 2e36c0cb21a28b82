"""Reading parameters from text such as `rock.permeability[2]=loguniform(50, 500 mD)`."""

import difflib
import glob
import math
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from scipy import stats

from jutulgpt.agent.overrides import is_file_key, is_spec_key, parse_override
from jutulgpt.errors import UsageError
from jutulgpt.ledger.edits import Scale
from jutulgpt.ledger.entries import Entry, is_array_summary
from jutulgpt.ledger.keys import Key
from jutulgpt.ledger.origins import Assumption
from jutulgpt.limits import MAX_MEMBERS
from jutulgpt.planning.terms import is_term
from jutulgpt.reporting.outline import is_from_spec
from jutulgpt.runs.record import Run
from jutulgpt.spec.files import sha256_of
from jutulgpt.spec.keys import lookup
from jutulgpt.spec.money import in_dollars
from jutulgpt.studies.parameters.parameter import Parameter, layer_count, movable_entries
from jutulgpt.studies.variations import magnitude
from jutulgpt.units.registry import NUMBER, UnitError, parse_quantity

ARGUMENTS = {
    "uniform": "LOW, HIGH",
    "loguniform": "LOW, HIGH",
    "triangular": "LOW, MODE, HIGH",
    "normal": "MEAN, DEVIATION",
    "lognormal": "MEDIAN, SIGMA",
}
_NAME = re.compile(r"(.*?)(?:\[(\d{1,6}|\*)\])?", re.DOTALL)
_AMOUNT = re.compile(rf"([x×*]?)\s*({NUMBER})(.*)", re.DOTALL)
_COMMA = re.compile(r",(?![^\[\]]*\])")


def read_parameters(texts: Iterable[str], run: Run, usual: Callable[[Parameter], str]) -> list[Parameter]:
    """Return the parameters that the texts name. `usual` words the range of a key that is given without one."""
    parameters: list[Parameter] = []
    for text in texts:
        name, _, wording = (part.strip() for part in text.partition("="))
        try:
            parameters += [_ranged(bare, wording or usual(bare), run) for bare in _named(name, run)]
        except (UsageError, UnitError) as problem:
            raise UsageError(f"{text}: {str(problem).removeprefix('--set ')}") from None
    for place, parameter in enumerate(parameters):
        for other in parameters[:place]:
            if other.entry.key == parameter.entry.key and (not other.layer or parameter.layer in (None, other.layer)):
                raise UsageError(f"`{other.name}` and `{parameter.name}` move the same value. Keep one.")
    return parameters


def _named(name: str, run: Run) -> list[Parameter]:
    key, layer = _NAME.fullmatch(name).groups()  # type: ignore[union-attr]
    entries = _entries(key, run)
    if not layer:
        return [Parameter(entry) for entry in entries]
    parameters = []
    for entry in entries:
        count = layer_count(entry, run)
        if magnitude(entry.value) is None:
            raise UsageError(f"`{entry.key}` has no number in this run. A region's multiplier scales a file's values.")
        if layer != "*" and not 1 <= int(layer) <= count:
            raise UsageError(f"`{entry.key}` has layers 1 to {count}.")
        parameters += [Parameter(entry, number) for number in (range(1, count + 1) if layer == "*" else [int(layer)])]
    return parameters


def _entries(key: str, run: Run) -> list[Entry]:
    known = movable_entries(run)
    if key in known:
        return [known[key]]
    if found := [entry for name, entry in known.items() if fnmatchcase(name, key) and magnitude(entry.value)]:
        return found
    parts = Key(key).parts
    is_owned = Key(key).matches("wells.*.**", "regions.*.**")
    has_owner = not is_owned or any(Key(name).parts[:2] == parts[:2] for name in known)
    if (is_from_spec(run) or is_term(key)) and is_spec_key(key) and has_owner:
        return [Entry(key=key, value=None, unit=lookup(key).unit, source="assumed", origin=Assumption(""))]
    nearest = ", ".join(f"`{name}`" for name in difflib.get_close_matches(key, known, n=3, cutoff=0))
    raise UsageError(f"This run has no `{key}` that can be changed. The nearest that can: {nearest or 'none'}.")


def _ranged(bare: Parameter, wording: str, run: Run) -> Parameter:
    if is_file_key(bare.entry.key):
        return replace(bare, choices=_files(wording, run), wording=f"the files {Path(wording).name}")
    if call := re.fullmatch(r"([A-Za-z-]+)\s*\((.*)\)", wording, re.DOTALL):
        shape, texts = call[1].lower().replace("-", ""), _items(call[2])
    else:
        shape, texts = ("uniform", wording.split("..")) if ".." in wording else ("", _items(wording))
    if shape and (shape not in ARGUMENTS or len(texts) != len(ARGUMENTS[shape].split())):
        forms = ", ".join(f"{name}({arguments})" for name, arguments in ARGUMENTS.items())
        raise UsageError(f"Write a list, LOW..HIGH, or one of {forms}.")
    texts = [*_completed(texts[:1]), texts[1]] if shape == "lognormal" else _completed(texts)
    amounts = [_amount(bare, text) for text in (texts[:1] if shape.endswith("normal") else texts)]
    parameter = replace(bare, is_factor=isinstance(amounts[0], Scale), wording=wording)
    _require_fitting(parameter, amounts)
    amounts = [amount.times if isinstance(amount, Scale) else amount for amount in amounts]
    if not shape:
        return replace(parameter, choices=tuple(amounts))
    if not all(isinstance(amount, int | float) and math.isfinite(amount) for amount in amounts):
        raise UsageError("A range takes single numbers. List other values with commas, or give a factor such as x2.")
    if is_spec_key(bare.entry.key) and int in lookup(bare.entry.key).alternatives:
        if shape != "uniform" or parameter.is_factor or not 0 < amounts[1] - amounts[0] < MAX_MEMBERS:
            raise UsageError(f"Whole numbers take a list, or LOW..HIGH of at most {MAX_MEMBERS:,} values.")
        return replace(parameter, choices=tuple(range(amounts[0], amounts[1] + 1)))
    return replace(parameter, distribution=_distribution(shape, amounts, texts[-1], parameter))


def _items(text: str) -> list[str]:
    if re.search(r"\d,\d", re.sub(r"\[.*?\]", "", text)):
        raise UsageError("A comma between digits is ambiguous. Write a decimal point, and a space after each comma.")
    return _COMMA.split(text)


def _completed(texts: list[str]) -> list[str]:
    """Fill in the bare numbers. A unit holds for the numbers before it, and an x for those after it."""
    texts = [in_dollars(text.strip()) if "$" in text else text.strip() for text in texts]
    if re.search(r"USD ?/", texts[-1]):
        texts = [text.removesuffix(" USD") for text in texts]  # As in $50..$90/bbl.
    parts = [_AMOUNT.fullmatch(text) for text in texts]
    mark, unit = parts[0][1] if parts[0] else "", ""
    for place, part in reversed(list(enumerate(parts))):
        if part and part[3]:
            unit = part[3]
        elif part:
            texts[place] = f"{part[1] or mark}{part[2]}{unit}"
    return texts


def _amount(bare: Parameter, text: str) -> Any:
    given = parse_override(f"{bare.entry.key}={text}")
    if given.shown_in and given.unit != bare.entry.unit:
        raise UsageError(f"`{bare.entry.key}` is measured in {bare.entry.unit}, not in {given.shown_in}.")
    return given.value


def _require_fitting(parameter: Parameter, amounts: list[Any]) -> None:
    key, value = parameter.entry.key, parameter.entry.value
    if any(isinstance(amount, Scale) != parameter.is_factor for amount in amounts):
        raise UsageError("Give values or factors, not both.")
    if parameter.is_factor and not magnitude(value):
        hint = f" `{key}_multiplier` scales what its cells have." if is_spec_key(f"{key}_multiplier") else ""
        raise UsageError(f"`{key}` has no number to multiply in this run, so give values with a unit.{hint}")
    if parameter.layer and not parameter.is_factor and is_array_summary(value):
        raise UsageError(f"`{key}` differs from cell to cell, so a layer of it takes factors, as in x0.5..x2.")


def _distribution(shape: str, amounts: list[float], last: str, parameter: Parameter) -> Any:
    low, high = amounts[0], amounts[-1]
    if shape.startswith("log") and low <= 0:
        raise UsageError(f"{shape} takes numbers above zero.")
    if shape.endswith("normal"):
        spread, unit = parse_quantity(in_dollars(last.strip().lstrip("x×*")))
        wanted = "1" if shape == "lognormal" or parameter.is_factor else parameter.entry.unit or "1"
        if unit.si != wanted or not 0 < (spread := spread - unit.offset) < math.inf:
            raise UsageError("The spread is above zero: with a unit as the mean's for normal, and bare for lognormal.")
        return stats.lognorm(spread, scale=low) if shape == "lognormal" else stats.norm(low, spread)
    if low >= high or amounts != sorted(amounts):
        raise UsageError("Give the lowest number first, and the highest last.")
    if shape == "triangular":
        return stats.triang((amounts[1] - low) / (high - low), low, high - low)
    return stats.loguniform(low, high) if shape == "loguniform" else stats.uniform(low, high - low)


def _files(pattern: str, run: Run) -> tuple[dict[str, str], ...]:
    """Return the matching files with their hashes, so that a member is run again when its file has changed."""
    names = [name for name in glob.glob(pattern) if Path(name).is_file()]  # noqa: PTH207
    if not names:
        raise UsageError("No file has such a name. Quote a pattern, as in 'rock.permeability_file=fields/*.grdecl'.")
    names.sort(key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(12), name))
    paths = [Path(name).resolve() for name in names]
    return tuple({"file": os.path.relpath(path, run.folder.resolve()), "sha256": sha256_of(path)} for path in paths)
