"""The one graph behind the chat, batches, MCP and the Python API.

interpret ─► act ─► validate ─► report
              ▲        │          │
              ├────────┘ repair   │
              └───────────────────┘ next variant
"""

from langgraph.graph import END, START, StateGraph

from jutulgpt.agent.nodes.act import act
from jutulgpt.agent.nodes.interpret import interpret
from jutulgpt.agent.nodes.report import report
from jutulgpt.agent.nodes.validate import validate
from jutulgpt.agent.state import Context, State


def _after_act(state: State) -> str:
    return "report" if state.draft.outcomes else "validate"


def _after_validate(state: State) -> str:
    return "report" if state.draft.outcomes else "act"


def _after_report(state: State) -> str:
    return "act" if state.drafts else END


def build_graph() -> StateGraph[State, Context]:
    graph = StateGraph(State, context_schema=Context)
    for node in (interpret, act, validate, report):
        graph.add_node(node)
    graph.add_edge(START, "interpret")
    graph.add_edge("interpret", "act")
    graph.add_conditional_edges("act", _after_act, ["validate", "report"])
    graph.add_conditional_edges("validate", _after_validate, ["act", "report"])
    graph.add_conditional_edges("report", _after_report, ["act", END])
    return graph
