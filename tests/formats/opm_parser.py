"""OPM's own parser, as an oracle."""

from functools import cache


@cache
def opm_parser():
    import opm.io.deck  # noqa: F401
    from opm.io.parser import Parser

    return Parser()


def parsed_by_opm(text):
    from opm.io.parser import ParseContext, action

    tolerated = ("PARSE_RANDOM_SLASH", "PARSE_MISSING_DIMS_KEYWORD", "PARSE_INVALID_KEYWORD_COMBINATION")
    return opm_parser().parse_string(text, ParseContext([(fault, action.ignore) for fault in tolerated]))
