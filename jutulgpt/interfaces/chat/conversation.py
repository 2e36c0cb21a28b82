"""Acting on each line that is typed into the chat."""

import threading
from pathlib import Path

from rich.console import Console
from rich.live import Live
from rich.markdown import Markdown
from rich.text import Text

from jutulgpt.agent.answers import answer_question, facts_about, is_about
from jutulgpt.agent.inputs import is_input_file
from jutulgpt.agent.models.calls import Models, logged_calls
from jutulgpt.agent.models.clients import without_keys
from jutulgpt.agent.state import CancelledError, Task
from jutulgpt.errors import UnclearError, UsageError
from jutulgpt.interfaces.chat import slash
from jutulgpt.interfaces.chat.questions import put_question
from jutulgpt.interfaces.chat.routing import route, without_wish
from jutulgpt.interfaces.chat.session import Session
from jutulgpt.interfaces.jobs import Job
from jutulgpt.interfaces.progress import follow, live_progress
from jutulgpt.interfaces.screen import show_follow_up, show_runs
from jutulgpt.interfaces.service import Service
from jutulgpt.knowledge.answers import answer
from jutulgpt.knowledge.library import open_library
from jutulgpt.runs.record import Run
from jutulgpt.settings import Settings


class Conversation:
    def __init__(self, settings: Settings, session: Session) -> None:
        self.settings, self.session = settings, session
        self.service = Service(settings, asks=True)
        self.console: Console = Console()
        self.attachments: list[Path] = []

    @property
    def last(self) -> Run | None:
        return Run(self.session.cases[-1]) if self.session.cases else None

    def say(self, words: str, style: str = "") -> None:
        self.console.print(Text(words, style))

    def take(self, text: str) -> None:
        self.session.transcript.append(without_keys(f"You: {text}"))
        try:
            self.session.save()
            self._act_on(text)
            self.session.save()
        except (UsageError, UnclearError, OSError) as problem:
            self.say(str(problem), "red")
        except CancelledError:
            self.say("Cancelled.", "yellow")
        self.console.print()

    def _act_on(self, text: str) -> None:
        path = Path(text.strip("'\"")[:1000])
        if is_input_file(path) and "\n" not in text and path.expanduser().exists():
            self.run(self.service.tasks([path.expanduser()]))
        elif text.startswith("/"):
            slash.obey(self, text)
        elif (kind := route(text, last := self.last)) == "question":
            Job(lambda job: self._answer(text, job.context.cancel), self.settings).wait()
        elif kind == "change" and last:
            self.say("Changing the last case. (/new starts one afresh.)", "dim")
            self.run(self.service.tasks([last.folder], without_wish(text)))
        else:
            self.start(without_wish(text))

    def start(self, request: str) -> None:
        attachments, self.attachments = self.attachments, []
        self.run(self.service.tasks([], request, attachments=attachments))

    def run(self, tasks: list[Task]) -> None:
        """Run the tasks one at a time, and show each before the next asks its questions."""
        for task in tasks:
            self.session.started.append(task.folder)
            self.session.save()
            (runs,) = follow(self.service.start([task]), on_question=lambda asked: put_question(self.console, asked))
            if any(finding.check == "cancelled" for finding in runs[-1].findings):
                raise CancelledError
            self._show(runs, Run(task.parent) if task.parent else None)

    def _show(self, runs: list[Run], parent: Run | None) -> None:
        if parent and len(runs) == 1 and runs[0].header.verdict != "unclear":
            show_follow_up(parent, runs[0])
        else:
            show_runs(runs, each=True)
        self.session.transcript += [f"JutulGPT: {run.folder.name} is {run.header.verdict}." for run in runs]
        self.session.cases += [run.folder for run in runs if run.program or run.plan]
        if runs[-1].header.verdict == "valid":
            self.say("/impact shows which of the values that you did not give decide this result.", "dim")

    def _answer(self, question: str, cancel: threading.Event) -> None:
        last, folder = self.last, self.session.folder
        models = Models(self.settings, folder, logged_calls([folder]), cancel=cancel)
        if last and not models.has("summarise") and is_about(question, last):
            self.console.print(Markdown(facts_about(question, last)))
            return
        with live_progress() as show:
            passages = answer(question, open_library(self.settings, lambda step: show("Documentation", step)))
        heard: list[str] = []
        with Live(Text("Thinking…", "dim"), console=self.console, transient=True) as live:

            def stream(words: str) -> None:
                heard.append(words)
                live.update(Markdown("".join(heard)))

            found = answer_question(question, passages, models, last, self.session.transcript[-9:-1], stream)
        self.console.print(Markdown(found.answer, code_theme="ansi_dark"))
        self.session.transcript.append(f"JutulGPT: {found.answer[:600]}")
