"""The notation. Our own words stand in square brackets, and `…` always means "left out here"."""

import re
from collections import Counter

from tinyjuice.view.draft import Span
from tinyjuice.view.labels import CUT_FAILURES, CUT_OUTLIERS, OTHER, Label

# About what a gap's marker costs, in characters of ordinary output.
MARKER_CHARS = 40
_FOOTER_TAG = "[compact view]"
_LABELS_PER_GAP = 3

_VALUES_FOR = "[rows below hold the values for: "


def gap(counts: Counter[Label], size: int, flag: str | None, listed: int = 0) -> str:
    """`[… 37 passing tests, 2 other lines --lines 12:50]`. The counts add up to `size`.

    Of those lines, `listed` are not left out but follow the marker.
    """
    named = [(label, count) for label, count in counts.most_common() if not _is_plain(label)]
    if (
        len(named) == 1
        and named[0][0].alone
        and not listed
        and counts.keys() <= {named[0][0], OTHER}
    ):
        return _marker(named[0][0].alone, flag)
    # Failures and outliers that were cut are always counted, however few they are.
    named.sort(key=lambda pair: pair[0] not in (CUT_FAILURES, CUT_OUTLIERS))
    merged: Counter[tuple[str, str]] = Counter()
    for label, count in named:
        merged[label.one, label.many] += count
    parts = list(merged.items())[:_LABELS_PER_GAP]
    if rest := size - listed - sum(count for _, count in parts):
        parts.append((("other line", "other lines") if parts else ("line", "lines"), rest))
    if listed:
        parts.append((("picked out below",) * 2, listed))
    return _marker(", ".join(f"{count} {names[count != 1]}" for names, count in parts), flag)


def _is_plain(label: Label) -> bool:
    return label.many == OTHER.many and not label.alone


def cut_characters(count: int, flag: str | None) -> str:
    return _marker(f"{count} characters", flag)


def _marker(said: str, flag: str | None) -> str:
    return f"[… {said} {flag}]" if flag else f"[… {said}]"


def lines_flag(span: Span | None) -> str | None:
    # Spelled as the flag, so that it is not taken for line numbers of a source file.
    return f"--lines {span[0]}:{span[1]}" if span else None


def left_out(names: list[str]) -> str:
    return f"[left out: {'; '.join(names)}]"


def values_for(form: str) -> str:
    """The heading of rows that fill in the places of `form`: `took <1> ms for id=<2>`."""
    return f"{_VALUES_FOR}{form}]"


def announces_rows(heading: str) -> bool:
    return heading.startswith(_VALUES_FOR)


def footer(program: str, token: str, with_flags: bool) -> str:
    parts = " (takes --lines, --grep)" if with_flags else ""
    return f"{_FOOTER_TAG} original{parts}: {program} retrieve {token}"


def tool_footer(tool: str, token: str, with_flags: bool) -> str:
    """For a reader that gets originals from a tool. The token is quoted because it is a string."""
    parts = " (takes lines, grep)" if with_flags else ""
    return f'{_FOOTER_TAG} original{parts}: call the tool {tool} with token "{token}"'


def last_footer(text: str) -> tuple[str, str] | None:
    """The token of the last footer in `text`, which may be inside JSON, and what follows it."""
    _, tag, rest = text.rpartition(f"{_FOOTER_TAG} original")
    found = tag and re.match(r'.*?(?: retrieve | with token \\?")(\d+)(?:\\?")?', rest)
    return (found[1], rest[found.end() :]) if found else None


def disarm(text: str) -> str:
    """Quote a tool's own lines that would pass for gap markers."""
    if "[…" not in text:
        return text
    lines = text.split("\n")
    return "\n".join(f"(quoted) {one}" if one.lstrip().startswith("[…") else one for one in lines)


def disarm_footers(body: str) -> str:
    """Leave nothing in a body that would pass for a footer."""
    return body.replace(_FOOTER_TAG, "(quoted, not a footer)")
