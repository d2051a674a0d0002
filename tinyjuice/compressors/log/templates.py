"""Lines of one template are shown once with a count, so that a rare line stands out."""

import re
from itertools import pairwise

from tinyjuice.compressors.log.sheet import SIMILAR, Sheet
from tinyjuice.view import failures
from tinyjuice.view.draft import Rank

_OPENING_CHARS = 100
_MIN_RECORD_SHARE = 0.3
_MIN_CHATTER_SHARE = 0.9
_MIN_REPEATS = 5
# Each failure of a template may name another victim, so more of them stay.
_FAILURES_KEPT = 10
# A position that takes this many different words holds a value, such as a user's name.
_MIN_VALUES = 12
_RARE = Rank.CONTEXT + 1

_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_LEVELS = b"TRACE|DEBUG|INFO|NOTICE|LOG|FINE|WARN|WARNING|ERROR|SEVERE|FATAL|CRITICAL|INF|DBG|WRN"
_LEVELLED = re.compile(
    rb"(?:^|[\[ |])(?:" + _LEVELS + rb")(?:[\]:\[ |\t]|$)|\b(?:level|lvl)=|^[IWEF]0000 00:00"
    rb"|\[(?:debug|info|notice|warn|warning|error)\]|^npm (?:warn|info) "
)
_STAMPED = re.compile(
    rb"(?:[\w.-]+ +\| )?[\[(]?(?:\w{3},? ){0,2}[-/0 ,.T]{0,16}00?:00:00[-+.,:0Z]*[\]): ]"
    rb"|\S+ \S+ \S+ \[00/\w{3}/0000[: ]|\[ *0+\.0{6}\] "
)
_JSON_LEVEL = re.compile(rb'"(?:level|severity|lvl|levelname|log\.level|@l)" ?:')
# A word with a digit is a value, except a slow time, whose size is news.
_VALUE = re.compile(rb"(?<![\w.])(0{4,}(?:\.0+)? ?ms\b)|(?<![\w.-])[\w.-]*0[\w.-]*")
# Numbers that say how something went set a line apart from others of its template.
_STATUS = re.compile(
    r'(?:" |(?:status|code|exit|\brc)\w{0,9}"?[=: ] ?|(?:GET|POST|PUT|DELETE) \S+ )(\d{1,3})\b'
)
_STATUS_MARKS = (b"HTTP/", b"status", b"code", b"exit", b"rc=", b"GET ", b"POST ", b"PUT ", b"DEL")
_NO_FAILURES = re.compile(r'(?i)\b0 (?:err|fail)|(?:errors?|fail\w{0,4})"?[=:] ?0\b')
_WORD = re.compile(rb"[A-Za-z]{3,}")


def claim_records(sheet: Sheet) -> None:
    """Application logs, known by the level or the time that opens most of their lines."""
    left = sheet.unclaimed()
    verdicts: dict[bytes, int] = {}
    records, levelled = [], 0
    for index, line in left:
        opening = _shape(line if line[0] == "{" else line[:_OPENING_CHARS])
        if (verdict := verdicts.get(opening)) is None:
            verdict = verdicts[opening] = _record_kind(opening)
        if verdict:
            records.append(index)
            levelled += verdict == _HAS_LEVEL
    if len(records) < max(len(left) * _MIN_RECORD_SHARE, _MIN_REPEATS):
        return
    has_levels = levelled * 3 >= len(records)
    if not has_levels and not sheet.is_past(sheet.budget):
        return
    groups = _group(sheet, records)
    # Rows of data may open with a time too, but they seldom repeat their words.
    if has_levels or len(groups) * 3 < len(records):
        sheet.records = len(records) - _fold(sheet, groups)


def fold_chatter(sheet: Sheet) -> None:
    """In a log that is past its budget, any line that keeps coming back away from failures."""
    ranks = sheet.draft.ranks
    _fold(sheet, _chatter(sheet, [at for at, _ in sheet.unclaimed() if ranks[at] <= Rank.CONTEXT]))


