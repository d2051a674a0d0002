"""What the hosts' payloads have in common: tool inputs, MCP blocks and saved output."""

import os
import shlex
from collections.abc import Sequence
from typing import Any

from tinyjuice.adapters import Json
from tinyjuice.adapters.command import Flags
from tinyjuice.base import deadline, limits
from tinyjuice.base.call import Reader, ToolCall
from tinyjuice.base.text import from_bytes
from tinyjuice.storage import store

# A result may have hundreds of blocks, and one this short is below every floor.
_SHORT_BLOCK = 128
# Room for a transcript's records of many calls that ended together.
TAIL_BYTES = 4 * 1024 * 1024


def value_at(fields: object, *keys: str) -> Any:
    """The value under these nested keys, or None."""
    for key in keys:
        fields = fields.get(key) if isinstance(fields, dict) else None
    return fields


def list_at(fields: object, *keys: str) -> list[Any]:
    """The list under these nested keys, or an empty one."""
    return value if isinstance(value := value_at(fields, *keys), list) else []


def object_at(fields: object, *keys: str) -> Json:
    """The object under these nested keys, or an empty one."""
    return value if isinstance(value := value_at(fields, *keys), dict) else {}


def text_at(fields: object, *keys: str) -> str | None:
    """The first of these fields that holds a string."""
    values = (fields.get(key) for key in keys) if isinstance(fields, dict) else ()
    return next((value for value in values if isinstance(value, str)), None)


def tool_call(
    host: str, tool: str, inputs: object, cwd: str | None, flags: Flags, call_id: str | None = None
) -> ToolCall:
    """A call with the hints in its inputs, still without its output."""
    return ToolCall(
        host,
        "",
        tool,
        command=_command_in(inputs),
        cwd=cwd,
        path=text_at(inputs, "file_path", "filePath", "path"),
        query=text_at(inputs, "pattern", "query"),
        call_id=call_id,
        asked_token=token_in(inputs) if "retrieve" in tool.lower() else None,
        reader=Reader(program=flags.program),
    )


def _command_in(inputs: object) -> str | None:
    """A shell tool takes a script, a list of words, or a list of scripts."""
    for key in ("command", "cmd", "commands"):
        given = value_at(inputs, key)
        if isinstance(given, str):
            return given
        if isinstance(given, list | tuple) and all(isinstance(item, str) for item in given):
            return "\n".join(given) if key == "commands" else shlex.join(given)
    return None


def token_in(inputs: object) -> str | None:
    token = store.token_from(inputs.get("token")) if isinstance(inputs, dict) else ""
    return token if store.is_token(token) else None


def view(call: ToolCall) -> str | None:
    """The view of the call's output with its footer, or None to leave it alone."""
    if not isinstance(call.output, str):
        raise TypeError("the output is not text")
    from tinyjuice.engine import pipeline  # a session's start needs this module, but no engine

    result = pipeline.process(call)
    return result.text if result.applied else None


def shared_out(whole: ToolCall, texts: Sequence[str]) -> list[ToolCall]:
    """A call for each text of one result, with its share of the cap and of what the host shows."""
    size, cap, shown = sum(map(len, texts)) or 1, whole.reader.max_chars, whole.reader.host_shows
    return [
        whole.with_output(
            text,
            max_chars=cap and cap * len(text) // size,
            host_shows=None if shown is None else text[: len(shown) * len(text) // size],
            # Together they may pass the host's cap, so none is sure to reach the model whole.
            context=whole.reader.context if len(texts) == 1 else None,
        )
        for text in texts
    ]


def views(whole: ToolCall, texts: Sequence[str], floor: int = _SHORT_BLOCK) -> list[str | None]:
    """The view of each text of one result, or None. After the deadline, the rest get none."""
    return [
        view(call) if len(call.output) >= floor and not deadline.has_passed() else None
        for call in shared_out(whole, texts)
    ]


def view_blocks(whole: ToolCall, blocks: list[Json]) -> list[Json] | None:
    """MCP content with a view in place of each text block that has one, or None if none has."""
    texts = {n: block["text"] for n, block in enumerate(blocks) if block.get("type") == "text"}
    replaced = list(blocks)
    for n, compact in zip(texts, views(whole, list(texts.values())), strict=True):
        if compact is not None:
            replaced[n] = blocks[n] | {"text": compact}
    return replaced if replaced != blocks else None


def with_notice_of_cut(text: str, output: str, start: str) -> str:
    """The view, with the host's notice that it cut the output's middle put back if it is missing.

    The model must know that no retrieval has that part. `start` is how the line starts.
    """
    _, found, rest = output.partition(f"\n{start}")
    notice = start + rest.partition("\n")[0]
    return f"{notice}\n{text}" if found and notice not in text else text


def js_length(text: str) -> int:
    """As a host written in JavaScript counts it: an emoji is two characters."""
    # Less the byte order mark. The codec without one would have to be imported.
    return len(text) if text.isascii() else len(text.encode("utf-16", "surrogatepass")) // 2 - 1


def cap_within(room: int, output: str) -> int:
    """A cap in characters that keeps any view of `output` within a `js_length` of `room`."""
    return max(room - (js_length(output) - len(output)), room // 2)


def read_saved(path: str) -> str:
    """The whole of an output that the host saved to a file."""
    if not os.path.isfile(path):  # opening a pipe would hang
        raise FileNotFoundError(path)
    with open(path, "rb") as file:
        data = file.read(limits.MAX_INPUT_BYTES + 1)
    if len(data) > limits.MAX_INPUT_BYTES:
        raise limits.LimitError(f"more than {limits.MAX_INPUT_BYTES} bytes")
    return from_bytes(data)


def read_tail(transcript: str) -> tuple[bytes, int]:
    """The end of a file, and where that starts."""
    with open(transcript, "rb") as file:
        start = file.seek(max(os.path.getsize(transcript) - TAIL_BYTES, 0))
        return file.read(), start


def is_directly_in(path: str, folder: str) -> bool:
    """A tool can print a notice that names any file, so only the host's own folder is read."""
    return os.path.dirname(os.path.realpath(path)) == os.path.realpath(folder)
