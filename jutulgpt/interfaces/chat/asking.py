"""The graph's questions, put to the person at the terminal."""

from typing import Any

from prompt_toolkit import prompt
from rich.console import Console
from rich.text import Text

from jutulgpt.agent.nodes.ask import QUESTIONS
from jutulgpt.agent.nodes.write import CONSENT
from jutulgpt.agent.questions import Question
from jutulgpt.agent.state import CancelledError
from jutulgpt.errors import UnclearError


def answer(console: Console, asked: dict[str, Any]) -> dict[str, Any]:
    try:
        if CONSENT in asked:
            console.print(
                Text(f"The model's code cannot be confined here, so it could do all that you can. {asked[CONSENT]}")
            )
            return {CONSENT: prompt("Run it anyway? [y/N] ").strip().lower() in ("y", "yes")}
        console.print("Enter accepts a recommendation; or type a value with its unit.", style="dim")
        questions = [Question(**data) for data in asked[QUESTIONS]]
        return {q.key: _reply(console, q, f"{n}/{len(questions)}") for n, q in enumerate(questions, start=1)}
    except (KeyboardInterrupt, EOFError):
        raise CancelledError from None


def _reply(console: Console, question: Question, place: str) -> str:
    console.print(
        Text.assemble(
            (f"{place} {question.topic}? ", "bold"), f"I recommend {question.recommendation}: {question.reason}."
        )
    )
    console.print(Text(f"    {question.trade_off}", "dim"))
    while (text := prompt(f"    [{question.recommendation}] ").strip()).lower() not in ("", "y", "yes", "ok"):
        try:
            question.entry(text)
        except UnclearError as problem:
            console.print(Text(f"    {problem}", "yellow"))
        else:
            return text
    return ""
