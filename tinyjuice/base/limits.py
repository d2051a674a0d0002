"""The limits past which a hook leaves output alone and a command refuses it."""

import os

MAX_INPUT_BYTES = 32 * 1024 * 1024
MAX_INPUT_LINES = 500_000
# Patterns see no more of a line than this, and a view that must cut shows no more.
MAX_LINE_CHARS = 20_000
# Minified JSON or HTML.
MAX_DOCUMENT_LINE_CHARS = 2_000_000
MAX_JSON_DEPTH = 200
MAX_HTML_DEPTH = 2_000
MAX_COMMAND_CHARS = 100_000
# A line of MCP. JSON escapes lengthen an output, and a structured result holds it twice.
MAX_MCP_MESSAGE_BYTES = 2 * MAX_INPUT_BYTES
HOOK_DEADLINE_SECONDS = 8.0
ML_DEADLINE_SECONDS = 3.0


class LimitError(Exception):
    """Input is past a limit. The message names the limit."""


def from_variable(name: str, default: int = 0) -> int:
    """A limit that the user may have set in the environment, for us or for a host."""
    value = os.environ.get(name, "").strip()
    return int(value) if value.isdecimal() else default
