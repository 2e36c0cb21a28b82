"""The writer's tools. Each use is logged, with the passages that it retrieved."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jutulgpt.engines.registry import script_engine
from jutulgpt.errors import UsageError
from jutulgpt.runs.events import log_event
from jutulgpt.runs.record import write_whole
from jutulgpt.settings import Settings

if TYPE_CHECKING:
    from jutulgpt.knowledge.library import Library

RUN = "run"
LONGEST_ANSWER = 8000
LONGEST_PASSAGE = 1200
TOOLS = {
    "search_docs": ("query", "Search the installed packages' docstrings, manual and examples."),
    "read_docstring": ("symbol", "The docstring and the real method signatures of a function or type."),
    "read_source": ("symbol", "The source code of a function or type."),
    "lint": ("code", "Check a Julia script against the installed packages without running it."),
    RUN: ("code", "Hand in the whole script, to be linted, audited, solved and checked."),
}
SCHEMAS = [
    {
        "name": name,
        "description": description,
        "parameters": {"type": "object", "properties": {argument: {"type": "string"}}, "required": [argument]},
    }
    for name, (argument, description) in TOOLS.items()
]


@dataclass
class Toolbox:
    settings: Settings
    log: Path
    script: Path
    """Where code is put to be linted, beside the files that it includes."""

    def use(self, name: str, arguments: dict[str, Any]) -> str:
        """Return a tool's answer. A wrong call is answered in words, for the model to mend."""
        if name not in TOOLS:
            answer = f"There is no tool `{name}`. The tools are {', '.join(TOOLS)}."
        elif not isinstance(value := arguments.get(TOOLS[name][0]), str):
            answer = f"`{name}` takes the text argument `{TOOLS[name][0]}`."
        else:
            try:
                answer = self._answer(name, value)[:LONGEST_ANSWER]
            except UsageError as problem:
                answer = str(problem)
        log_event(self.log, "tool_call", tool=name, arguments=arguments, answer=answer)
        return answer

    def _answer(self, name: str, value: str) -> str:
        if name == "lint":
            write_whole(self.script, value)
            found = script_engine().load(self.settings).lint(self.script, confined=True)
            return "\n".join(f"{f.severity}, line {f.line}: {f.message} {f.fix or ''}" for f in found) or "No findings."
        if name == RUN:
            return "Only one script can be handed in at a time."
        if name == "search_docs":
            passages = self._library.search(value, 6)
            return "\n\n".join(f"## {p.title} ({p.source})\n{p.text[:LONGEST_PASSAGE]}" for p in passages)
        if name == "read_source":
            return self._library.source_code(value)
        symbol = self._library.symbol(value)
        return "\n".join([symbol.docstring or "It has no docstring.", "Methods:", *symbol.signatures])

    @cached_property
    def _library(self) -> "Library":
        from jutulgpt.knowledge.library import open_library

        return open_library(self.settings)
