"""One round of the writer's conversation: from the brief, or from what went wrong, to a script."""

import re
from collections.abc import Sequence

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage

from jutulgpt.agent.models.calls import ModelError, Models, as_text, was_cut_off
from jutulgpt.agent.models.prices import tokens_in
from jutulgpt.agent.models.prompts import prompt
from jutulgpt.agent.writing.tools import RUN, SCHEMAS, Toolbox
from jutulgpt.settings import Role

TURNS = 12
"""The most replies in one round. The last ones are told to hand in the script."""
FENCED = re.compile(r"```(?:julia|jl)[ \t]*\n(.*?)```", re.S | re.I)


def opening(brief: str) -> list[BaseMessage]:
    return [SystemMessage(prompt("write")), HumanMessage(brief)]


def with_feedback(messages: Sequence[BaseMessage], feedback: str) -> list[BaseMessage]:
    """Return the messages with a script's outcome added, as the answer to the call that handed it in."""
    answered = {message.tool_call_id for message in messages if isinstance(message, ToolMessage)}
    last = next(message for message in reversed(messages) if isinstance(message, AIMessage))
    waiting = [call["id"] for call in last.tool_calls if call["id"] not in answered]
    return [*messages, ToolMessage(feedback, tool_call_id=waiting[0]) if waiting else HumanMessage(feedback)]


def write_script(
    models: Models, toolbox: Toolbox, messages: list[BaseMessage], name: str, tier: int
) -> tuple[str, list[BaseMessage]]:
    for turn in range(1, TURNS + 1):
        messages = _shortened(models, messages, f"{name}/{turn}")
        reply = models.call("write", f"{name}/{turn}", messages, tier, SCHEMAS)
        if was_cut_off(reply) or reply.invalid_tool_calls or not (reply.tool_calls or FENCED.search(reply.text)):
            fault = "it was cut off" if was_cut_off(reply) else "it held no valid tool call and no script"
            messages += [AIMessage(reply.text[:2000] or "(nothing)"), HumanMessage(prompt("no_script", fault=fault))]
            tier += 1
            continue
        messages.append(reply)
        script = None if reply.tool_calls else max(FENCED.findall(reply.text), key=len)
        for call in reply.tool_calls:
            if call["name"] == RUN and script is None and isinstance(call["args"].get("code"), str):
                script = call["args"]["code"]
            else:
                answer = toolbox.use(call["name"], call["args"])
                hurry = "\n\nFew turns are left: hand in the script with `run` now." if turn >= TURNS - 2 else ""
                messages.append(ToolMessage(answer + hurry, tool_call_id=call["id"]))
        if script is not None:
            return script, messages
    raise ModelError(f"The model handed in no script in {TURNS} replies.")


def _shortened(models: Models, messages: list[BaseMessage], name: str) -> list[BaseMessage]:
    """Keep the brief and the last exchange whole, and put a summary in place of what lies between."""
    replies = [index for index, message in enumerate(messages) if isinstance(message, AIMessage)]
    if len(replies) < 2 or tokens_in("".join(map(as_text, messages))) <= models.settings.context_tokens:
        return messages
    earlier = "\n\n".join(map(as_text, messages[2 : replies[-1]]))[-3 * models.settings.context_tokens :]
    role: Role = "summarise" if models.has("summarise") else "write"
    summary = models.call(role, f"{name}/summary", [HumanMessage(prompt("summarise", conversation=earlier))])
    return [*messages[:2], HumanMessage(f"Your notes on the work so far:\n{summary.text}"), *messages[replies[-1] :]]
