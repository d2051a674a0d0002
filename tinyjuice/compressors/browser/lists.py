"""Console messages and network requests. Neighbours that are alike are folded without loss.

    [rows below hold the values for: reqid=<1> GET https://shop.example/api/orders/<2> [200]]
    12 1
    13 7

An error, a request that did not succeed and an entry with an unusual value keep their own lines.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from tinyjuice.view import failures, markers, outliers
from tinyjuice.view.draft import Draft
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

# In each pair, Playwright's form and then that of Chrome DevTools.
_MESSAGES = (
    re.compile(r"(?P<id>)\[(?P<level>[A-Z]+)\] (?P<text>.* @ \S*:\d+)"),
    re.compile(r"msgid=(?P<id>\d+) \[(?P<level>\w+)\] (?P<text>.* \(\d+ args\))"),
)
_URL = r"(?P<site>\w+://[^/ ]*+)(?P<path>\S*+)"
_REQUESTS = (
    re.compile(rf"(?:(?P<id>\d+)\. )?\[(?P<method>[A-Z]+)\] {_URL} => \[(?P<status>[^]]*)\].*"),
    re.compile(rf"reqid=(?P<id>\d+) (?P<method>[A-Z]+) {_URL} \[(?P<status>[^]]*)\].*"),
)
_SUCCESS = re.compile(r"(?:success - )?(?:2\d\d|304)")
_FAILED = re.compile(r"(?i)\b[45]\d\d\b|fail|ERR_")
_WARNINGS = ("warn", "warning")
_ROUTINE = ("log", "info", "debug", "verbose")
_WORD = re.compile(r"(\w+)")
# A line with this in it could not be told from the heading of a fold.
_PLACE = re.compile(r"<\d>")
_MIN_FOLDED = 4
# A fold is kept or cut whole, so a long one is split.
_MAX_FOLDED = 100
_MAX_SLOTS = 4
# Even folded, later lines are far past the budget.
_FOLDED_LINES = 5_000
_SUCCESSES = Label("successful requests", HideReason.CUT)
_LOGGED = Label("logged messages", HideReason.CUT)


class _Entry(NamedTuple):
    line: int
    # Only entries of one kind are folded together, and those of none never are.
    kind: tuple[str, ...] | None
    match: re.Match[str] | None = None


def read(draft: Draft) -> bool:
    """False if the lines are not mostly such a list."""
    entries = [_entry(index, line) for index, line in enumerate(draft.lines[:_FOLDED_LINES])]
    if sum(entry.match is not None for entry in entries) * 3 < len(entries):
        return False
    reported = failures.scan(draft.lines)
    entries = [_ranked(draft, entry, entry.line in reported) for entry in entries]
    for index in range(len(entries), len(draft.lines)):
        _ranked(draft, _entry(index, draft.lines[index]), index in reported)
    _count_warnings(draft, entries)
    entries = [entry for entry in entries if draft.shown[entry.line] is not None]
    for kind, group in groupby(entries, lambda entry: entry.kind):
        if kind:
            _fold_alike(draft, list(group))
    return True


def _entry(index: int, line: str) -> _Entry:
    for pattern in (*_MESSAGES, *_REQUESTS):
        if match := pattern.fullmatch(line):
            if pattern in _REQUESTS:
                is_fine = bool(_SUCCESS.fullmatch(match["status"]))
                kind = match["method"], line[match.end("path") :]
            else:
                is_fine = match["level"].lower() in _ROUTINE
                kind = match["level"], ""
            return _Entry(index, kind if is_fine and not _PLACE.search(line) else None, match)
    return _Entry(index, None)


def _ranked(draft: Draft, entry: _Entry, mentions_failure: bool) -> _Entry:
    """The entry, with no kind if it must keep its own line."""
    index, kind, match = entry
    line, rank = draft.lines[index], Rank.NOTABLE
    if match is None:
        if mentions_failure and not line.startswith(("Total", "- ")):
            draft.ranking.set(index, Rank.FAILURE)
        elif index and line.startswith(" "):
            # A frame of a stack belongs to the message above it.
            draft.ranking.attach(index, draft.ranking.parents.get(index - 1, index - 1))
        return entry
    is_request = match.re in _REQUESTS
    if kind and (is_request or not mentions_failure):
        draft.ranking.set(index, Rank.ORDINARY)
        draft.ranking.label(index, _SUCCESSES if is_request else _LOGGED)
        return entry
    if _FAILED.search(match["status"]) if is_request else match["level"].lower() == "error":
        rank = Rank.FAILURE
    draft.ranking.set(index, rank)
    return _Entry(index, None, match)


def _count_warnings(draft: Draft, entries: list[_Entry]) -> None:
    """A warning is shown once, where it first came, as a browser's own console does."""
    same: dict[str, list[tuple[int, str]]] = {}
    for index, _, match in entries:
        if match and match.re in _MESSAGES and match["level"].lower() in _WARNINGS:
            same.setdefault(match["text"], []).append((index, match["id"]))
    for (first, _), *later in same.values():
        if len(later) > 1:
            ids = " ".join(number for _, number in later).strip()
            said = f": msgid {ids}" if ids else ""
            draft.restate(first, f"{draft.lines[first]} [{len(later)} more times later{said}]")
            for index, _ in later:
                draft.fold(index, first)
    if draft.folded_into:
        # Only the repeats move. All else keeps its order, though a fold may now span one of them.
        draft.allow_moves(range(len(draft.lines)))


