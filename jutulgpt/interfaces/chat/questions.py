"""The graph's questions, put to the person at the terminal."""

from prompt_toolkit import prompt
from rich.console import Console
from rich.text import Text

from jutulgpt.agent.nodes.ask import QUESTION
from jutulgpt.agent.nodes.write import CONSENT
from jutulgpt.agent.questions import Question
from jutulgpt.errors import UnclearError
from jutulgpt.interfaces.jobs import Message


def put_question(console: Console, asked: Message) -> Message:
    """Return the reply to a question. Ctrl-D cancels the step, as Ctrl-C does."""
    try:
        if CONSENT in asked:
            console.print(
                Text(f"The model's code cannot be confined here, so it could do all that you can. {asked[CONSENT]}")
            )
            return {CONSENT: prompt("Run it anyway? [y/N] ").strip().lower() in ("y", "yes")}
        return {QUESTION: _reply(console, Question(**asked[QUESTION]))}
    except EOFError:
        raise KeyboardInterrupt from None


def _reply(console: Console, question: Question) -> str:
    reason = question.assumptions[0].evidence
    console.print(Text.assemble((f"{question.topic}? ", "bold"), f"I recommend {question.recommendation}: {reason}."))
    console.print(Text(f"    {question.trade_off}", "dim"))
    while True:
        text = prompt(f"    Enter accepts, or type a value [{question.recommendation}] ").strip()
        if text.lower() in ("", "y", "yes", "ok"):
            return ""
        try:
            question.entry(text)
        except UnclearError as problem:
            console.print(Text(f"    {problem}", "yellow"))
        else:
            return text
