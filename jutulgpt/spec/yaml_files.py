"""Specs as YAML. Sections nest or are written with dots, and values carry their units."""

import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import yaml
from pydantic import BaseModel

from jutulgpt.errors import UnclearError, UsageError, read_text
from jutulgpt.ledger.entries import Entry
from jutulgpt.ledger.origins import Line
from jutulgpt.limits import MAX_NESTING, MAX_REQUEST_BYTES
from jutulgpt.spec.assignments import make_entry, spec_as_text
from jutulgpt.spec.keys import nest
from jutulgpt.spec.model import Spec

# Every scalar stays text, so YAML's own guesses (`no`, `1e-5`, `010`) never apply.
_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
_LIST = re.compile(r"\[[-+.\w, ]*\]( \S+)?")
_MOST_FAULTS = 8
_MAX_VALUES = MAX_REQUEST_BYTES // 5
"""Aliases can make a small file hold more values than the largest allowed file could."""


class Variant(BaseModel):
    name: str | None
    entries: list[Entry]
    """The file's common entries, then the variant's own."""


def read_spec(path: Path) -> list[Variant]:
    """Return one variant without a name, or one for each name under `variants:`."""
    reader = _Reader(path.name)
    items = dict(reader.items(_compose(path)))
    variants = items.pop("variants", None)
    common = reader.entries(items)
    if variants is None:
        return [Variant(name=None, entries=common)]
    listed = reader.listed_events
    named = [(name, reader.entries(dict(reader.items(node)), listed)) for name, node in reader.items(variants)]
    return [Variant(name=name, entries=common + own) for name, own in named] or [Variant(name=None, entries=common)]


def write_spec(spec: Spec, ledger: Iterable[Entry] = ()) -> str:
    """Return every value of the spec as YAML, in the user's units where the ledger has them."""
    sections = nest({key: _Plain(text) for key, text in spec_as_text(spec, ledger).items()})
    return "\n".join(
        yaml.dump({name: section}, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=120)
        for name, section in sections.items()
    )


class _Plain(str):
    """A value's text."""


class _Dumper(yaml.SafeDumper):
    def represent_value(self, text: _Plain) -> yaml.Node:
        """A list has its unit once, at its end, and nothing is quoted without need."""
        if _LIST.fullmatch(text) and "sha256:" not in text:
            numbers, _, unit = text[1:].partition("]")
            if unit and ", " in numbers:
                return self.represent_value(_Plain(numbers + unit))
            items = [self.represent_value(_Plain(number + unit)) for number in numbers.split(", ")]
            return yaml.SequenceNode("tag:yaml.org,2002:seq", items, flow_style=True)
        return yaml.ScalarNode(self.resolve(yaml.ScalarNode, text, (True, False)), str(text))


_Dumper.add_representer(_Plain, _Dumper.represent_value)


def _compose(path: Path) -> yaml.Node:
    # Text pasted from a page or a document has no-break spaces, which YAML does not take for spaces.
    text = read_text(path, MAX_REQUEST_BYTES).replace("\u00a0", " ")
    try:
        depth = 0
        for event in yaml.parse(text, _LOADER):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_NESTING:
                raise UsageError(f"{path} nests more than {MAX_NESTING} levels deep.")
        root: yaml.Node | None = yaml.compose(text, _LOADER)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or str(error).splitlines()[0]
        line = text.split("\n")[mark.line] if mark and mark.line <= text.count("\n") else ""
        hint = " Indent with spaces, not tabs." if "\t" in line else ""
        raise UsageError(f"{path}{f':{mark.line + 1}' if mark else ''} is not valid YAML: {cause}.{hint}") from None
    if not isinstance(root, yaml.MappingNode) or not root.value:
        raise UsageError(f"{path} holds no spec. A spec has lines such as 'rock.porosity: 0.2'.")
    return root


