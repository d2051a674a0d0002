"""ESLint's stylish layout, and stylelint's: a file's name, and under it rows padded with spaces."""

import os
import re

from tinyjuice.compressors.log import findings
from tinyjuice.compressors.log.findings import Diagnostic, Remark
from tinyjuice.compressors.log.sheet import Sheet

ORDER = 470
MARKS = ("  error  ", "  warning  ", "  ✖  ", "  ⚠  ")

_ROW = re.compile(r"\s+(?P<at>\d+:\d+)\s+(?P<severity>error|warning|info|✖|⚠)\s+")
_FILE = r"(?:[A-Za-z]:)?[^\s:][^:]*\.\w+"
# Fewer findings are read most easily under their files, as the tool wrote them.
_MIN_REGROUPED = 12
_MIN_FOLDER_CHARS = 10


def claim(sheet: Sheet) -> None:
    found: list[Diagnostic] = []
    # The line that names each finding's file.
    file_lines: list[int] = []
    above, is_whole, rows = -1, True, set[int]()
    for index, line in sheet.unclaimed():
        row = _ROW.match(line)
        if not row:
            above = above if line[0] == " " else index
            continue
        # A line of unknown meaning among a file's rows needs the file's name above it.
        is_whole &= index - 1 <= above or index - 1 in rows
        rows.add(index)
        is_error = row["severity"] in ("error", "✖")
        if above >= 0:
            sheet.claimed[above] = True
        if findings.is_bulk(found, is_error):
            findings.rank_bulk(sheet, index, is_error)
            sheet.draft.ranking.attach(index, max(above, 0))
            is_whole = False
            continue
        # Only the padding before the rule's name goes: spaces in the message may be its point.
        message, _, last_word = sheet.shown(index)[row.end() :].rpartition(" ")
        is_rule = not {'"', "'"} & set(last_word)
        text = f"{row['severity']} {message.rstrip() if is_rule else message} {last_word}"
        one = Diagnostic(Remark(index, text, "", f":{row['at']}"), is_error)
        one.title, one.is_lint = f" {row['at']} {text}", True
        found.append(one)
        file_lines.append(above)
    if is_whole and _is_better_by_cause(sheet, found):
        _report_by_cause(sheet, found, file_lines)
        return
    for one, file_line in zip(found, file_lines, strict=True):
        if file_line >= 0:
            sheet.draft.ranking.attach(one.head.index, file_line)
    findings.report(sheet, found)


def _is_better_by_cause(sheet: Sheet, found: list[Diagnostic]) -> bool:
    is_free = not (sheet.job.reading.asks_for_order or sheet.job.reading.picks_lines)
    is_free = is_free and sheet.job.literal.isdisjoint(one.head.index for one in found)
    kinds = {one.kind() for one in found}
    return (
        is_free and _MIN_REGROUPED <= len(found) < findings.GROUPED and len(kinds) * 2 < len(found)
    )


def _report_by_cause(sheet: Sheet, found: list[Diagnostic], file_lines: list[int]) -> None:
    """Each message is followed by its places, so the lines that name files are folded into it."""
    draft = sheet.draft
    # After `tail`, the first rows may have no file above them.
    paths = {at: sheet.shown(at) for at in file_lines if re.fullmatch(_FILE, sheet.line(at))}
    shared = os.path.commonprefix([*paths.values()])  # noqa: RUF071 - cut back to a slash below
    # The last folder that all share stays in each path, which helps to place it.
    folder = re.sub(r"(?:[^/\\]*[/\\])?[^/\\]*$", "", shared, count=1)
    if len(paths) < 2 or len(folder) < _MIN_FOLDER_CHARS or sheet.is_ci:
        folder = ""
    firsts: dict[int, int] = {}
    for one, file_line in zip(found, file_lines, strict=True):
        if file_line in paths:
            one.head.path, one.is_place_apart = paths[file_line].removeprefix(folder), True
            firsts.setdefault(file_line, one.head.index)
    if folder:
        draft.preface(min(paths), f"[paths are under {folder}]")
    draft.allow_moves(paths)
    findings.report(sheet, found)
    for file_line, first in firsts.items():
        sheet.fold(file_line, draft.folded_into.get(first, first))
