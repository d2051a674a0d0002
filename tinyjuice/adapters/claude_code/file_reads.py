"""The hooks of `install --reads`: a file's Read as one exact window, and a guard on Write.

The host numbers a replaced Read's lines upwards from `startLine`, so it can hold no gap. The note
on the rest follows those lines in the result. As additional context it would have the system role,
and it quotes the file.
"""

import os

from tinyjuice.adapters import Json
from tinyjuice.adapters.claude_code import config, context, read
from tinyjuice.adapters.payloads import read_saved, text_at
from tinyjuice.base.call import ToolCall, Window
from tinyjuice.engine import pipeline
from tinyjuice.engine.reads import printed, seen

# The host's own bounds on a Read.
_MAX_LINES, _MAX_BYTES = 2_000, 256 * 1024
NOTE_HEADING = "[The file is not shown from here on: ignore the numbers at the left.]"


def with_window(call: ToolCall, inputs: object, numbered: str, total_lines: int) -> ToolCall:
    """`numbered` is the text as the model would get it. Any agent can get the rest, by Read."""
    window = Window(read.is_whole(inputs), total_lines)
    return call.replace(window=window).with_output(numbered, can_retrieve=True)


def replacement(call: ToolCall, payload: Json) -> Json | None:
    """The tool's response with a part of the file and a note, or None to leave it alone."""
    response: Json = payload["tool_response"]
    if call.reader.context is None:
        return None
    restored = _restored(call, payload) if response.get("type") == "file_unchanged" else None
    if (response := restored or response).get("type") != "text":
        return None
    file = response["file"]
    lines, first = file["content"].split("\n"), max(file["startLine"], 1)
    numbered = "\n".join(f"{number}\t{line}" for number, line in enumerate(lines, first))
    result = pipeline.process(
        with_window(call, payload["tool_input"], numbered, file["totalLines"])
    )
    if not result.applied or file["startLine"] < 1:
        return restored
    start = int(result.body.partition("\t")[0])
    shown = lines[start - first :][: result.body.count("\n") + 1]
    shown += [NOTE_HEADING, *result.footer.split("\n")]
    kept = {key: file[key] for key in ("filePath", "totalLines")}
    file = kept | {"content": "\n".join(shown), "startLine": start, "numLines": len(shown)}
    return response | {"file": file}


def _restored(call: ToolCall, payload: Json) -> Json | None:
    """Some versions answer a repeated Read with "unchanged", not knowing that we cut the first."""
    path, inputs = printed.located(call.path or "", call.cwd), payload["tool_input"]
    before = seen.StoredNotes(call.reader.context or "").get(path)
    if not (before and (before.was_cut or before.unseen)) or os.path.getsize(path) > _MAX_BYTES:
        return None
    lines = read_saved(path).removeprefix("\ufeff").replace("\r\n", "\n").split("\n")
    first = max(int(inputs.get("offset") or 1), 1)
    shown = lines[first - 1 :][: int(inputs.get("limit") or _MAX_LINES)]
    file = {"filePath": call.path, "content": "\n".join(shown), "startLine": first}
    return {"type": "text", "file": file | {"numLines": len(shown), "totalLines": len(lines)}}


def refusal(payload: Json) -> str | None:
    """Why a Write must not run, if it would destroy lines never shown. It is refused only once."""
    if payload.get("tool_name") != config.GUARDED_TOOL:
        return None
    name = text_at(payload.get("tool_input"), "file_path") or ""
    path = printed.located(name, text_at(payload, "cwd"))
    notes = seen.StoredNotes(context.name_of(payload))
    before = notes.get(path)
    if not before or before.unseen is None or not os.path.isfile(path):
        return None
    if before.was_warned:
        notes.put(path, seen.Seen(was_asked_whole=True))
        return None
    # The read that this asks for must be whole, even after a compaction.
    notes.put(path, before.replace(was_asked_whole=True, was_warned=True))
    first, last = before.unseen
    return (
        f"You have seen {name} only in part: an outline stood for lines {first}-{last}, which this"
        " Write would destroy. Read the file first, which now gives all of it, or use Edit. To"
        " replace it unread, repeat the Write."
    )
