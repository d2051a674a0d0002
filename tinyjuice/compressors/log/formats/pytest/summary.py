"""Joins each of pytest's failures to its row and to its line in the short summary."""

from collections import Counter

from tinyjuice.compressors.log import causes, runs
from tinyjuice.compressors.log.failure import Failure
from tinyjuice.compressors.log.formats.pytest import tracebacks
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.ranking import Rank

# With this few failures the agent is working on them, and reads the source above each.
_FEW_FAILURES = 3
_CUT_WORD = r"\b\w+\.\.\.$"


def show_failures(
    sheet: Sheet,
    blocks: list[range],
    summary: list[int],
    rows: runs.Rows,
    failed_rows: dict[str, list[int]],
) -> list[str]:
    """Show the failures, and return the ids of those that the short summary lists."""
    found = [tracebacks.read(sheet, block, len(blocks) <= _FEW_FAILURES) for block in blocks]
    waiting: dict[tuple[bool, str], list[Failure]] = {}
    for failure in found:
        # `ERROR at setup of test_a`, `ERROR collecting a.py`, `[doctest] a.b` or `TestA.test_b`
        is_error = failure.name.startswith("ERROR ")
        words = 4 if failure.name.startswith("ERROR at ") else int(is_error) * 2
        name = failure.name.split(" ", words)[-1].removeprefix("[doctest] ")
        waiting.setdefault((is_error, name), []).append(failure)
    is_tight, listed = causes.will_be_cut(sheet, found), dict[int, tuple[str, str]]()
    for index in summary:
        verdict, test, message = _read_summary(sheet.shown(index))
        listed[index] = test, message
        own_rows = [at for at in failed_rows.pop(test, ()) if at != index]
        causes.hide_rows(sheet, [at for at in own_rows if at not in listed and at < summary[0]])
        sheet.show(index, Rank.FAILURE, distance=2)
        if (namesakes := waiting.get((verdict == "ERROR", _title_of(test)))) and not is_tight:
            _take_id(sheet, namesakes.pop(0), index, f"{verdict} {test}", message)
    titles = Counter(map(_title_of, failed_rows))
    for test, indexes in failed_rows.items():
        for index in indexes:
            key = (" ERROR " in f" {sheet.lines[index]} ", _title_of(test))
            if len(namesakes := waiting.get(key, [])) != 1 or index in listed:
                continue
            is_own_row = titles[key[1]] == len(indexes) == 1 and index < namesakes[0].head[0]
            if summary:
                namesakes[0].rows.append(index)
            elif is_own_row and not (is_tight or key[0]):
                # With no summary, only the row has the id to run the test by.
                _take_id(sheet, namesakes[0], index, sheet.shown(index), "")
    causes.show(sheet, rows, found)
    left = {at: entry for at, entry in listed.items() if at not in sheet.draft.folded_into}
    _share_messages(sheet, left)
    if summary and not left and blocks[0].start:
        _merge_summary_title(sheet, summary[0] - 1, blocks[0].start - 1)
    return [test for test, _ in listed.values()]


def _title_of(test: str) -> str:
    """What a failure's title calls the test with this id."""
    path, bracket, parameters = test.partition("[")
    return (path.partition("::")[2].replace("::", ".") or path) + bracket + parameters


def _read_summary(line: str) -> tuple[str, str, str]:
    """`FAILED id - message`, where the id's parameters may have a dash of their own."""
    verdict, _, rest = line.partition(" ")
    if "[" in rest.partition(" ")[0]:
        test, found, message = rest.partition("] - ")
        return verdict, test + "]" * bool(found), message
    test, _, message = rest.partition(" - ")
    return verdict, test, message


def _take_id(sheet: Sheet, failure: Failure, index: int, title: str, message: str) -> None:
    """The summary's line has the id to run the test by, and the start of the message again."""
    if not sheet.job.literal.isdisjoint((index, *failure.head)):
        return
    start = message.removesuffix("...")
    ending = "\n" if start and start == message else ""
    if not any(start + ending in f"{text}\n" for text in failure.texts()):
        title = sheet.shown(index)
    elif start != message and start[-1:].isalnum():
        sheet.draft.leave_out("the summary's copies of messages", _CUT_WORD)
    if failure.name.startswith("ERROR "):
        words = failure.name.split(" ")[: 4 if failure.name.startswith("ERROR at ") else 2]
        title = " ".join([*words, title.partition(" ")[2]])
    elif failure.name.startswith("[doctest] "):
        title += " (doctest)"
    failure.alias = index, title


def _share_messages(sheet: Sheet, listed: dict[int, tuple[str, str]]) -> None:
    counts, found = Counter(message for _, message in listed.values()), []
    for index, (test, message) in listed.items():
        if message and counts[message] > 1 and index not in sheet.job.literal:
            title = sheet.shown(index).removesuffix(f" - {message}")
            found.append(Failure(sheet, [index], test, title))
            if found[-1].is_skimmed:
                break
            found[-1].message = found[-1].add_quoted(f"  {message}")
    causes.show(sheet, {}, found)


def _merge_summary_title(sheet: Sheet, summary: int, failures: int) -> None:
    if sheet.shown(failures).startswith("== ") and sheet.shown(summary).startswith("== short"):
        sheet.allow_moves(failures, summary)
        sheet.fold(summary, failures)
        title = sheet.shown(failures).removesuffix("==")
        sheet.restate(failures, f"{title}[merged with the] short test summary info ==")