def is_mostly_chatter(sheet: Sheet) -> bool:
    """Whether a few sentences, with other numbers each time, make up nearly all of the output."""
    left = [index for index, _ in sheet.unclaimed()]
    sample = left[:: len(left) // 1_000 + 1]
    sentences = [group for group in _chatter(sheet, sample) if _is_sentence(sheet.lines[group[0]])]
    return sum(map(len, sentences)) >= len(sample) * _MIN_CHATTER_SHARE > 0


def _is_sentence(line: str) -> bool:
    shape = _shape(line)
    return not _is_row(shape) and b"   " not in shape and len(_WORD.findall(shape)) > 1


def _is_row(shape: bytes) -> bool:
    return b"\t" in shape or shape.count(b"|") > 1 or shape.count(b",") > 3 or shape[:1] == b"{"


def _chatter(sheet: Sheet, indexes: list[int]) -> list[list[int]]:
    lines = sheet.lines
    worded = [at for at in indexes if lines[at].lstrip()[0] not in "+-" and " " in lines[at]]
    return [group for group in _group(sheet, worded) if _is_chatter(sheet, group)]


def _is_chatter(sheet: Sheet, group: list[int]) -> bool:
    """Not a failure, nor a line that recurs because each failure has one."""
    if len(group) < 2 * _MIN_REPEATS or failures.is_failure(sheet.lines[group[0]]):
        return False
    close = sum(later - index <= 3 for index, later in pairwise(group))
    return close * 2 > len(group) or not sheet.is_test_run


_NO_RECORD, _HAS_TIME, _HAS_LEVEL = range(3)


def _record_kind(opening: bytes) -> int:
    if opening[:1] == b"{":
        return _HAS_LEVEL if _JSON_LEVEL.search(opening) else _NO_RECORD
    stamp, level = _STAMPED.match(opening), _LEVELLED.search(opening)
    if level and (stamp or level.start() == 0 or b"00:00" in opening[: level.start()]):
        return _HAS_LEVEL
    is_record = stamp and not _is_row(opening) and len(_WORD.findall(opening)) > 1
    return _HAS_TIME if is_record else _NO_RECORD


def _shape(line: str) -> bytes:
    return line.encode("utf-8", "replace").translate(_ZEROS)


def _group(sheet: Sheet, indexes: list[int]) -> list[list[int]]:
    words: dict[bytes, bytes] = {}
    shapes: dict[bytes, tuple[bytes, bool, bool]] = {}
    groups: dict[tuple[str, bytes], list[int]] = {}
    for index in indexes:
        line = sheet.lines[index]
        shape = _shape(line)
        if (known := shapes.get(shape)) is None:
            has_status = any(map(shape.__contains__, _STATUS_MARKS))
            has_count = b"rror" in shape or b"ail" in shape
            known = shapes[shape] = _template(shape, words), has_status, has_count
        template, has_status, has_count = known
        outcome = found[1] if has_status and (found := _STATUS.search(line)) else ""
        if has_count:
            outcome += "-" * len(_NO_FAILURES.findall(line))
        groups.setdefault((outcome, template), []).append(index)
    return _merge_by_values(sheet, groups)


def _template(shape: bytes, known: dict[bytes, bytes]) -> bytes:
    words = shape.split()
    for at, word in enumerate(words):
        if b"0" in word:
            if word not in known:
                known[word] = _VALUE.sub(lambda found: found[1] or b"", word)
            words[at] = known[word]
    return b" ".join(words)


def _merge_by_values(sheet: Sheet, groups: dict[tuple[str, bytes], list[int]]) -> list[list[int]]:
    """Join templates that differ only where nearly every line has a word of its own."""
    alike: dict[tuple[str, int, int], list[tuple[list[bytes], list[int]]]] = {}
    for (status, template), group in groups.items():
        words = template.split(b" ")
        level = failures.strength(sheet.lines[group[0]])
        alike.setdefault((status, len(words), level), []).append((words, group))
    merged: list[list[int]] = []
    for (_, length, level), members in alike.items():
        columns = zip(*(words for words, _ in members), strict=True)
        fixed = [at for at, column in enumerate(columns) if len(set(column)) < _MIN_VALUES]
        if level or len(fixed) * 3 < length * 2:
            merged += [group for _, group in members]
            continue
        joined: dict[tuple[bytes, ...], list[int]] = {}
        for words, group in members:
            joined.setdefault(tuple([words[at] for at in fixed]), []).extend(group)
        merged += map(sorted, joined.values())
    return merged


def _fold(sheet: Sheet, groups: list[list[int]]) -> int:
    """Returns the number of lines that it claimed."""
    before = sheet.claimed.count(1)
    last = max((group[-1] for group in groups), default=0)
    for group in groups:
        line = sheet.lines[group[0]]
        if len(group) < _MIN_REPEATS:
            # A rare line outranks the common ones, whatever its words.
            sheet.draft.keep(group[0], Rank.NOTABLE + 8 if _is_server_error(line) else _RARE)
            continue
        is_failure = failures.is_failure(line) or _is_server_error(line)
        kept = _FAILURES_KEPT if is_failure else 1
        # Without a time, a runner's failure is likely the name of a test.
        is_test = is_failure and sheet.is_test_run and b"00:00" not in _shape(line)
        if is_test or len(group) < kept + _MIN_REPEATS - 1:
            sheet.draft.keep(group[0], Rank.NOTABLE + 8)
            continue
        # The last line says how things stood at the end.
        keeps_last = is_failure or group[-1] == last or "WARN" in line.upper()
        label = "similar failures" if is_failure else SIMILAR
        sheet.hide(group[kept : -1 if keeps_last else None], label)
        rank = Rank.FAILURE if is_failure else Rank.CONTEXT
        sheet.show(group[0], rank, f"{sheet.shown(group[0])} [×{len(group)} similar]")
        for index in group[1:kept]:
            sheet.show(index, Rank.NOTABLE)
    return sheet.claimed.count(1) - before


def _is_server_error(line: str) -> bool:
    status = _STATUS.search(line)
    return bool(status and 500 <= int(status[1]) < 600)