class _Reader:
    def __init__(self, file: str) -> None:
        self.file = file
        self.count = 0
        self.listed_events = 0

    def where(self, node: yaml.Node) -> str:
        return f"{self.file}:{node.start_mark.line + 1}"

    def items(self, node: yaml.Node) -> Iterator[tuple[str, yaml.Node]]:
        if not isinstance(node, yaml.MappingNode):
            raise UnclearError(f"{self.where(node)}: expected lines of 'name: value' here, not a list or a value.")
        seen = set()
        for key, value in node.value:
            self.count += 1
            if self.count > _MAX_VALUES:
                raise UsageError(f"{self.file} expands to more than {_MAX_VALUES:,} values.")
            if not isinstance(key, yaml.ScalarNode):
                raise UnclearError(f"{self.where(key)}: a key must be a name.")
            if key.value in seen:
                raise UnclearError(f"{self.where(key)}: `{key.value}` is given twice. Keep one of them.")
            seen.add(key.value)
            yield key.value, value

    def entries(self, items: dict[str, yaml.Node], listed_events: int = 0) -> list[Entry]:
        """Return the entries. Events without a name are numbered on from `listed_events`."""
        self.listed_events = listed_events
        found: dict[str, Entry] = {}
        faults: list[str] = []
        for key, node in self.leaves(items, "", 0):
            try:
                entry = make_entry(key, self.text(key, node), "user", Line(self.where(node)))
            except UnclearError as error:
                faults.append(f"{self.where(node)}: {error}")
                if len(faults) == _MOST_FAULTS:
                    break
                continue
            if earlier := found.get(entry.key):
                raise UnclearError(f"{entry.evidence}: `{key}` is also given at {earlier.evidence}. Keep one.")
            found[entry.key] = entry
        if faults:
            raise UnclearError("\n".join(faults))
        return list(found.values())

    def leaves(self, items: dict[str, yaml.Node], prefix: str, depth: int) -> Iterator[tuple[str, yaml.Node]]:
        if depth > MAX_NESTING:
            raise UsageError(f"{self.file} nests more than {MAX_NESTING} levels deep, or an alias holds itself.")
        own = {name: node for name, node in items.items() if name != "<<"}
        if "<<" in items:
            merged = {name: node for name, node in self.items(items["<<"]) if name not in own}
            yield from self.leaves(merged, prefix, depth + 1)
        for name, node in own.items():
            if isinstance(node, yaml.MappingNode) and node.value and not name.endswith("composition"):
                yield from self.leaves(dict(self.items(node)), f"{prefix}{name}.", depth + 1)
            elif sections := self.listed_sections(prefix + name, node):
                for title, section in sections:
                    yield from self.leaves(section, f"{prefix}{name}.{title}.", depth + 1)
            else:
                yield prefix + name, node

    def listed_sections(self, key: str, node: yaml.Node) -> list[tuple[str, dict[str, yaml.Node]]]:
        """Return a list's sections with their names, or nothing unless each has a `name` or is an event."""
        if not isinstance(node, yaml.SequenceNode) or not all(isinstance(n, yaml.MappingNode) for n in node.value):
            return []
        sections: list[tuple[str, dict[str, yaml.Node]]] = []
        for item in node.value:
            section = dict(self.items(item))
            title = section.pop("name", None)
            if not section:
                return []
            if isinstance(title, yaml.ScalarNode):
                if title.value in dict(sections):
                    raise UnclearError(f"{self.where(title)}: two of `{key}` are named {title.value}. Rename one.")
                sections.append((str(title.value), section))
            elif key == "events" and title is None:
                self.listed_events += 1
                sections.append((f"event{self.listed_events}", section))
            else:
                return []
        return sections

    @staticmethod
    def text(key: str, node: yaml.Node) -> str:
        if isinstance(node, yaml.ScalarNode):
            return str(node.value)
        if not node.value:
            raise UnclearError(f"`{key}` is empty. Fill it in or remove it; `pattern: none` is a model without wells.")
        if isinstance(node, yaml.MappingNode):
            if not all(isinstance(part, yaml.ScalarNode) for pair in node.value for part in pair):
                raise UnclearError(f"`{key}` takes a share for each name, as in {{methane: 90 %, co2: 10 %}}.")
            return ", ".join(f"{name.value} {share.value}" for name, share in node.value)
        if all(isinstance(item, yaml.SequenceNode) for item in node.value):
            if any(not isinstance(inner, yaml.ScalarNode) for item in node.value for inner in item.value):
                raise UnclearError(f"`{key}` has lists within lists more than two deep.")
            return f"[{', '.join(_Reader.text(key, item)[1:-1] for item in node.value)}]"
        if not all(isinstance(item, yaml.ScalarNode) for item in node.value):
            raise UnclearError(f"`{key}` cannot be a list of sections. Give each its name, as in 'NAME: {{...}}'.")
        # A comma without a space stays so, since it may be a decimal comma that YAML took for a separator.
        text = node.value[0].value
        for before, item in itertools.pairwise(node.value):
            text += ("," if item.start_mark.index == before.end_mark.index + 1 else ", ") + item.value
        return f"[{text}]"
