"""Amounts of money as people type them, such as `$9.5MM` or `65 dollars a barrel`."""

import re

from jutulgpt.units.registry import NUMBER, UnitError

_DOLLARS = r"US\$|\$|USD|(?:US\s+)?dollars?"
_SIZES = {
    **dict.fromkeys(("k", "thousand"), "kUSD"),
    **dict.fromkeys(("m", "mm", "mn", "mln", "million"), "MMUSD"),
    **dict.fromkeys(("b", "bn", "billion"), "GUSD"),
}
_SIZE = "|".join(sorted(_SIZES, key=len, reverse=True))
_FORMS = (
    rf"(?:{_DOLLARS})\s*(?P<number>{NUMBER})\s*(?:(?P<size>{_SIZE})\b)?(?P<rest>.*)",
    rf"(?P<number>{NUMBER})\s*(?P<size>{_SIZE})?\s*(?:{_DOLLARS})(?P<rest>.*)",
)
_OTHER_CURRENCY = re.compile(r"[€£¥]|(?:EUR|GBP|NOK|CAD|AUD|CHF|euros?|pounds?|kroner)\b", re.IGNORECASE)
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?![\d,])")


def in_dollars(text: str) -> str:
    """Return an amount as a number and a unit that `parse_unit` reads. Text that names no money stays as it is."""
    if _OTHER_CURRENCY.search(text):
        raise UnitError(f"'{text:.80}' is not in dollars, which is the only currency. Convert it, as in $70/bbl.")
    if re.search(r"\d\s*M\s*(?:US)?\$", text, re.IGNORECASE):
        raise UnitError(f"M$ in '{text:.80}' is a thousand to some and a million to others. Write k$ or MM$.")
    # A comma before three digits groups thousands only in the American form, which starts with the dollar sign.
    is_american = re.match(_DOLLARS, text.strip(), re.IGNORECASE) or text.count(",") > 1
    plain = _GROUPED.sub(lambda digits: digits[0].replace(",", ""), text) if is_american else text
    for form in _FORMS:
        if match := re.fullmatch(form, plain.strip(), re.IGNORECASE | re.DOTALL):
            unit = _SIZES[match["size"].lower()] if match["size"] else "USD"
            return f"{match['number']} {unit} {match['rest'].strip()}".strip()
    return text