def _fold_alike(draft: Draft, entries: list[_Entry]) -> None:
    """First the runs that differ in a few words, then requests that differ in their paths."""
    split = [(entry, _WORD.split(draft.lines[entry.line])) for entry in entries]
    for _, group in groupby(split, lambda pair: pair[1][::2]):
        for run in _runs({entry.line: pieces for entry, pieces in group}):
            _fold(draft, run)
    paths = {entry.line: _around_path(entry.match) for entry in entries if entry.match}
    # A line's third piece has its method and its site.
    for site, lines in groupby(paths, lambda at: _is_untouched(draft, at) and paths[at][2:3]):
        if site:
            rest = list(lines)
            for start in range(0, len(rest), _MAX_FOLDED):
                _fold(draft, {at: paths[at] for at in rest[start : start + _MAX_FOLDED]})


def _is_untouched(draft: Draft, index: int) -> bool:
    return (
        draft.shown[index] == draft.lines[index] and draft.ranking.ranks[index] is not Rank.OUTLIER
    )


def _around_path(match: re.Match[str]) -> list[str]:
    if match.re not in _REQUESTS or not match["path"]:
        return []
    line, (start, stop) = match.string, match.span("path")
    before, after = match.span("id") if match["id"] else (0, 0)
    return [line[:before], line[before:after], line[after:start], line[start:stop], line[stop:]]


def _runs(rows: dict[int, list[str]]) -> Iterator[dict[int, list[str]]]:
    """Stretches in which only a few of the words ever vary."""
    run: dict[int, list[str]] = {}
    first: list[str] = []
    varying: set[int] = set()
    for index, pieces in rows.items():
        varying |= {at for at, piece in enumerate(first) if piece != pieces[at]}
        if len(varying) > min(_MAX_SLOTS, len(pieces) // 4) or len(run) == _MAX_FOLDED:
            yield run
            run, varying = {}, set()
        run[index] = pieces
        first = next(iter(run.values()))
    yield run


def _fold(draft: Draft, rows: dict[int, list[str]]) -> None:
    if len(rows) < _MIN_FOLDED:
        return
    indexes, unusual = list(rows), set()
    for column in zip(*rows.values(), strict=True):
        unusual |= {
            indexes[row] for row, value in outliers.in_column(column) if value >= outliers.STRIKING
        }
    for index in unusual:
        draft.ranking.set(index, Rank.OUTLIER)
    for is_unusual, group in groupby(indexes, unusual.__contains__):
        if not is_unusual and len(run := list(group)) >= _MIN_FOLDED:
            _write(draft, run[0], [rows[index] for index in run])
            for index in run[1:]:
                draft.fold(index, run[0])


def _write(draft: Draft, index: int, rows: list[list[str]]) -> None:
    slots = [at for at, column in enumerate(zip(*rows, strict=True)) if len(set(column)) > 1]
    form = [f"<{slots.index(at) + 1}>" if at in slots else text for at, text in enumerate(rows[0])]
    if slots:
        draft.head([index], markers.values_for("".join(form)))
        draft.restate(index, "\n".join(" ".join(row[at] for at in slots) for row in rows))
    else:
        draft.restate(index, f"{draft.lines[index]} [{len(rows)} times]")
