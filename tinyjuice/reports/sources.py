"""What the tokens in a request are: the names of the rows in `replay`'s chart."""

from tinyjuice import shell
from tinyjuice.base.reasons import Reason
from tinyjuice.policies import reads
from tinyjuice.reports.transcripts.events import Returned
from tinyjuice.shell import readers

SYSTEM = "system prompt and tools"
TALK = "prompts and replies"
# Reasoning, images and the host's own reminders.
UNRECORDED = "not in the records"


def of(result: Returned) -> str:
    """A call and its result count together."""
    tool = result.call.tool
    if server := result.server or (tool.startswith("mcp__") and tool.split("__")[1]):
        return f"MCP: {server}"
    if tool == "shell":
        return "shell"
    if tool in ("grep", "glob"):
        return "searches"
    exact = reads.why_tool_is_exact(tool)
    if exact == Reason.EDIT_ECHO and tool.lower() != "todowrite":
        return "writes"
    return "reads" if exact == Reason.FILE_READ else "other tools"


def reads_files(result: Returned) -> bool:
    call = result.call
    pipelines = shell.read(call.command).pipelines if call.command else ()
    is_read_tool = reads.why_tool_is_exact(call.tool) == Reason.FILE_READ
    return is_read_tool or any(map(readers.files_shown, pipelines))
