"""The one graph behind the chat, batches, MCP and the Python API.

    interpret ─► ask ─► act, or write ─► validate ─► review ─► report
                          ▲                 │          │         │
                          ├─────────────────┴──────────┘ repair  │
                          └──────────────────────────────────────┘ next variant

`act` renders a spec or takes the user's program; `write` has a language model do it.
"""

from collections.abc import Callable
from typing import Any, Protocol

from langgraph.graph import END, START, StateGraph
from langgraph.runtime import Runtime

from jutulgpt.agent.nodes.act import act
from jutulgpt.agent.nodes.ask import ask
from jutulgpt.agent.nodes.interpret import interpret
from jutulgpt.agent.nodes.report import report
from jutulgpt.agent.nodes.review import review
from jutulgpt.agent.nodes.validate import validate
from jutulgpt.agent.nodes.write import write
from jutulgpt.agent.state import Context, State

AUTHORS = ("act", "write")


class Node(Protocol):
    def __call__(self, state: State, runtime: Runtime[Context]) -> dict[str, Any]: ...


AfterStep = Callable[[str, State, State], None]
"""A function that is given a step's name and the states before and after it, before the step counts as done."""


def _followed_by(after: AfterStep, name: str, node: Node) -> Node:
    def step(state: State, runtime: Runtime[Context]) -> dict[str, Any]:
        update = node(state, runtime)
        after(name, state, state.model_copy(update=update))
        return update

    return step


def _to_author(state: State) -> str:
    """Return the node that writes the current draft's program, or `report` if the draft has its outcomes."""
    if not state.drafts:
        return END
    return "report" if state.draft.outcomes else "write" if state.draft.writing else "act"


def _after_author(state: State) -> str:
    return "report" if state.draft.outcomes else "validate"


def _after_validate(state: State) -> str:
    return "review" if state.draft.outcomes else _to_author(state)


def build_graph(after: AfterStep = lambda name, before, now: None) -> StateGraph[State, Context]:
    graph = StateGraph(State, context_schema=Context)
    for node in (interpret, ask, act, write, validate, review, report):
        graph.add_node(node.__name__, _followed_by(after, node.__name__, node))
    graph.add_edge(START, "interpret")
    graph.add_edge("interpret", "ask")
    for author in AUTHORS:
        graph.add_conditional_edges(author, _after_author, ["validate", "report"])
    graph.add_conditional_edges("validate", _after_validate, [*AUTHORS, "review"])
    for node_name in ("ask", "review", "report"):
        graph.add_conditional_edges(node_name, _to_author, [*AUTHORS, "report", END])
    return graph
