"""Progress on the terminal: live bars on standard error, and following a job with them."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, TypeVar

from rich import progress as bars
from rich.console import Console

from jutulgpt.checks.scales import in_time
from jutulgpt.engines.protocol import FINISHED, Progress

if TYPE_CHECKING:
    from jutulgpt.interfaces.jobs import Event, Job, Message
    from jutulgpt.runs.record import Run

T = TypeVar("T")


def in_words(progress: Progress) -> str:
    if not progress.duration:
        return progress.stage
    return f"{progress.stage}: {in_time(progress.time)} of {in_time(progress.duration)}, {progress.cuts} cuts"


@contextlib.contextmanager
def live_progress() -> Iterator[Callable[[str, Progress], None]]:
    """Yield a function that moves the bar of the named case. Where there is no terminal, nothing is drawn."""
    console = Console(stderr=True)
    columns = (
        bars.SpinnerColumn(),
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(bar_width=20),
        bars.TextColumn("{task.fields[words]}", markup=False),
        bars.TimeElapsedColumn(),
    )
    rows: dict[str, bars.TaskID] = {}
    with bars.Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False
    ) as display:

        def show(name: str, progress: Progress) -> None:
            if name not in rows:
                rows[name] = display.add_task(name[-30:], words="", total=1)
            done = progress.time / progress.duration if progress.duration else 0
            display.update(
                rows[name], completed=min(done, 0.999), words=in_words(progress), visible=progress != FINISHED
            )

        yield show


def follow(
    job: "Job[T]",
    on_run: "Callable[[Run], None]" = lambda run: None,
    on_question: "Callable[[Message], Message]" = lambda question: {},
) -> T:
    """Show the job's progress and return its result. The bars are taken down for a question or a notice."""
    from jutulgpt.interfaces.jobs import Asked, Finished, Notice, Progressed

    screen = contextlib.ExitStack()
    show = None

    def listen(event: "Event") -> None:
        nonlocal show
        if isinstance(event, Asked | Notice):
            screen.close()
            show = None
        match event:
            case Progressed(name, progress):
                show = show or screen.enter_context(live_progress())
                show(name, progress)
            case Finished(runs):
                for run in runs:
                    on_run(run)
            case Asked(question):
                job.answer(on_question(question))
            case Notice(text):
                print(text, file=sys.stderr)

    with screen:
        return job.wait(listen)
