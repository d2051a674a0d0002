"""pytest: its sections, rows and totals.

It is the commonest output of all, so it is read without compiling a pattern, and a run that passed
loads no code for failures.
"""

from itertools import pairwise

from tinyjuice.compressors.log import runs
from tinyjuice.compressors.log.labels import PASSED, PROGRESS
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

ORDER = 10
MARKS = (
    " session starts",
    "= FAILURES =",
    "= ERRORS =",
    " summary ",
    "\nE   ",
    ".py::",
    "%]\n",
    " passed in ",
)

_HEADER = Label("header lines", HideReason.DETAIL)
_HEADER_LIST = (
    "platform |cachedir: |rootdir: |configfile: |testpaths: |plugins: |hypothesis profile "
    "|benchmark: |asyncio: |metadata: |scheduling tests |created: "
)
_HEADER_STARTS = tuple(_HEADER_LIST.split("|"))
_HEADER_LINES = 20
_OUTCOMES = ("passed", "failed", "error", "skipped", "deselected", "xfailed")


def claim(sheet: Sheet) -> None:
    lines = sheet.lines
    titles = [at for at, line in enumerate(lines) if "=" in line and _is_section(line)]
    totals = [at for at, line in enumerate(lines) if " in " in line and _is_totals(line)]
    blocks: list[range] = []
    summary: list[int] = []
    # `tail` may have taken the title of the first section.
    for start, end in pairwise([-1, *sorted({*titles, *totals}), len(lines)]):
        title, body = sheet.line(start).strip("= "), range(start + 1, end)
        if title == "test session starts":
            header = [at for at in body[:_HEADER_LINES] if _is_header(lines[at], bool(totals))]
            sheet.hide([start, *header], _HEADER)
        elif title.startswith("warnings summary"):
            from tinyjuice.compressors.log.formats.pytest import warnings

            warnings.read(sheet, body)
        elif title in ("PASSES", "XPASSES", "XFAILURES"):
            # What these tests printed or raised is no failure, whatever its words say.
            sheet.show(start, Rank.ORDINARY, f"== {title} ==")
            for block in _blocks(sheet, body):
                sheet.set_aside(block, runs.PRINTED, block.start)
                sheet.draft.ranking.attach(block.start, start)
        elif title in ("FAILURES", "ERRORS", "short test summary info"):
            sheet.show(start, Rank.CONTEXT, f"== {title} ==")
            blocks += _blocks(sheet, body)
        elif start < 0 and "\nE   " in "\n".join(["", *lines[:end]]):
            blocks += _blocks(sheet, body)
            from tinyjuice.compressors.log.formats.pytest import tracebacks

            tracebacks.hide_cut_off_source(sheet)
        if title == "short test summary info" or (start < 0 and end in totals):
            summary += [at for at in body if lines[at].startswith(("FAILED ", "ERROR "))]
    for index in totals:
        sheet.restate(index, f"== {sheet.shown(index).strip('= ')} ==")
    runs.totals(sheet, totals)
    rows, failed_rows = _rows(sheet, has_ended=bool(totals))
    names: list[str] = []
    if blocks or summary:
        from tinyjuice.compressors.log.formats.pytest.summary import show_failures

        names = show_failures(sheet, blocks, summary, rows, failed_rows)
    else:
        runs.hide(sheet, rows)
    counts = [runs.count_before(word, lines[at]) for at in totals for word in ("failed", "error")]
    runs.record(sheet, names, counts)


def _is_section(line: str) -> bool:
    return line[0] == "=" == line[-1] and " " in line


def _is_totals(line: str) -> bool:
    counts, _, time = line.strip("= ").rpartition(" in ")
    seconds = time.partition(" (")[0].removesuffix(" seconds").removesuffix("s")
    return (
        seconds.replace(".", "").isdecimal()
        and all(part.partition(" ")[0].isdecimal() for part in counts.split(", "))
        and counts.partition(" ")[2].startswith(_OUTCOMES)
    )


def _is_header(line: str, has_totals: bool) -> bool:
    words = line.removeprefix("collecting ... ").split()
    is_count = len(words) == 3 and words[0] == "collected" and words[2].startswith("item")
    return line.startswith(_HEADER_STARTS) or (is_count and has_totals)


def _rows(sheet: Sheet, has_ended: bool) -> tuple[runs.Rows, dict[str, list[int]]]:
    """The rows of progress, and apart from them those of failed tests, by their ids."""
    rows, failed, started = runs.Rows(), dict[str, list[int]](), dict[str, int]()
    for index, line in sheet.unclaimed():
        if has_share := line.endswith("%]") and line[:-2].rpartition("[")[2].strip().isdecimal():
            line = line.rpartition("[")[0].rstrip()
        if line.endswith(" PASSED") and _is_id(line[: -len(" PASSED")]):
            rows[index] = PASSED
            continue
        if "::" not in line:
            path, _, marks = line.rpartition(" ")
            if has_share and " " not in path and not marks.strip(".sxXFE" if has_ended else ".sxX"):
                rows[index] = PROGRESS
            continue
        if line.startswith("[gw"):
            line = line.partition("] ")[2]
            line = line.partition("%] ")[2] if line[:1] == "[" else line
        if line.startswith(("PASSED ", "FAILED ", "ERROR ", "SKIPPED ")):
            verdict, _, test = line.partition(" ")
        else:
            test, _, verdict = line.rpartition(" ")
        if _is_id(line):
            started[line] = index
        elif _is_id(test):
            if verdict in ("PASSED", "SKIPPED"):
                rows[index] = PASSED if verdict == "PASSED" else runs.SKIPPED
            elif verdict in ("FAILED", "ERROR"):
                failed.setdefault(test, []).append(index)
            if test in started and sheet.lines[index].startswith("[gw"):
                rows[started.pop(test)] = runs.STARTED
        elif line.endswith(")") and _is_id(line.partition(" SKIPPED (")[0]):
            rows[index] = runs.SKIPPED
    return rows, failed


def _is_id(text: str) -> bool:
    if " " not in text and "[" not in text:
        return "::" in text
    name, bracket, _ = text.partition("[")
    name = name.partition(" <- ")[0]
    return "::" in name and " " not in name and (not bracket or text[-1] == "]")


def _is_title(line: str) -> bool:
    return line[:1] == "_" == line[-1:] and " " in line and bool(line.strip("_ "))


def _blocks(sheet: Sheet, body: range) -> list[range]:
    starts = [at for at in body if _is_title(sheet.lines[at])]
    after = body[starts[-1] - body.start :] if starts else ()
    stop = next((at for at in after if _is_notice(sheet.lines[at])), body.stop)
    return [range(start, end) for start, end in pairwise([*starts, stop])]


def _is_notice(line: str) -> bool:
    """What pytest or a plugin says after the last failure, with no title of a section."""
    is_ruled = line[:1] == line[-1:] and line[:1] in ("-", "!")
    return is_ruled and line.strip("-! ").startswith(("generated ", "coverage: ", "stopping "))
