"""Results that come from tinyjuice by way of a tool: a retrieval, or a view that is already made.

A host's hook may see what the MCP proxy or a middleware has answered. It must not cut that again.
"""

from tinyjuice.base.call import ToolCall
from tinyjuice.base.reasons import Reason
from tinyjuice.storage import store
from tinyjuice.view import markers


def reason(call: ToolCall) -> Reason | None:
    if call.asked_token or call.tool == call.reader.retrieval_tool:
        return Reason.RETRIEVAL
    return Reason.OWN_OUTPUT if _is_view(call) else None


def is_counted(call: ToolCall) -> bool:
    """Whether the ledger has this result already, from the proxy or middleware that made it."""
    return call.tool != call.reader.retrieval_tool


def _is_view(call: ToolCall) -> bool:
    if not (footer := markers.last_footer(call.output)):
        return False
    token, after = footer
    # A command may print a log that quotes a view. A tool's view may be a field of its JSON.
    is_quoted = call.command is not None and bool(after.strip())
    return not is_quoted and store.is_token(token) and store.holds(token)
