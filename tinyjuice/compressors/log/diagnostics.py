"""Each distinct diagnostic once, with every place that it was reported for."""

import re

from tinyjuice.compressors.log import diagnostic_formats
from tinyjuice.compressors.log.diagnostic_formats import Diagnostic
from tinyjuice.compressors.log.sheet import ALSO, DETAILS, Sheet
from tinyjuice.view import markers
from tinyjuice.view.draft import Rank

_PARTICULARS = re.compile(r"""‘[^’]*’|'[^']*'|"[^"]*"|`[^`]*`|(?<![A-Za-z\d])\d+""")
_WHOLE_ERRORS = 20
# Places of one message in one file; past these they are counted.
_ERROR_PLACES = 40
_WARNING_PLACES = 8
_FILES_PER_MESSAGE = 60
# A few errors have their places spelled in full, ready to be copied.
_FULL_PLACES = 3
# Source is quoted for this many errors, and after them for the first of each kind.
_QUOTED_ERRORS = 5
_QUOTED_KINDS = 15
_DETAIL_CHARS = 500


def claim(sheet: Sheet) -> None:
    groups: dict[tuple[str, ...], list[Diagnostic]] = {}
    every = list(diagnostic_formats.read(sheet))
    # In a CI log a few errors are the whole story, so each stays as the tool spelled it.
    stay_whole = sheet.is_ci and sum(found.is_error for found in every) <= _WHOLE_ERRORS
    for found in every:
        details = (sheet.lines[index].strip() for index in found.details)
        place = found.path + found.at if stay_whole and found.is_error else ""
        key = (found.path if found.is_under_file else "", place, found.message, *details)
        groups.setdefault(key, []).append(found)
    kinds: set[str] = set()
    paths: set[str] = set()
    errors = 0
    for first, *repeats in groups.values():
        kind = _PARTICULARS.sub("", first.message[:_DETAIL_CHARS])
        own_paths = {first.path, *(repeat.path for repeat in repeats)}
        is_news = kind not in kinds or not own_paths <= paths
        errors += first.is_error
        is_quoted = (first.is_error and errors <= _QUOTED_ERRORS) or (
            kind not in kinds and len(kinds) < _QUOTED_KINDS
        )
        rank = (Rank.FAILURE if first.is_error else Rank.NOTABLE + 6) + is_news
        _show(sheet, first, rank, is_quoted)
        _fold_into(sheet, first, repeats)
        kinds.add(kind)
        paths |= own_paths
    sheet.is_lint_run = sum(len(found.lines) for found in every) * 2 > len(sheet.lines)


def _show(sheet: Sheet, found: Diagnostic, rank: int, is_quoted: bool) -> None:
    lifted = sorted(found.details + (found.source if is_quoted else []))
    texts = [f"  {' '.join(sheet.excerpt(index, _DETAIL_CHARS).split())}" for index in lifted]
    said = {found.head, *(at for at in lifted if len(sheet.shown(at)) <= _DETAIL_CHARS)}
    sheet.show(found.head, rank, found.title)
    rest = [at for at in found.lines if at not in said and not _is_said(sheet.lines[at], found)]
    sheet.append(found.head, texts)
    for index in found.lines:
        if index == found.head:
            continue
        if rest and rest[0] <= index <= rest[-1]:
            sheet.hide([index], DETAILS)
        else:
            sheet.fold(index, found.head if index in said else None)


def _is_said(line: str, found: Diagnostic) -> bool:
    """Whether a line is decoration, or a part of the title."""
    text = line.strip(" |^~-_/>")
    is_place = line.startswith("In ") and line.endswith(f"{found.path} line {found.at[1:]}:")
    return not text or is_place or (found.title is not None and text in found.title)


def _fold_into(sheet: Sheet, first: Diagnostic, repeats: list[Diagnostic]) -> None:
    places: dict[str, dict[str, None]] = {}
    limit = _ERROR_PLACES if first.is_error else _WARNING_PLACES
    unlisted = 0
    for repeat in repeats:
        is_listed = (repeat.path, repeat.at) == (first.path, first.at)
        if not is_listed and (repeat.path in places or len(places) < _FILES_PER_MESSAGE):
            in_file = places.setdefault(repeat.path, {})
            if is_listed := len(in_file) < limit or repeat.at in in_file:
                in_file[repeat.at] = None
        unlisted += not is_listed
        if len(repeat.lines) > 1 or not is_listed:
            sheet.hide(repeat.lines, markers.uncounted("repeats"))
        if is_listed:
            sheet.fold(repeat.head, first.head)
    if places:
        more = f" +{unlisted} more" if unlisted else ""
        sheet.append(first.head, [f"{ALSO}{_spell(first, places)}{more}"])


def _spell(first: Diagnostic, places: dict[str, dict[str, None]]) -> str:
    """`src/a.c:3:1, 9:5; …/b.c:7:2`, where `…` is the folder of the file before."""
    if first.is_under_file:
        return ", ".join(at[1:] for at in places[first.path])
    if first.is_error and sum(map(len, places.values())) <= _FULL_PLACES and len(first.path) < 40:
        return ", ".join(path + at for path, in_file in places.items() for at in in_file)
    parts, previous = [], first.path.rpartition("/")[0]
    for path, in_file in places.items():
        folder, _, name = path.rpartition("/")
        at, *others = in_file
        start = f"…/{name}" if folder == previous and len(folder) > 12 else path
        parts.append(", ".join([start + at, *(other.removeprefix(":") for other in others)]))
        previous = folder
    return "; ".join(parts)
