"""Commands and tools whose output must reach the model exactly as it was printed."""

import re

from tinyjuice.base.call import ToolCall, words_of
from tinyjuice.base.reasons import Reason
from tinyjuice.shell import reach, readers
from tinyjuice.shell.stage import Pipeline, Stage
from tinyjuice.storage import store
from tinyjuice.view import markers

_READ_WORDS = frozenset(("read", "readfile", "view", "cat", "head", "tail", "blob"))
_FETCH_WORDS = frozenset(("get", "open", "show", "load", "fetch", "download", "print"))
_FILE_WORDS = frozenset(("file", "contents", "source", "code", "snippet", "symbol", "notebook"))
_FILE_WORDS |= {"files", "sources", "snippets"}
# What `issue_read` or `read_network_requests` gives is a service's record, not a file.
_RECORDS = ({"issue"}, {"pull", "request"}, {"merge", "request"}, {"network", "requests"})
_EDIT_WORDS = frozenset(("edit", "multiedit", "write", "writefile", "patch", "replace", "insert"))


def why_exact(command: str, logs_are_exact: bool = False, output: str = "") -> str | None:
    """The reason why this command's output must not change, if there is one."""
    reached = reach.of(command)
    if own := [stage for stage in reached.stages if _is_ours(stage)]:
        retrieves = any(stage.argv[1:2] == ("retrieve",) for stage in own)
        return Reason.RETRIEVAL if retrieves else Reason.OWN_OUTPUT
    files = [file for pipeline in reached.pipelines for file in readers.files_shown(pipeline)]
    captured = readers.captured_files(reached.pipelines) if files else set()
    for file in (*files, *reached.inputs):
        if logs_are_exact or not (file in captured or _is_log(file)):
            return Reason.FILE_READ
    if output and any(_shows_blob(pipeline, output) for pipeline in reached.pipelines):
        return Reason.FILE_READ
    return None if reached.is_understood else Reason.NOT_UNDERSTOOD


def why_tool_is_exact(tool: str) -> str | None:
    """The same for a tool that is not a shell, going by the words of its name."""
    # A server's name says nothing about one tool of it: `mcp__read-the-docs__search`.
    words = words_of(tool.rpartition("__")[2])
    if "retrieve" in words and ("juice" in tool.lower() or words >= {"tool", "output"}):
        return Reason.RETRIEVAL
    # `read_bash`, `read_diff` and `read_logs` give a command's output, not a file.
    if words & {"bash", "shell", "powershell", "terminal", "stdin", "diff", "logs", "console"}:
        return None
    if not words & _FILE_WORDS and any(words >= record for record in _RECORDS):
        words -= _READ_WORDS
    if words & _READ_WORDS or (words & _FETCH_WORDS and words & _FILE_WORDS) or words == {"open"}:
        return Reason.FILE_READ
    if words & _EDIT_WORDS or ("file" in words and words & {"create", "update", "append"}):
        return Reason.EDIT_ECHO
    # `text_editor` edits, and `get_editor_state` does not.
    return Reason.EDIT_ECHO if "editor" in words and not words & {*_FETCH_WORDS, "list"} else None


def _shows_blob(pipeline: Pipeline, output: str) -> bool:
    if not readers.may_show_blob(pipeline[0]) or pipeline[-1].is_silenced:
        return False
    # `| head` or `| grep` may have dropped a commit's header. A hunk's header then gives it away.
    is_cut_diff = len(pipeline) > 1 and "@@ -" in output
    return not is_cut_diff and not re.search(r"(?m)^(?:\x1b\[[\d;]*m)?commit [0-9a-f]{7}", output)


def _is_ours(stage: Stage) -> bool:
    return stage.name.partition("@")[0] in ("tinyjuice", "tinyjuice.__main__")


def _is_log(path: str) -> bool:
    folder, _, name = f"/{path}".lower().replace("\\", "/").rpartition("/")
    is_background_job = folder.endswith("/tasks") and name.endswith(".output")
    unrotated = name.removesuffix(".gz").rstrip("0123456789.-*")
    is_system_log = folder.startswith("//var/log")
    return unrotated.endswith(".log") or name == "nohup.out" or is_background_job or is_system_log


def why_own(call: ToolCall) -> str | None:
    """A hook may see a retrieval, or a view that the MCP proxy or a middleware has made."""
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
