"""Calling a role's model. Each call is logged under a name, and one that is already in the log is not made again."""

import json
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, message_to_dict, messages_from_dict
from pydantic import BaseModel, ValidationError

from jutulgpt.agent.models.clients import client_for, tiers, without_keys
from jutulgpt.agent.models.prices import cost_of, tokens_in
from jutulgpt.agent.models.prompts import prompt
from jutulgpt.agent.state import CancelledError, Context, State
from jutulgpt.runs.events import log_event, read_events
from jutulgpt.settings import Role, Settings

Reply = TypeVar("Reply", bound=BaseModel)
MALFORMED_TRIES = 3
CUT_OFF = ("length", "max_tokens", "incomplete")


class ModelError(Exception):
    """No usable reply could be had."""

    check = "model_failed"


class BudgetError(ModelError):
    check = "budget"


def logged_calls(folders: Sequence[Path]) -> dict[str, dict[str, Any]]:
    return {e["call"]: e for folder in folders for e in read_events(folder) if e["event"] == "model_call"}


def was_cut_off(reply: AIMessage) -> bool:
    reasons = (reply.response_metadata.get(name) for name in ("finish_reason", "stop_reason", "done_reason", "status"))
    return any(str(reason).lower() in CUT_OFF for reason in reasons)


def as_text(message: BaseMessage) -> str:
    calls = message.tool_calls if isinstance(message, AIMessage) else []
    return "\n".join([f"[{message.type}] {message.text}", *(f"{call['name']}: {call['args']}" for call in calls)])


@dataclass
class Models:
    settings: Settings
    log: Path | None = None
    """The folder whose log takes the calls."""
    calls: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The calls made so far, which count against the budget."""
    recorded: dict[str, dict[str, Any]] | None = None
    """An earlier run's calls, which stand in for every model."""
    cancel: threading.Event = field(default_factory=threading.Event)

    @classmethod
    def of(cls, state: State, context: Context) -> "Models":
        task = state.task
        calls = logged_calls([task.case_folder(number) for number in range(1, state.finished + 2)])
        recorded = None if task.replies_from is None else logged_calls(task.replies_from)
        return cls(context.settings, state.folder, calls, recorded, context.cancel)

    def has(self, role: Role) -> bool:
        if self.recorded is not None:
            return any(call["role"] == role for call in self.recorded.values())
        return bool(tiers(role, self.settings))

    @property
    def spent(self) -> float:
        return sum(call["cost"] or 0.0 for call in self.calls.values())

    def call(
        self,
        role: Role,
        name: str,
        messages: Sequence[BaseMessage],
        tier: int = 0,
        tools: Sequence[dict[str, Any]] = (),
        stream: Callable[[str], None] | None = None,
    ) -> AIMessage:
        """Return the reply of the role's model at a tier, or of the next model up that answers."""
        if name not in self.calls:
            if self.recorded is None:
                event = self._ask(role, messages, tier, tools, stream) | {"call": name, "role": role}
            elif name in self.recorded:
                event = {key: value for key, value in self.recorded[name].items() if key not in ("time", "event")}
            else:
                raise ModelError(f"The stored log has no reply for the call `{name}`, so the run took another path.")
            self.calls[name] = json.loads(without_keys(json.dumps(event, default=str)))
            if self.log:
                log_event(self.log, "model_call", **self.calls[name])
        (reply,) = messages_from_dict([self.calls[name]["reply"]])
        assert isinstance(reply, AIMessage)
        return reply

    def typed(self, role: Role, name: str, messages: Sequence[BaseMessage], shape: type[Reply]) -> Reply:
        """Return a JSON reply as a typed model. A malformed one is sent back with its fault, to the next tier up."""
        messages = list(messages)
        for attempt in range(MALFORMED_TRIES):
            reply = self.call(role, f"{name}/{attempt + 1}", messages, tier=attempt)
            text = reply.text.rpartition("</think>")[2]
            try:
                return shape.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
            except ValidationError as problem:
                first = problem.errors()[0]
                fault = "it was cut off" if was_cut_off(reply) else f"{'.'.join(map(str, first['loc']))} {first['msg']}"
            messages += [AIMessage(text[:2000] or "(nothing)"), HumanMessage(prompt("malformed", fault=fault.strip()))]
        raise ModelError(f"The model gave {MALFORMED_TRIES} malformed replies; in the last, {fault.strip()}.")

    def _ask(
        self,
        role: Role,
        messages: Sequence[BaseMessage],
        tier: int,
        tools: Sequence[dict[str, Any]],
        stream: Callable[[str], None] | None,
    ) -> dict[str, Any]:
        names = tiers(role, self.settings)
        failure = f"No model is set for the role `{role}`."
        sent = tokens_in("".join(map(as_text, messages)))
        for model in names[min(tier, len(names) - 1) :]:
            self._require_budget(model, sent)
            client = client_for(model, self.settings)
            try:
                reply = self._unless_cancelled(client.bind_tools(tools) if tools else client, messages, stream)
            except CancelledError:
                raise
            except Exception as problem:  # Each provider's client has exceptions of its own.
                failure = without_keys(f"{model} did not answer. {type(problem).__name__}: {problem}")[:600]
                if self.log:
                    log_event(self.log, "model_failed", role=role, model=model, message=failure)
                continue
            usage = reply.usage_metadata
            used = (usage["input_tokens"], usage["output_tokens"]) if usage else (sent, tokens_in(as_text(reply)))
            unseen = next((i for i in range(len(messages), 0, -1) if isinstance(messages[i - 1], AIMessage)), 0)
            return {
                "model": model,
                "input_tokens": used[0],
                "output_tokens": used[1],
                "cost": cost_of(model, *used, self.settings),
                "sent": [message.text for message in messages[unseen:]],
                "reply": message_to_dict(reply),
            }
        raise ModelError(failure)

    def _require_budget(self, model: str, input_tokens: int) -> None:
        settings = self.settings
        if self.spent + (cost_of(model, input_tokens, 0, settings) or 0.0) > settings.budget:
            raise BudgetError(
                f"The budget of ${settings.budget:g} is used up: ${self.spent:.4f} was spent. Raise it with --budget."
            )
        tokens = sum(call["input_tokens"] + call["output_tokens"] for call in self.calls.values())
        if tokens + input_tokens > settings.token_budget:
            raise BudgetError(f"The budget of {settings.token_budget:,} tokens is used up. Raise token_budget.")

    def _unless_cancelled(
        self, client: Any, messages: Sequence[BaseMessage], stream: Callable[[str], None] | None
    ) -> AIMessage:
        """Return a reply that is awaited in its own thread, so that Ctrl-C does not have to wait for the server."""
        answer: Future[AIMessage] = Future()

        def wait() -> None:
            try:
                answer.set_result(self._streamed(client, messages, stream) if stream else client.invoke(messages))
            except Exception as problem:
                answer.set_exception(problem)

        (thread := threading.Thread(target=wait, daemon=True)).start()
        while thread.is_alive():
            if self.cancel.is_set():
                raise CancelledError
            thread.join(0.05)
        return answer.result()

    def _streamed(self, client: Any, messages: Sequence[BaseMessage], stream: Callable[[str], None]) -> AIMessage:
        whole = None
        for chunk in client.stream(messages):
            if self.cancel.is_set():
                raise CancelledError
            stream(chunk.text)
            whole = chunk if whole is None else whole + chunk
        if whole is None:
            raise ModelError("The stream was empty.")
        return AIMessage(whole.text, usage_metadata=whole.usage_metadata, response_metadata=whole.response_metadata)
