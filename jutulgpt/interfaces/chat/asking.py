"""The graph's questions, put to the person at the terminal."""

from typing import Any

from prompt_toolkit import prompt
from rich.console import Console
from rich.text import Text

from jutulgpt.agent.nodes.ask import QUESTION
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
        return {QUESTION: _reply(console, Question(**asked[QUESTION]))}
    except (KeyboardInterrupt, EOFError):
        raise CancelledError from None


def _reply(console: Console, question: Question) -> str:
    reason = question.assumptions[0].evidence
    console.print(Text.assemble((f"{question.topic}? ", "bold"), f"I recommend {question.recommendation}: {reason}."))
    console.print(Text(f"    {question.trade_off}", "dim"))
    while (text := prompt(f"    Enter accepts, or type a value [{question.recommendation}] ").strip()).lower() not in (
        "",
        "y",
        "yes",
        "ok",
    ):
        try:
            question.entry(text)
        except UnclearError as problem:
            console.print(Text(f"    {problem}", "yellow"))
        else:
            return text
    return ""
