"""Live progress bars, on standard error."""

import contextlib
from collections.abc import Callable, Iterator

from rich import progress as bars
from rich.console import Console

from jutulgpt.checks.scales import in_time
from jutulgpt.engines.protocol import FINISHED, Progress


def in_words(progress: Progress) -> str:
    if not progress.duration:
        return progress.stage
    return f"{progress.stage}: {in_time(progress.time)} of {in_time(progress.duration)}, {progress.cuts} cuts"


@contextlib.contextmanager
def live_progress() -> Iterator[Callable[[str, Progress], None]]:
    """Gives a function that moves the bar of the named case. Where there is no terminal, nothing is drawn."""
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
