"""Parts of an original. `take` serves the command line, the library and the MCP tool alike.

Nothing here reads the store or prints: text goes in, and text comes out.
"""

from collections.abc import Sequence

from tinyjuice.base.text import split_lines
from tinyjuice.storage.retrieval import pieces, ranges


def take(
    text: str,
    *,
    lines: str | Sequence[str] | None = None,
    path: str | None = None,
    grep: str | None = None,
    ignore_case: bool = False,
    context: int = 0,
    chars: str | None = None,
    max_bytes: int | None = None,
) -> str:
    """The part of `text` that the flags of `tinyjuice retrieve` name. With none, all of it.

    Each narrows what those before it left. Raises ValueError for a request that makes no sense,
    and LookupError where `text` has no such part.
    """
    if grep is None and (context or ignore_case):
        raise ValueError("-C and -i go with --grep")
    if context < 0:
        raise ValueError(f"{context} is not a number of lines")
    if context and path is not None:
        raise ValueError("-C counts lines, so it does not go with --path")
    spans = ranges.parse_all([lines] if isinstance(lines, str) else lines or ())
    span = (1, None) if chars is None else ranges.parse(chars)
    if grep is not None and path is None:
        from tinyjuice.storage.retrieval import search

        part = search.in_lines(text, spans, grep, ignore_case, context)
    else:
        part = _lines(text, spans) if spans else text
        if path is not None:
            part = _json(part, path, grep, ignore_case)
    return pieces.cut(part, span, max_bytes)


def _lines(text: str, spans: list[ranges.Span]) -> str:
    lines = split_lines(text)
    numbers = ranges.numbers(spans, len(lines))
    ends_line = numbers[-1] < len(lines) or text.endswith("\n")
    return "\n".join(lines[number - 1] for number in numbers) + ("\n" if ends_line else "")


def _json(text: str, path: str, grep: str | None, ignore_case: bool) -> str:
    from tinyjuice.base import json_path
    from tinyjuice.storage.retrieval import json_source, json_steps, search

    steps = json_path.parse(path)
    root = json_source.find(text)
    if root is None:
        raise LookupError("There is no whole JSON array or object here. Use --lines or --grep.")
    node = json_steps.follow(root, steps)
    return json_source.laid_out(node) if grep is None else search.in_json(node, grep, ignore_case)
