"""What a rule of the planner is, and how it declares the inputs of what it assumes.

To add a rule, write a function of the worksheet and the model, give it an `@Assumes` for each value that it
chooses to suit others, and put it in `rulebook.RULES` after the rules whose results it reads. A value that is always
the same needs no rule: its field in the spec declares it.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TYPE_CHECKING

from jutulgpt.ledger.keys import Key
from jutulgpt.spec.keys import generic

if TYPE_CHECKING:
    from jutulgpt.planning.model import Model
    from jutulgpt.planning.worksheet import Worksheet


Rule = Callable[["Worksheet", "Model"], None]


def in_any_period(*keys: str) -> list[str]:
    """Return the wells' keys, and the same keys within the periods of the schedule."""
    return [*keys, *(f"schedule.periods.*.{key}" for key in keys)]


KIND_OF_MODEL = ["fluid.system", "fluid.phase", "grid.file", "grid.dimensions"]
KIND_OF_MODEL += ["fluid.composition", "initial.composition", "fluid.gas.name"]
KIND_OF_MODEL += in_any_period("injector.phase", "injector.kind", "wells.*.phase", "wells.*.kind")
"""Every assumption needs these, since a change to one of them makes another model."""


class Assumes:
    """A decorator that declares keys that a rule may assume, and their inputs in three grades.

    A value that is only `sized_to` an input is still right when that input changes, so a follow-up keeps it and shows
    the change's own effect. One that `needs` an input would be wrong if it stayed, so a follow-up assumes it anew, and
    a study keeps it. An input in `described_by` acts through this assumption alone, so a study assumes it anew too. A
    value that is sized to nothing is assumed anew in every follow-up.

    `*` stands for the name of a well, a region or a period, and a final `**` for every key under a prefix. The keys
    in `described_by` are written out in full.
    """

    def __init__(
        self, *keys: str, sized_to: Sequence[str] = (), needs: Sequence[str] = (), described_by: Sequence[str] = ()
    ) -> None:
        self.keys, self.sized_to, self.needs, self.described_by = keys, sized_to, needs, described_by
        inputs = (*described_by, *needs, *sized_to)
        self._names = dict.fromkeys(name for name in inputs if not name.endswith("**"))
        self._prefixes = tuple(name.removesuffix("**") for name in inputs if name.endswith("**"))

    def __call__(self, rule: Rule) -> Rule:
        vars(rule)["assumes"] = (self, *declarations(rule))
        return rule

    def inputs_of(self, key: str, known: Collection[str]) -> tuple[str, ...]:
        """Return the known keys that are inputs of `key`. Of the wells' keys, a well names only its own."""
        if well := Key(key).well:
            names = (name.replace("wells.*", f"wells.{well}") for name in self._names)
            return tuple(name for name in names if name in known)
        inputs = (name for name in known if generic(name) in self._names or name.startswith(self._prefixes))
        return tuple(name for name in inputs if name != key)

    def outlasts_follow_up(self, changed: Iterable[str]) -> bool:
        """Return whether a follow-up that changes these keys keeps the value."""
        decisive = (*KIND_OF_MODEL, *self.needs, *self.described_by)
        return bool(self.sized_to) and not any(Key(key).matches(*decisive) for key in changed)


def declarations(rule: Rule) -> tuple[Assumes, ...]:
    """Return what a rule declares that it may assume."""
    return getattr(rule, "assumes", ())
