"""Work in a thread of its own, which tells of its progress, asks its questions and can be cancelled."""

from collections.abc import Callable, Iterator
from concurrent import futures
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

from jutulgpt.agent.state import CancelledError, Context, Task
from jutulgpt.engines.protocol import Progress
from jutulgpt.runs.record import Run
from jutulgpt.settings import Settings

T = TypeVar("T")
Message = dict[str, Any]
"""A question of the graph, or the reply to one."""


@dataclass(frozen=True)
class Progressed:
    name: str
    """The case, the member or the study that has come this far."""
    progress: Progress


@dataclass(frozen=True)
class Asked:
    """The job waits until it is answered or cancelled."""

    question: Message


@dataclass(frozen=True)
class Finished:
    """One input has given all its runs. Inputs finish in their order."""

    runs: list[Run]


@dataclass(frozen=True)
class Notice:
    text: str


Event = Progressed | Asked | Finished | Notice


class Job(Generic[T]):
    """It starts at once. The work is given the job itself, for its `context` and to `emit` events."""

    def __init__(self, work: "Callable[[Job[T]], T]", settings: Settings, asks: bool = False) -> None:
        self._events: SimpleQueue[Event | None] = SimpleQueue()
        self._replies: SimpleQueue[Message | None] = SimpleQueue()
        self.context = Context(settings, self._report, self._ask if asks else None)
        pool = futures.ThreadPoolExecutor(1)
        self._future = pool.submit(work, self)
        self._future.add_done_callback(lambda _: self._events.put(None))
        pool.shutdown(wait=False)

    def emit(self, event: Event) -> None:
        self._events.put(event)

    def events(self) -> Iterator[Event]:
        """Yield each event that was not yet taken, until the work has ended. A cancel withdraws a question."""
        while not (self._future.done() and self._events.empty()):
            event = self._events.get()
            if event and not (isinstance(event, Asked) and self.is_cancelled):
                yield event

    def answer(self, reply: Message) -> None:
        self._replies.put(reply)

    def cancel(self) -> None:
        """Ask the work to stop. It first leaves whole records, from which `resume` can go on."""
        self.context.cancel.set()
        self._replies.put(None)

    @property
    def is_cancelled(self) -> bool:
        return self.context.cancel.is_set()

    def wait(self, listen: Callable[[Event], None] = lambda event: None) -> T:
        """Pass each event to `listen`, and return what the work returns or raise what it raises.

        Ctrl-C cancels the work, and the wait goes on until that has stopped. A second Ctrl-C is raised then.
        """
        try:
            try:
                self._pass_events(listen)
            except KeyboardInterrupt:
                self.cancel()
                self._pass_events(listen)
        except BaseException:
            self.cancel()
            futures.wait([self._future])
            raise
        return self._future.result()

    def _pass_events(self, listen: Callable[[Event], None]) -> None:
        for event in self.events():
            listen(event)

    def _report(self, task: Task, progress: Progress) -> None:
        self.emit(Progressed(task.label or task.folder.name, progress))

    def _ask(self, question: Message) -> Message:
        if not self.is_cancelled:
            self.emit(Asked(question))
            if (reply := self._replies.get()) is not None:
                return reply
        raise CancelledError
