"""Numbers and their units, as they are written in running text."""

import re
from dataclasses import dataclass

from jutulgpt.units.registry import Unit, UnitError, parse_unit

# A unit parser would take "in", "at" and "a" for units, so prose needs its own list of spellings.
SPELLINGS = {
    "PV": r"pore[ -]?volumes?|pvi?s?",
    "Mt/year": r"mtpa",
    "MMscf/day": r"mmscfd|mmcfd",
    "Mscf/day": r"(?-i:M)sc?fd|mcfd",
    "STB/day": r"bpd|bopd|bwi?pd|blpd|stbd|b/d",
    "Pa*s": r"pa[ .·*-]?s(?:ec)?",
    "cP": r"cps?|centipoises?|mpa[ .·*-]?s(?:ec)?",
    "mD": r"md|milli-?darc(?:y|ys|ies)|mdarcy",
    "microdarcy": r"[µμu]d|micro-?darc(?:y|ys|ies)",
    "nanodarcy": r"(?-i:nD)|nano-?darc(?:y|ys|ies)",
    "darcy": r"darc(?:y|ys|ies)|(?-i:D)",
    "micrometer^2": r"[µμu]m(?:\^?2|²)",
    "km^2": r"km(?:\^?2|²)|square kilomet(?:re|er)s?|sq\.? ?km",
    "m^2": r"m(?:\^?2|²)|square met(?:re|er)s?",
    "ft^2": r"ft(?:\^?2|²)|square feet|sq\.? ?ft",
    "acre": r"acres?",
    "hectare": r"hectares?|ha",
    "m^3": r"(?:s|standard |std )?(?:(?-i:m)(?:\^?3|³)|cubic met(?:re|er)s?)|(?-i:SM3|M3)",
    "cm^3": r"cm(?:\^?3|³)|cc|ml|millilit(?:re|er)s?",
    "ft^3": r"ft(?:\^?3|³)|cuft",
    "L": r"l|lit(?:re|er)s?",
    "STB": r"stbs?|bbls?|(?:stock[ -]tank )?barrels?",
    "MSTB": r"(?-i:M)(?:stb|bbl)",
    "MMSTB": r"mm(?:stb|bbl)",
    "MSm3": r"(?-i:M)sm(?:\^?3|³)",
    "Bscf": r"bs?cf",
    "MMscf": r"mms?cf",
    "Mscf": r"ms?cf",
    "scf": r"scf|standard cubic feet",
    "km": r"kms?|kilomet(?:re|er)s?",
    "cm": r"cm|centimet(?:re|er)s?",
    "mm": r"(?-i:mm)|millimet(?:re|er)s?",
    "m": r"m|met(?:re|er)s?",
    "ft": r"ft|feet|foot|(?<=\d)['′](?!\w)",
    "inch": r"inch(?:es)?|in(?=[.,;)]|$| radius| diameter| well)",
    "mile": r"miles?",
    "psig": r"psig",
    "psi": r"psia?",
    "barg": r"barg",
    "bar": r"bars?a?",
    "GPa": r"gpa",
    "MPa": r"mpa|megapascals?",
    "kPa": r"kpa|kilopascals?",
    "Pa": r"pa|pascals?",
    "atm": r"atm|atmospheres?",
    "degC": r"(?:[°º] ?|deg(?:rees?)?\.? ?)?(?:c|celsius|centigrade)|℃",
    "degF": r"(?:[°º] ?|deg(?:rees?)?\.? ?)?(?:f|fahrenheit)|℉",
    "K": r"(?-i:K)|kelvins?",
    "degree": r"[°º](?! ?api)|deg(?:rees?)?(?! api)",
    "year": r"years?|yrs?|y|annum",
    "month": r"months?",
    "week": r"weeks?",
    "day": r"days?|(?-i:d)",
    "hour": r"hours?|hrs?|h",
    "minute": r"minutes?|mins",
    "s": r"seconds?|secs?|s",
    "Mt": r"(?-i:Mt|MT)|mega-?ton(?:ne)?s?",
    "kt": r"kt|kilo-?ton(?:ne)?s?",
    "tonne": r"tonnes?|metric tons?|t",
    "kg": r"kg|kilograms?",
    "g": r"g|grams?",
    "lb": r"lb[ms]?",
    "W": r"(?-i:W)",
    "kJ": r"kj",
    "J": r"(?-i:J)",
    "percent": r"(?:wt\.? ?)?%|per ?cent|pct|p\.u\.",
    "ppm": r"ppm",
}
# After a stroke, these letters can mean nothing else.
DIVISORS = {"day": r"d", "minute": r"min", "year": r"a"}
END = r"(?!(?<=\w)(?!x ?\d)\w)"
UNIT_NAMES = [*SPELLINGS, *DIVISORS]
UNIT_PATTERNS = [re.compile(f"(?:{spelling}){END}", re.I) for spelling in [*SPELLINGS.values(), *DIVISORS.values()]]
# In "skin 2 h = 10 m", the letter opens the next statement.
GAP = re.compile(r"(?>\s{0,40}[-|)\]]?\s{0,40})(?!\w ?=)")
STROKE = re.compile(r" ?/ ?")
PER = re.compile(r" (?:per|an?|each|every) (?=(?:year|annum|month|week|day|hour|minute|second)\b)| per ", re.I)
RECIPROCAL = re.compile(r"(?:1 ?)?/ ?|per ", re.I)
INVERSE = re.compile(r"\^?-1|\^\(-1\)|⁻¹")

SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
NUMBER_WORDS = {word: float(n) for n, word in enumerate(f"{SMALL} seventeen eighteen nineteen".split())}
TENS = {
    word: 10.0 * n for n, word in enumerate(re.split(" ", "twenty thirty forty fifty sixty seventy eighty ninety"), 2)
}
SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9}
LONG_TIMES = {"decade": 10, "decades": 10, "century": 100, "centuries": 100}
SPOKEN = re.compile(
    rf"(?:(?P<tens>{'|'.join(TENS)})(?:[ -](?P<ones>{'|'.join(list(NUMBER_WORDS)[1:10])}))?"
    rf"|(?P<small>{'|'.join(NUMBER_WORDS)})|(?P<half>(?:an? )?half(?: of)?(?: an?)?)|(?P<article>an?))\b"
    r"(?P<and_half> and a half\b)?",
    re.I,
)
SCALE = re.compile(rf"[ -]({'|'.join(SCALES)})\b", re.I)
AND = re.compile("(?: and)? ")
LONG_TIME = re.compile(rf" ({'|'.join(LONG_TIMES)})\b", re.I)
POWER = r"10(?:(?:\^|\*\*)[({]?(?P<NAME>[-+−]?\d{1,3})[)}]?|(?P<NAME_raised>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2}))"
WRITTEN = re.compile(
    r"(?P<sign>[-−])?(?:" + POWER.replace("NAME", "alone") + r"|"
    r"(?P<digits>\d{1,3}(?:[\u00a0\u2009\u202f'’]\d{3}| 000)+(?!\d)|\d*[.,]?\d+(?:[.,]\d+)*)"
    r"(?:e(?P<e>[-+−]?\d{1,3})(?!\d)| ?[x×*·] ?" + POWER.replace("NAME", "times") + r")?)",
    re.I | re.A,
)
RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")
DECIMAL_COMMA = re.compile(r"(?<![\d,.(])(?:0,\d+|\d+,(?:\d{1,2}|\d{4,}))(?![\d)]|[.,]\d)")
DECIMAL_POINT = re.compile(r"(?<![\d,.])(?:0\.\d+|\d+\.(?:\d{1,2}|\d{4,}))(?!\d|[.,]\d)")
PORE_VOLUMES = "PV"


@dataclass(frozen=True)
class Measure:
    """A unit as it was written. Pore volumes are a ratio that only some roles accept, so they have their own kind."""

    name: str
    kind: str
    unit: Unit


@dataclass(eq=False)
class Number:
    start: int
    end: int
    written: float
    measure: Measure | None = None
    doubt: str | None = None
    """Why the digits can be read in two ways."""

    @property
    def value(self) -> float:
        return float(self.measure.unit.to_si(self.written)) if self.measure else self.written

    @property
    def kind(self) -> str:
        """The SI unit, but "bare" without one, and "area" for square metres that are no permeability."""
        if self.measure is None:
            return "bare"
        is_area = self.measure.kind == "m^2" and self.value > 1e-6 and not re.search("D|darcy", self.measure.name)
        return "area" if is_area else self.measure.kind


@dataclass(frozen=True)
class Notation:
    """Which decimal marks a text uses where there can be no doubt."""

    comma: bool
    point: bool

    @classmethod
    def of(cls, text: str) -> "Notation":
        return cls(bool(DECIMAL_COMMA.search(text)), bool(DECIMAL_POINT.search(text)))

    def read(self, digits: str) -> float | None:
        """None where the digits can be read in two ways."""
        digits = re.sub(r"[^\d.,]", "", digits)
        if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", digits):
            may_be_list = re.match(r"\d{3},|\d+,\d+,", digits) and not digits.endswith("00")
            may_be_list = may_be_list or (re.match(r"\d+,\d+,", digits) and not digits.endswith("000"))
            return None if self.comma or may_be_list else float(digits.replace(",", ""))
        if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits):
            return None if self.comma or (digits.endswith("00") and not self.point) else float(digits)
        if re.fullmatch(r"\d+,\d+", digits):
            return None if self.point and digits[1] != "," else float(digits.replace(",", "."))
        return float(digits) if re.fullmatch(r"\d*\.?\d+", digits) else None


