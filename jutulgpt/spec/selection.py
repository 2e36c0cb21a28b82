"""The wells that a list of names stands for."""

import fnmatch
from collections.abc import Iterable, Mapping

from jutulgpt.errors import UnclearError

_BY_KIND = {"producers": "producer", "injectors": "injector", "producer": "producer", "injector": "injector"}


def names_a_kind(names: Iterable[str]) -> bool:
    """Return whether the names hold `producers` or `injectors`, which stand for other wells after a conversion."""
    return any(name.lower() in _BY_KIND for name in names)


def named_wells(key: str, names: Iterable[str], kinds: Mapping[str, str], groups: Mapping[str, list[str]]) -> list[str]:
    """Return the wells, once each. `kinds` has what every well is at the time.

    A name, in any case, is that of a well or a group, a pattern such as P*, or `producers`, `injectors` or `all`.
    """
    wells: list[str] = []
    for name in names:
        word = name.lower()
        found = [well for well in kinds if fnmatch.fnmatchcase(well.lower(), word)]
        found = found or next((members for group, members in groups.items() if group.lower() == word), [])
        found = found or [
            well for well, kind in kinds.items() if word in ("all", "field") or _BY_KIND.get(word) == kind
        ]
        if not found:
            raise UnclearError(
                f"`{key}`: there is no well {name:.60}. The wells are {', '.join(kinds) or 'none':.300}."
            )
        wells += found
    if not wells:
        raise UnclearError(f"`{key}` names no well.")
    return list(dict.fromkeys(wells))
