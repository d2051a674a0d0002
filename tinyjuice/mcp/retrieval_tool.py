"""The tool that gives originals back: how it is described to a model, and its answers."""

from tinyjuice.adapters import Json
from tinyjuice.base import deadline
from tinyjuice.base.call import Reader, ToolCall
from tinyjuice.base.text import to_bytes
from tinyjuice.engine import pipeline
from tinyjuice.mcp import HOST
from tinyjuice.storage import retrieval, store

# Hosts cut a long result or save it to a file. Most pass on this much.
_MAX_BYTES = 28_000
_DESCRIPTION = (
    "Get the exact original of a tool result that ends in a [compact view] footer, or a part of it."
    " A gap in a view names flags, which are this tool's arguments:"
    ' for `--lines 12:48` pass lines "12:48", for `--path \'.items[3:9]\'` pass path ".items[3:9]",'
    ' and for `--chars 1:900` pass chars "1:900". A long answer comes in pieces.'
)
_ARGUMENTS = {
    "token": ("string", "The digits in the view's footer"),
    "lines": ("string", "A:B, counted from 1; several as 2:3,9:10"),
    "path": ("string", "A part of JSON, in jq's notation"),
    "grep": ("string", "Only lines or JSON rows with this regex or text"),
    "ignore_case": ("boolean", "For grep"),
    "context": ("integer", "Lines around each match of grep"),
    "chars": ("string", "A:B, characters of what the other arguments select"),
    "max_bytes": ("integer", f"The size of a piece; default {_MAX_BYTES}"),
}
_TYPES = {"string": str, "boolean": bool, "integer": int}


def definition(name: str) -> Json:
    properties = {
        key: {"type": kind, "description": said} for key, (kind, said) in _ARGUMENTS.items()
    }
    return {
        "name": name,
        "description": _DESCRIPTION,
        "inputSchema": {"type": "object", "properties": properties, "required": ["token"]},
        "annotations": {"readOnlyHint": True, "openWorldHint": False},
        # Claude Code would otherwise hide the tool until the model spends a turn searching for it.
        "_meta": {"anthropic/alwaysLoad": True},
    }


def run(name: str, arguments: Json) -> Json:
    """A mistake is a result with `isError`, since hosts show the model no protocol error's text."""
    token, is_error = store.token_from(arguments.get("token") or ""), True
    try:
        # A model's pattern may backtrack for ever.
        with deadline.enforced():
            text, is_error = retrieval.take(store.get(token), **_part(arguments)), False
    except store.MissingOriginalError as error:
        text = f"{error} If the view came from a tool, call that tool again."
    except deadline.DeadlineError as error:
        text = f"The search ran {error}. Try a simpler pattern."
    except (ValueError, LookupError, OSError) as error:
        text = str(error)
    # A command's output may hold bytes that are not UTF-8, which clients refuse.
    text = to_bytes(text).decode("utf-8", "replace")
    # The policy leaves a retrieval as it is, and enters it in the ledger.
    pipeline.process(
        ToolCall(HOST, text, name, asked_token=token, reader=Reader(retrieval_tool=name))
    )
    return {"content": [{"type": "text", "text": text}], "isError": is_error}


def _part(arguments: Json) -> Json:
    part: Json = {"max_bytes": _MAX_BYTES}
    for key, value in arguments.items():
        if key not in _ARGUMENTS:
            raise ValueError(f"There is no argument {key!r}. Use {', '.join(_ARGUMENTS)}.")
        # Some models fill in every argument, with an empty value for those they do not mean.
        if key == "token" or not value:
            continue
        kind = _ARGUMENTS[key][0]
        part[key] = str(value) if kind == "string" and type(value) is int else value
        if type(part[key]) is not _TYPES[kind]:
            raise ValueError(f"The argument {key!r} must be of type {kind}.")
    return part
