"""The prompt. It appears before anything slow is loaded; the simulator and the graph warm up behind it."""

import contextlib
import importlib
import sys
import threading
from collections.abc import Callable

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.history import FileHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from jutulgpt.agent.models.clients import without_keys
from jutulgpt.engines.registry import first_choice
from jutulgpt.errors import UsageError
from jutulgpt.interfaces.chat.help import COMMANDS, WELCOME
from jutulgpt.interfaces.chat.session import Session
from jutulgpt.settings import Settings


class _History(FileHistory):
    """The lines that were typed, without any API key that was among them."""

    def store_string(self, string: str) -> None:
        super().store_string(without_keys(string))


def _warm_up(settings: Settings) -> None:
    with contextlib.suppress(UsageError):
        first_choice(settings.engine).load(settings).warm()
    for module in ("jutulgpt.interfaces.chat.conversation", "jutulgpt.reporting.report"):
        importlib.import_module(module)


def _prompt(settings: Settings, on_first_prompt: Callable[[], None]) -> Callable[[], str]:
    keys = KeyBindings()

    @keys.add("escape", "enter")
    @keys.add("c-j")
    def new_line(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("\n")

    settings.cache.mkdir(parents=True, exist_ok=True)
    prompts: PromptSession[str] = PromptSession(
        "› ",
        history=_History(settings.cache / "chat_history"),
        completer=WordCompleter([f"/{name}" for name in COMMANDS], sentence=True),
        complete_while_typing=False,
        key_bindings=keys,
        prompt_continuation="  ",
    )
    prompts.app.after_render += lambda _: on_first_prompt()
    return prompts.prompt


def chat(settings: Settings, session: Session) -> None:
    if not sys.stdin.isatty():
        raise UsageError("The chat needs a terminal. From a script, use `jutulgpt run` or `jutulgpt ask`.")
    print(WELCOME.format(model="no language model" if settings.model == "none" else settings.model))
    if session.transcript:
        print("\n".join(["Resumed. The last words were:", *session.transcript[-4:], ""]))
    warming = threading.Thread(target=_warm_up, args=(settings,), daemon=True)
    read = _prompt(settings, lambda: warming.start() if warming.ident is None else None)
    conversation = None
    while True:
        try:
            text = read().strip()
            text = f"/{text.lower()}" if text.lower() in ("help", "quit", "exit", "undo") else text
            if text in ("/quit", "/exit"):
                break
            warming.join()
            from jutulgpt.interfaces.chat.conversation import Conversation

            conversation = conversation or Conversation(settings, session)
            if text:
                conversation.take(text)
        except KeyboardInterrupt:
            continue
        except EOFError:
            break
    if session.transcript:
        print("`jutulgpt --resume` takes this chat up again.")
