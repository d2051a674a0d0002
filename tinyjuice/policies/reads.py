"""Commands and tools whose output must reach the model exactly as it was printed."""

import re
from os.path import splitext

from tinyjuice.base.reasons import Reason
from tinyjuice.policies.tool_names import words_of
from tinyjuice.shell import reach, readers, signs
from tinyjuice.shell.programs import Role
from tinyjuice.shell.stage import Pipeline, Stage

_CAPTURE_EXTENSIONS = ("", ".txt", ".out", ".output", ".err", ".tmp")
_READ_WORDS = frozenset(("read", "readfile", "view", "cat", "head", "tail", "blob"))
_FETCH_WORDS = frozenset(("get", "open", "show", "load", "fetch", "download", "print"))
_FILE_WORDS = frozenset(("file", "contents", "source", "code", "snippet", "symbol", "notebook")) | {
    "files",
    "sources",
    "snippets",
}
# What `issue_read` or `read_network_requests` gives is a service's record, not a file.
_RECORDS = ({"issue"}, {"pull", "request"}, {"merge", "request"}, {"network", "requests"})
_EDIT_WORDS = frozenset(("edit", "multiedit", "write", "writefile", "patch", "replace", "insert"))


def why_exact(command: str, logs_are_exact: bool = False, output: str = "") -> Reason | None:
    """The reason why this command's output must not change, if there is one."""
    reached = reach.of(command)
    stages = [stage for pipeline in reached.pipelines for stage in pipeline]
    if own := [stage for stage in stages if _is_ours(stage)]:
        return (
            Reason.RETRIEVAL
            if any(stage.argv[1:2] == ("retrieve",) for stage in own)
            else Reason.OWN_OUTPUT
        )
    files = [file for pipeline in reached.pipelines for file in files_shown(pipeline)]
    captured = _captured(reached.pipelines) if files else set()
    for file in (*files, *reached.inputs):
        if logs_are_exact or not (file in captured or _is_log(file)):
            return Reason.FILE_READ
    if output and any(_shows_blob(pipeline, output) for pipeline in reached.pipelines):
        return Reason.FILE_READ
    return None if is_understood(command) else Reason.NOT_UNDERSTOOD


def is_understood(command: str) -> bool:
    if signs.may_read_through_dotnet(command):
        return False
    reached = reach.of(command)
    stages = (stage for pipeline in reached.pipelines for stage in pipeline)
    # `$PAGER FILE` could be any program.
    return reached.is_understood and not any(map(_is_computed, stages))


def why_tool_is_exact(tool: str) -> Reason | None:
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
    # A later stage may have dropped a commit's header, but seldom all of its hunks' too.
    is_cut_diff = len(pipeline) > 1 and "@@ -" in output
    return not is_cut_diff and not re.search(r"(?m)^(?:\x1b\[[\d;]*m)?commit [0-9a-f]{7}", output)


def _is_ours(stage: Stage) -> bool:
    return stage.name.partition("@")[0] in ("tinyjuice", "tinyjuice.__main__")


def _is_computed(stage: Stage) -> bool:
    program = stage.argv[0] if stage.argv else ""
    is_expansion = "$" in stage.program or program.endswith((")", "`"))
    return is_expansion and stage.argv[1:2] != ("-m",) and len(stage.argv) > 1


def files_shown(pipeline: Pipeline) -> list[str]:
    """The files whose content may come out of the pipeline's end."""
    shown: list[str] = []
    for at, stage in enumerate(pipeline):
        if stage.role is Role.CONSUMER:
            shown.clear()
        shown += readers.files_printed(stage, pipeline[at - 1] if at else None)
        if stage.is_silenced:
            shown.clear()
    return shown


def _captured(pipelines: tuple[Pipeline, ...]) -> set[str]:
    """Files that hold only a run's two streams: `make > out.txt 2>&1; tail out.txt` reads a log."""
    captured: set[str] = set()
    shown: set[str] = set()
    for pipeline in pipelines:
        last = pipeline[-1]
        written = {file for operator, file in last.redirects if operator in (">", "&>")} - shown
        has_errors = any(pair == ("2>&", "1") or pair[0] == "&>" for pair in last.redirects)
        unsilenced = (*pipeline[:-1], Stage(last.argv))
        copies = last.heredocs or last.input_files or files_shown(unsilenced)
        if has_errors and not copies:
            captured |= {file for file in written if splitext(file)[1] in _CAPTURE_EXTENSIONS}
        else:
            captured -= written
        shown.update(files_shown(pipeline))
    return captured


def _is_log(path: str) -> bool:
    folder, _, name = f"/{path}".lower().replace("\\", "/").rpartition("/")
    is_background_job = folder.endswith("/tasks") and name.endswith(".output")
    unrotated = name.removesuffix(".gz").rstrip("0123456789.-*")
    is_system_log = folder.startswith("//var/log")
    return unrotated.endswith(".log") or name == "nohup.out" or is_background_job or is_system_log