def _spelling_at(text: str, at: int, after_stroke: bool = False) -> tuple[str, int] | None:
    patterns = UNIT_PATTERNS if after_stroke else UNIT_PATTERNS[: len(SPELLINGS)]
    found = [(match.end(), -n) for n, pattern in enumerate(patterns) if (match := pattern.match(text, at))]
    if not found:
        return None
    # Of two spellings of one length the first holds, but after a stroke "D" is a day.
    end, n = max(found, key=lambda pair: (pair[0], -pair[1] >= len(SPELLINGS), pair[1]))
    return UNIT_NAMES[-n], end


def measure_at(text: str, at: int) -> tuple[Measure, int] | None:
    """The unit that is written from `at`, and where it ends."""
    if (opening := RECIPROCAL.match(text, at)) and (first := _spelling_at(text, opening.end())):
        name, end = f"1/{first[0]}", first[1]
    elif first := _spelling_at(text, at):
        name, end = first
        if inverse := INVERSE.match(text, end):
            name, end = f"1/{name}", inverse.end()
    else:
        return None
    for _ in range(2):
        stroke = STROKE.match(text, end)
        if (per := stroke or PER.match(text, end)) and (divisor := _spelling_at(text, per.end(), bool(stroke))):
            name, end = f"{name}/{divisor[0]}", divisor[1]
    measure = measure_named(name)
    return (measure, end) if measure else None


def measure_named(name: str) -> Measure | None:
    in_pore_volumes = name.startswith(PORE_VOLUMES)
    try:
        unit = parse_unit(name.replace(PORE_VOLUMES, "1"))
    except UnitError:
        return None
    return Measure(name, unit.si.replace("1", PORE_VOLUMES, 1) if in_pore_volumes else unit.si, unit)


def _written_at(text: str, at: int, notation: Notation) -> Number | None:
    match = WRITTEN.match(text, at)
    if not match or (match["sign"] and text[at - 1 : at].isalnum()) or text[at] == ",":
        return None
    powers = (match[name] for name in ("alone", "alone_raised", "e", "times", "times_raised"))
    power = next(filter(None, powers), "0").translate(RAISED)
    size = notation.read(match["digits"] or "1") if len(match[0]) < 30 and abs(int(power)) < 99 else None
    if size is None:
        return Number(at, match.end(), 0.0, doubt="can be read in more than one way")
    return Number(
        at, match.end(), float(f"{size:.15f}e{power}" if power != "0" else size) * (-1 if match["sign"] else 1)
    )


def _spoken_at(text: str, at: int) -> Number | None:
    match = SPOKEN.match(text, at)
    if not match:
        return None
    words = [match[name].casefold() for name in ("tens", "ones", "small") if match[name]]
    size = sum((NUMBER_WORDS | TENS).get(word, 0) for word in words) if words else 0.5 if match["half"] else 1.0
    # "A" is a number only in "a year", "a darcy" or "a million".
    counted = re.compile(
        r" (?:year|month|week|day|hour|decade|century|pore|darcy|mega|kilo|hundred|thousand|million)\w*"
    )
    if match["article"] and not counted.match(text, match.end()):
        return None
    return Number(at, match.end(), size + (0.5 if match["and_half"] else 0))


def number_at(text: str, at: int, notation: Notation) -> Number | None:
    """The number that starts at `at`, with its unit."""
    number = _written_at(text, at, notation) or _spoken_at(text, at)
    if number is None:
        return None
    for _ in range(2):
        if scale := SCALE.match(text, number.end):
            number.written, number.end = number.written * SCALES.get(scale[1].casefold(), 1), scale.end()
        joint = AND.match(text, number.end) if scale and scale[1] == "hundred" else None
        if joint and (rest := _spoken_at(text, joint.end())):
            number.written, number.end = number.written + rest.written, rest.end
    if long := LONG_TIME.match(text, number.end):
        number.written *= LONG_TIMES.get(long[1].casefold(), 1)
        number.measure, number.end = measure_named("year"), long.end()
    elif (gap := GAP.match(text, number.end)) and (found := measure_at(text, gap.end())):
        number.measure, number.end = found
    return number
