"""The keywords that leave a deck's model as it is, so that an engine may ignore them."""

import re

from jutulgpt.engines.decks.deck import Deck
from jutulgpt.formats.keywords import Keyword

_ALWAYS = re.compile(
    r"CART|BLACKOIL|NOCASC|NODPPM|NOHM[DO]|NRSOUT|NARROW|OFM|FORMFEED|FMTHMD|UNCODHMD|LICENSES|RSS?SPEC?|SIMULATE"
    r"|D?IMPES|IMPLICIT|DIMPLICT|TIGHTENP?|MATCORR|SAMG|GCONTOL|WSEGSOLV|WELDEBUG|VFPCHK|HYSTCHCK|DUMP(FLUX|CUPL)"
    r"|LGR|GRIDOPTS|MULTNUM|FLUXNUM|OPERNUM|WPAVE|WPAVEDEP|WWPAVE|UDQPARAM|VECTABLE|TOLCRIT|MINNPCOL"
)
"""These restate a default, size an array, label cells, ask for output or choose how the same equations are solved."""
_ONLY_WITH = {
    "NOHYST": ("SATOPTS",),
    "IMBNUM": ("SATOPTS",),
    "SCALECRS": ("ENDSCALE",),
    "SKIPREST": ("RESTART",),
    "OLDTRAN": ("ZCORN", "DEPTHZ", "GDFILE", "IMPORT"),
    "DRSDT": ("DISGAS", "DISGASW"),
    "DRVDT": ("VAPOIL",),
    "VAPPARS": ("VAPOIL", "DISGAS"),
    "WTEST": ("WECON", "GECON", "CECON", "VFPPROD", "VFPINJ", "GCONPROD"),
}
"""The keywords that have nothing to act on in a deck which has none of those listed with them."""


def changes_nothing(deck: Deck, keyword: Keyword) -> bool:
    """Say whether the model is the same without the keyword. Its output and its time steps may not be."""
    match keyword.name:
        case "NUMRES":
            return keyword.integer(0, default=1) == 1
        case "OPTIONS":
            return not switches(keyword)
        case "SATOPTS" | "EQLOPTS" | "ROCKOPTS":
            return not any(map(any, keyword.records))
        case "FILEUNIT":
            return keyword.word(0) == ("FIELD" if deck.last("FIELD") else "METRIC")
        case "WHISTCTL":
            return keyword.word(0, default="NONE") == "NONE" and keyword.word(1, default="NO") == "NO"
        case "WEFAC" | "GEFAC":
            shares = (keyword.word(1, record, "1") for record in range(len(keyword.records)))
            return all(re.fullmatch(r"1(\.0*)?", share) for share in shares)
        case name if name in _ONLY_WITH:
            return not deck.last(*_ONLY_WITH[name])
    return not keyword.affects_physics or bool(_ALWAYS.fullmatch(keyword.name))


def switches(options: Keyword) -> list[int]:
    """Return the numbers of the items of OPTIONS that are set."""
    return [item + 1 for record in options.records[:1] for item in range(len(record)) if options.integer(item)]
