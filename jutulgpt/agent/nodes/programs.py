"""The user's own scripts and decks: reading their values, and keeping copies of them with a run."""

import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from jutulgpt.agent.choosing import choose_engine
from jutulgpt.agent.state import Context, Draft, Task
from jutulgpt.engines.decks.deck import read_deck
from jutulgpt.engines.decks.ledger import deck_ledger
from jutulgpt.engines.protocol import Attempt, Job, Observer
from jutulgpt.errors import UnclearError
from jutulgpt.ledger.entries import Entry


def current_ledger(draft: Draft, task: Task, context: Context) -> list[Entry]:
    """The values that a change in words can refer to."""
    if draft.source is None:
        return draft.plan().ledger
    if draft.kind == "deck":
        return deck_ledger(read_deck(draft.source))
    attempt = first_case(draft, task, context)
    if not attempt.simulations:
        cause = attempt.failure.message if attempt.failure else "It builds no case."
        raise UnclearError(f"{draft.source.name} has no values to change. {cause}")
    return attempt.simulations[0].case.ledger


def first_case(draft: Draft, task: Task, context: Context) -> Attempt:
    """Run a script as far as its first solve."""
    assert draft.source is not None
    engine = choose_engine(task, context, lambda _: [], only="jutuldarcy").engine
    with tempfile.TemporaryDirectory(dir=task.workspace) as scratch:
        job = Job(
            program=draft.source, scratch=Path(scratch), solve=False, confined=draft.untrusted, inputs=task.readable
        )
        return engine.run(job, Observer(cancel=context.cancel))


def keep_script(script: Path, files: Iterable[Path], folder: Path) -> Path:
    """Copy a script and the files that it used into the run, laid out as they were. Returns the script's copy."""
    originals = {script.resolve(), *(file.resolve() for file in files if file.is_file())}
    top = Path(os.path.commonpath([file.parent for file in originals]))
    shutil.rmtree(folder / "program", ignore_errors=True)
    for file in originals:
        copy = folder / "program" / file.relative_to(top)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    return folder / "program" / script.resolve().relative_to(top)
