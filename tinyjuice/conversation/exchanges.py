"""Pairs each call with its result, and says what kind of call it was and which files it touched."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto

from tinyjuice import shell
from tinyjuice.base.call import ToolCall, words_of
from tinyjuice.base.reasons import Reason
from tinyjuice.base.record import Record
from tinyjuice.conversation.model import Agent, Arguments, Call, Message, Result, strings_in
from tinyjuice.policies import reads
from tinyjuice.shell import readers
from tinyjuice.shell.stage import Pipeline

# Words in the names of tools that give instructions, plans or the user's answers.
_GUIDANCE_WORDS = frozenset(
    ("skill", "skills", "plan", "todo", "todos", "todowrite", "todoread", "question", "questions")
) | {"ask", "clarify", "human", "confirm", "elicit"}
_CONTENT_KEYS = ("content", "contents", "file_text")
_RANGE_KEYS = ("offset", "limit", "view_range", "start_line", "end_line", "head", "tail", "pages")
_PATCHED_FILE = re.compile(r"^\*\*\* (?:Add|Update) File: (.+)", re.MULTILINE)


class Kind(Enum):
    # Shows files, by a tool or in the shell.
    READ = auto()
    # Writes or edits files.
    WRITE = auto()
    # Any other shell command.
    RUN = auto()
    GUIDANCE = auto()
    OTHER = auto()


class Exchange(Record):
    call: Call
    result: Result
    # The call as the policy knows it, without its output.
    described: ToolCall
    kind: Kind
    files: tuple[str, ...]
    # Of its shell command, if it has one.
    pipelines: tuple[Pipeline, ...]
    # How many replies of the model came after the one that made this call.
    turns_ago: int
    # Whether the user has said nothing since, but for a last message that awaits its reply.
    is_for_latest_request: bool

    @property
    def has_failed(self) -> bool:
        return self.result.is_error or bool(self.result.exit_code)

    @property
    def is_whole_file(self) -> bool:
        """Whether it asked for all of a file, or replaced all of one."""
        if self.kind is Kind.WRITE:
            return replaces_file(self.call.tool, self.call.arguments)
        if self.described.command:
            stages = (stage for pipeline in self.pipelines for stage in pipeline)
            return self.kind is Kind.READ and all(stage.runs("cat", "nl") for stage in stages)
        return self.kind is Kind.READ and not any(map(self.call.arguments.get, _RANGE_KEYS))


def paired(messages: Sequence[Message], agent: Agent) -> list[Exchange]:
    """In the order of the calls. One without a result, or whose id is not unique, is left out."""
    calls: list[tuple[Call, int]] = []
    turn, is_replying = 0, False
    requests = [0]
    for message in messages:
        turn += message.role == "assistant" and not is_replying
        if message.role == "user" and message.text.strip():
            requests.append(turn)
        calls += [(call, turn) for call in message.calls]
        # Some hosts keep a result in the message that called for it.
        is_replying = message.role == "assistant" and not message.results
    results = [result for message in messages for result in message.results]
    result_of = {result.id: result for result in results}
    uses = Counter([*(call.id for call, _ in calls), *(result.id for result in results)])
    asked_at = max(at for at in requests if at < max(turn, 1))
    exchanges = []
    for call, at in calls:
        if (result := result_of.get(call.id)) and uses[call.id] == 2:
            described, kind, files = describe(call.tool, call.arguments, agent)
            pipelines = shell.read(described.command).pipelines if described.command else ()
            exchanges.append(
                Exchange(call, result, described, kind, files, pipelines, turn - at, at > asked_at)
            )
    return exchanges


def describe(
    tool: str, arguments: Arguments, agent: Agent
) -> tuple[ToolCall, Kind, tuple[str, ...]]:
    """The call as the policy knows it, its kind, and the files that it reads or writes."""
    call = agent.call_of(tool, arguments)
    call = call.replace(cwd=call.cwd or agent.cwd)
    exact = reads.why_tool_is_exact(call.tool)
    files = [call.path] if call.path else []
    if not _GUIDANCE_WORDS.isdisjoint(words_of(tool.rpartition("__")[2])):
        kind = Kind.GUIDANCE
    elif exact == Reason.EDIT_ECHO:
        # An editor tool's `command` is one of its actions, and no shell command.
        kind = Kind.READ if arguments.get("command") == "view" else Kind.WRITE
        files = files or _PATCHED_FILE.findall("\n".join(text for _, text in strings_in(arguments)))
        call = call.replace(command=None)
    elif exact == Reason.FILE_READ:
        kind = Kind.READ
    elif call.command:
        pipelines = shell.read(call.command).pipelines
        files = [file for pipeline in pipelines for file in readers.files_shown(pipeline)]
        kind = Kind.READ if files else Kind.RUN
    else:
        kind = Kind.OTHER
    if kind not in (Kind.READ, Kind.WRITE):
        files = []
    return call, kind, tuple(posixpath.normpath(file.strip().replace("\\", "/")) for file in files)


def replaces_file(tool: str, arguments: Arguments) -> bool:
    is_addition = not words_of(tool).isdisjoint(("append", "insert"))
    return not is_addition and any(isinstance(arguments.get(key), str) for key in _CONTENT_KEYS)


def ends_of(path: str) -> list[str]:
    """`a/b.py` and `b.py`. A relative path may start from any folder that the shell was in."""
    parts = path.lstrip("/").split("/")
    return ["/".join(parts[at:]) for at in range(len(parts))]


def is_same_file(one: str, other: str) -> bool:
    return ends_of(one)[0] in ends_of(other) or ends_of(other)[0] in ends_of(one)
