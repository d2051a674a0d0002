"""The only words that a view adds to a tool's own: gap markers and the footer."""

_FOOTER_TAG = "[compact view]"


def gap(labels: list[tuple[str, int]], lines: tuple[int, int] | None) -> str:
    """`[… 37 passing tests --lines 12:48]`, from (label, number of lines) pairs."""
    said = [(label or "more", count) for label, count in labels if label or not lines]
    if len(said) > 1:
        # Beside another label, a reference would be read as describing that one's lines.
        said = [(label.replace("=same as ", "lines as ", 1), count) for label, count in said]
    parts = [_counted(label, count) for label, count in said]
    return f"[…{' ' if parts else ''}{', '.join(parts)}{_range(lines)}]"


def _counted(label: str, count: int) -> str:
    if label.startswith("="):
        return label[1:]
    if count == 1:
        label = _singular(label)
    return f"{'+' if label.startswith('more') else ''}{count} {label}"


def _singular(label: str) -> str:
    """Only a plain plural is changed. Any other is better left than mangled."""
    ends = [at for word in (" without ", " of ", " from ", " as ") if (at := label.find(word)) > 0]
    noun = label[: min(ends, default=len(label))]
    is_plain = noun.endswith("s") and not noun.endswith(("ss", "us", "is", "ies", "shes", "xes"))
    return noun[: -2 if noun.endswith("tches") else -1] + label[len(noun) :] if is_plain else label


def _range(lines: tuple[int, int] | None) -> str:
    # Spelled as the flag, so that it is not taken for line numbers of a source file.
    return f" --lines {lines[0]}:{lines[1]}" if lines else ""


def uncounted(label: str) -> str:
    """A gap label to be written as it is, without the number of lines before it."""
    return f"={label}"


def clip(text: str, limit: int, lines: tuple[int, int] | None, around: int = 0) -> str:
    """At most `limit` characters of a long line, centred on `around`, with the cut marked.

    A compressor that calls this sets `draft.lossy`.
    """
    if len(text) <= limit:
        return text
    start = max(0, min(around - limit // 2, len(text) - limit))
    kept = f"{'…' if start else ''}{text[start : start + limit]}"
    return f"{kept} [… {len(text) - limit} more characters{_range(lines)}]"


def footer(program: str, token: str, with_flags: bool) -> str:
    parts = " (takes --lines, --grep)" if with_flags else ""
    return f"{_FOOTER_TAG} original{parts}: {program} retrieve {token}"


def tool_footer(tool: str, token: str, with_flags: bool) -> str:
    """For a reader that gets originals from a tool. The token is quoted because it is a string."""
    parts = " (takes lines, grep)" if with_flags else ""
    return f'{_FOOTER_TAG} original{parts}: call the tool {tool} with token "{token}"'


def disarm(line: str) -> str:
    """Quote a tool's own line that would pass for a gap marker."""
    return f"(quoted) {line}" if line.lstrip().startswith("[…") else line


def disarm_footers(body: str) -> str:
    """Leave nothing in a body that would pass for a footer."""
    return body.replace(_FOOTER_TAG, "(quoted, not a footer)")
