"""How a script ended: what it threw, what it read, and what it left behind in the process."""

import re
import time
from collections.abc import Iterator
from pathlib import Path

from jutulgpt.engines.jutuldarcy.audit.loaded_decks import deck_files
from jutulgpt.engines.jutuldarcy.audit.messages import Node
from jutulgpt.engines.jutuldarcy.audit.omissions import Omissions
from jutulgpt.engines.jutuldarcy.audit.trace import Trace
from jutulgpt.engines.protocol import Failure
from jutulgpt.ledger.findings import Finding, error, not_checked, note, warning

_MISSING_PACKAGE = re.compile(r"Package (\w+) (?:not found in current path|\[.*\] is required but does not seem)")
_LONGEST_MESSAGE = 1500
_FRAMES = 6
_UNAUDITED_SOLVES = ("simulate_mrst_case", "simulate_reservoir_parray")


def failure(thrown: Node, trace: Trace, omissions: Omissions) -> Failure:
    places = [trace.place(file, line) for file, line in thrown["places"]]
    text = thrown["text"].replace(f"{trace.program.parent}/", "")
    if thrown["lack"]:
        text = omissions.cause(thrown["lack"], text)
    elif missing := _MISSING_PACKAGE.search(text):
        text = (
            f"The Julia package {missing[1]} is not installed. Add it to a Project.toml beside the script and "
            "instantiate that project, or take out the lines that need it."
        )
    elif thrown["type"] == "ParseError" and (position := re.search(r"# Error @ (.+):(\d+):\d+", thrown["text"])):
        places = [trace.place(position[1], int(position[2]))]
    callers = [f"\n  called from {place}" for place in dict.fromkeys(places) if place != places[0]]
    message = f"{places[0]}: {_trimmed(text)}{''.join(callers[:_FRAMES])}"
    return Failure(kind="exception", message=message, line=places[0].line)


def is_harmless(thrown: Node) -> bool:
    """Return whether an exception came of an absent package, at a point after which no simulation could start."""
    return bool(thrown["lack"]) and not thrown["may_yet_solve"]


def ended_early(cause: Failure) -> Finding:
    return warning(
        "ended_early",
        f"The script was ended after its last simulation, and the rest of it was not run. {cause.message}",
        "Install the package in the script's project.",
    )


def _trimmed(text: str) -> str:
    """Return a Julia error without its stack trace and its type parameters, which run to pages."""
    text = text.partition("\nStacktrace:")[0]
    while (shorter := re.sub(r"\{[^{}]{40,}\}|\{[^{}]*\x00[^{}]*\}", "\x00", text)) != text:
        text = shorter
    text = re.sub(r"(?m)^\s+@ \S+ .*\n?", "", text.replace("\x00", "{…}")).strip()
    return text if len(text) <= _LONGEST_MESSAGE else f"{text[:_LONGEST_MESSAGE]}…"


def taint(ending: Node) -> str | None:
    """Return the reason why this process must not run another script, if there is one."""
    if ending["methods"]:
        return "the script added methods to functions that are not its own"
    if ending["globals"]:
        return f"the script changed {ending['globals'][0]}"
    return f"the script loaded {ending['packages'][0]}" if ending["packages"] else None


def script_findings(ending: Node, trace: Trace) -> Iterator[Finding]:
    for name, place in {m["name"]: trace.place(m["file"], m["line"]) for m in ending["methods"] if m["name"]}.items():
        yield place.locate(
            note(
                "redefined_method",
                f"The script gives `{name}` a method for types that are not its own ({place}). Values that the ledger "
                "calls inherited may come from it.",
            )
        )
    if ending["globals"]:
        yield note("changed_global", f"The script changes the simulator's global {', '.join(ending['globals'][:5])}.")
    loads = trace.named("read_results")
    if loads:
        yield loads[0].place.warning(
            "reloaded", f"Results that {loads[0]} reads were reloaded from disk, not solved or checked here."
        )
    unaudited = [str(call) for call in trace.named(*_UNAUDITED_SOLVES)]
    inner = [call for call in trace.calls if re.match("optimize|.*sensitivities", call.name)]
    if unaudited or (ending["unaudited"] and not loads and not inner):
        what = unaudited[0] if unaudited else f"The result in `{ending['unaudited'][0]}`"
        yield error(
            "unaudited_simulation",
            f"{what} was solved inside a package or loaded from disk, unseen by the audit, so it is unchecked.",
            "Build the case in the script and pass it to simulate_reservoir.",
        )
    if inner:
        message = f"The solves inside {inner[0]} were not audited."
        yield inner[0].place.locate(not_checked("unaudited_simulation", message))
    for place in (trace.place(file, line) for file, line in ending["untraced"]):
        message = f"The constructor or macro at {place} names a solver, and any solve inside it was not audited."
        yield place.locate(not_checked("unaudited_simulation", message, "Move the solve into a plain function."))
    if packages := ending["solving_packages"]:
        message = f"The script loads {', '.join(packages[:5])}, and any solve inside a package was not audited."
        yield not_checked("unaudited_simulation", message)


def files_read(ending: Node, trace: Trace, started: float) -> list[Path]:
    """Return the files that the script read. One that changed while it ran is its output, not its input."""
    paths = [Path(name) for name in (*ending["sources"], *ending["files_read"], *deck_files(trace))]
    return [path for path in dict.fromkeys(paths) if path != trace.program and _predates(path, started)]


def _predates(path: Path, moment: float) -> bool:
    try:
        return path.is_file() and not moment <= path.stat().st_mtime <= time.time()
    except OSError:
        return False
