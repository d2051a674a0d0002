"""The findings of compilers and linters: each cause once, with every place that it was found at."""

import re
from collections import Counter
from functools import partial
from itertools import pairwise

from tinyjuice.compressors.log import places
from tinyjuice.compressors.log.labels import DETAILS
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

_WARNINGS = Label("lines of warnings", HideReason.CUT, "line of a warning")
_QUOTED = r"""‘[^’]*’|(?<!\w)'[^']*'|"[^"]*"|`[^`]*`|«[^»]*»|»[^«]*«"""
_NAME = re.compile(_QUOTED)
_PARTICULARS = re.compile(rf"{_QUOTED}|(?<![A-Za-z\d])\d+")
_LINT_CODE = re.compile(r"[A-Z]{1,5}\d{3,4}\b")
_KIND_CHARS, _NAME_CHARS = 300, 40
# A CI log with at most this many errors shows each on its own line, ungrouped.
_WHOLE_ERRORS = 20
# Source is quoted for this many errors, and besides for the first of this many kinds.
_QUOTED_ERRORS, _QUOTED_KINDS = 5, 15
# After this many diagnostics of one kind, further ones rank as repeats.
_PER_KIND = 10
# Warnings that differ in one name are listed together if there are this many names.
_MIN_NAMES, _MAX_PARTICULARS = 3, 3
# A group is cut whole or not at all, so its size is bounded: in places, and in lines under it.
_GROUP_PLACES, _LIFTED_LINES, _LIFTED_CHARS = 100, 24, 400
# No view has room for more findings than this, so further ones are only ranked.
GROUPED = 3_000
# A few errors have their places spelled in full, ready to be copied.
_FULL_PLACES, _SHORT_PATH = 4, 40
# Findings are gathered in blocks of this size, if all come to fewer characters than this for each
# token of the budget.
_BLOCK_CHARS, _GATHERED_CHARS = 2_000, 4


class Remark:
    """One line of a diagnostic: its message and, if it has one, its place."""

    __slots__ = ("at", "index", "path", "text")

    def __init__(self, index: int, text: str, path: str = "", at: str = "") -> None:
        self.index = index
        self.text = text
        self.path = path
        # Line and column as the tool spells them after a path: `:3:14` or `(3,14)`.
        self.at = at


class Diagnostic:
    def __init__(self, head: Remark, is_error: bool) -> None:
        self.head = head
        # Whatever is not known to be a warning counts as an error.
        self.is_error = is_error
        # All of its lines. Those that are not named below are hidden.
        self.lines = range(head.index, head.index + 1)
        # The text shown in place of the first line, and the further lines that it includes.
        self.title: str | None = None
        self.titled: tuple[int, ...] = ()
        # Lines that complete the message, and lines that illustrate it.
        self.details: list[Remark] = []
        self.source: list[int] = []
        # The code that its advice suggests, which is shown whenever the advice is.
        self.advice: list[int] = []
        # Whether it breaks a linter's rule, even if the tool calls it an error.
        self.is_lint = bool(_LINT_CODE.match(head.text))
        # Whether its place is in a line that it shares with other findings.
        self.is_place_apart = False
        # The function that it is in, from a line above it.
        self.scope: Remark | None = None
        # The names or numbers in which it differs from others of its kind.
        self.name = ""

    def kind(self) -> str:
        return _PARTICULARS.sub("", self.head.text[:_KIND_CHARS])

    def says_error(self) -> bool:
        """Whether it is an error, and not only a breach of a linter's rule."""
        return self.is_error and not self.is_lint

    def cause(self) -> str:
        return "\n".join([self.head.text, *(detail.text.strip() for detail in self.details)])


def is_bulk(found: list[Diagnostic], is_error: bool) -> bool:
    """Whether so many were found that one more is sure to be cut, and need not be read."""
    return len(found) >= GROUPED * (1 + is_error)


def rank_bulk(sheet: Sheet, index: int, is_error: bool) -> None:
    sheet.claimed[index] = True
    if is_error:
        sheet.draft.ranking.set(index, Rank.REPEATED_FAILURE, GROUPED)
    else:
        sheet.draft.ranking.set(index, Rank.SPARE)
        sheet.draft.ranking.label(index, _WARNINGS)


def report(sheet: Sheet, found: list[Diagnostic]) -> None:
    if len(found) >= GROUPED or sum(len(one.lines) for one in found) * 2 > len(sheet.lines):
        sheet.is_report = True
    reading = sheet.job.reading
    most = 0 if reading.asks_for_order else GROUPED
    stay_whole = sheet.is_ci and sum(one.is_error for one in found) <= _WHOLE_ERRORS
    kinds: Counter[str] = Counter()
    errors = 0
    for stretch in _stretches(sheet, found[:most]):
        # Lines that the agent picked are never hidden, and source must stay with its place.
        is_picked = reading.picks_lines and any(len(one.lines) > 1 for one in stretch)
        if is_picked or any(one.head.index in sheet.job.literal for one in stretch):
            for one in stretch:
                _rank(sheet, one, kinds)
            continue
        sheet.draft.allow_moves(range(stretch[0].lines.start, stretch[-1].lines.stop))
        groups = _groups(stretch, stay_whole)
        for group in groups:
            is_new = _rank(sheet, group[0], kinds) and len(kinds) <= _QUOTED_KINDS
            errors += group[0].is_error
            _write(sheet, group, is_new or (group[0].is_error and errors <= _QUOTED_ERRORS))
        _gather(sheet, [group[0] for group in groups], stretch[-1].lines.stop)
    for one in found[most:]:
        _rank(sheet, one, kinds)
    heads = [one.head for one in found[:most] if one.head.path]
    places.name_folder_once(sheet, (head.path for head in heads), [head.index for head in heads])


def _groups(found: list[Diagnostic], stay_whole: bool) -> list[list[Diagnostic]]:
    """Findings of one cause, in the order of the first of each."""
    filling: dict[object, list[Diagnostic]] = {}
    groups = []
    for one, cause in zip(found, _causes(found), strict=True):
        key = (cause, one.head.path, one.head.at) if stay_whole and one.is_error else cause
        if len(filling.get(key, ())) % _GROUP_PLACES == 0:
            filling[key] = []
            groups.append(filling[key])
        filling[key].append(one)
    return groups


def _stretches(sheet: Sheet, found: list[Diagnostic]) -> list[list[Diagnostic]]:
    """Split at each unknown line. It may title another target, so no group may span it."""
    draft = sheet.draft

    def is_passable(index: int) -> bool:
        label = draft.hidden.get(index)
        is_noise = label is not None and label.reason is not HideReason.CUT
        return is_noise or not draft.shown[index] or index in draft.unordered

    stretches: list[list[Diagnostic]] = []
    for one in found:
        last = stretches[-1][-1] if stretches else None
        if (
            last
            and draft.headings.get(last.head.index) == draft.headings.get(one.head.index)
            and all(map(is_passable, range(last.lines.stop, one.lines.start)))
        ):
            stretches[-1].append(one)
        else:
            stretches.append([one])
    return stretches


def _causes(found: list[Diagnostic]) -> list[str]:
    """What each has in common with its group: all that it says, or all but its own names.

    A few causes that are each found many times are best listed apart. So only one quoted name may
    vary at first, and then any names and numbers among the findings that are still alone.
    """
    causes = [one.cause() for one in found]
    for pattern, most in ((_NAME, 1), (_PARTICULARS, _MAX_PARTICULARS)):
        times, by_kind = Counter(causes), dict[str, list[int]]()
        for at, one in enumerate(found):
            if not one.says_error() and (most == 1 or times[causes[at]] == 1):
                by_kind.setdefault(one.kind(), []).append(at)
        for alike in by_kind.values():
            said = [pattern.findall(found[at].head.text, 0, _KIND_CHARS) for at in alike]
            varied = [names for names in zip(*said, strict=False) if len(set(names)) > 1][:most]
            shapes: dict[str, dict[int, str]] = {}
            for at, names in zip(alike, zip(*varied, strict=True), strict=False):
                shape = pattern.sub(partial(_blank, names), causes[at])
                if len(name := " ".join(names)) <= _NAME_CHARS:
                    shapes.setdefault(shape, {})[at] = name
            for shape, named in shapes.items():
                for at, name in named.items() if len(set(named.values())) >= _MIN_NAMES else ():
                    causes[at], found[at].name = shape, name
    return causes


def _blank(names: tuple[str, ...], found: re.Match[str]) -> str:
    return "\0" if found[0] in names else found[0]


def _rank(sheet: Sheet, one: Diagnostic, kinds: Counter[str]) -> bool:
    """Every kind gets a line before any gets a second. True for the first of its kind."""
    draft, head = sheet.draft, one.head.index
    earlier = kinds[kind := one.kind()]
    kinds[kind] += 1
    if one.is_error:
        rank = Rank.FAILURE if earlier < _PER_KIND else Rank.REPEATED_FAILURE
    else:
        rank = Rank.NOTABLE if earlier < _PER_KIND else Rank.FILLER
    for index in one.lines:
        sheet.claimed[index] = True
        if index != head:
            draft.ranking.attach(index, head)
        if not one.is_error:
            draft.ranking.label(index, _WARNINGS)
    draft.ranking.set(head, rank, earlier)
    return not earlier


def _write(sheet: Sheet, group: list[Diagnostic], is_quoted: bool) -> None:
    first, *repeats = group
    head = first.head.index
    texts = {index: sheet.shown(index) for index in (first.source if is_quoted else ())}
    texts = {index: text for index, text in texts.items() if len(text) <= _LIFTED_CHARS}
    texts |= {index: sheet.shown(index) for index in first.advice}
    quoted = set(texts.values())
    for position, detail in enumerate(first.details):
        # Where the source is not shown, a label needs no underline.
        is_label = not is_quoted and sheet.lines[detail.index].lstrip()[:1] in "|│"
        texts[detail.index] = f"  {detail.text.strip()}" if is_label else sheet.shown(detail.index)
        twins = (one.details[position] for one in group)
        _, *others = dict.fromkeys((twin.path, twin.at) for twin in twins)
        if others:
            texts[detail.index] += f" {places.also(others, detail.path)}"
    title = _title(sheet, group)
    for one in group:
        _hide_body(sheet, one)
    if first.scope and is_quoted:
        line, feed, rest = title.partition("\n")
        title = f"{line} ({first.scope.text}){feed}{rest}"
        sheet.fold(first.scope.index, head)
    parts, shown_apart = {head: title}, {}
    for index, text in sorted(texts.items()):
        if len(parts) <= _LIFTED_LINES and len(sheet.shown(index)) <= _LIFTED_CHARS:
            parts[index] = text
            sheet.fold(index, head)
        else:
            sheet.show(index, Rank.EXPLANATION if first.is_error else Rank.ORDINARY, text)
            shown_apart[index] = index
    # ShellCheck quotes the source above its findings, where it would read as the last one's.
    order = list(parts) if first.is_place_apart else sorted(parts)
    sheet.draft.restate(head, "\n".join(parts[index] for index in order))
    for index in first.titled:
        sheet.fold(index, head)
    for one in repeats:
        same = (index for index in one.source + one.advice if sheet.shown(index) in quoted)
        for index in (one.head.index, *one.titled, *same):
            sheet.fold(index, head)
        for detail, twin in zip(one.details, first.details, strict=True):
            sheet.fold(detail.index, shown_apart.get(twin.index, head))


def _hide_body(sheet: Sheet, one: Diagnostic) -> None:
    for index in one.lines:
        if index == one.head.index:
            continue
        if sheet.lines[index].strip(" \t|│^~-_/") or sheet.is_in_diff(index):
            sheet.hide([index], DETAILS)
        else:
            sheet.drop(index)


def _title(sheet: Sheet, group: list[Diagnostic]) -> str:
    first, head = group[0], group[0].head
    is_varied = any(one.name != first.name for one in group)
    found_at = [(one.head.path, f"{one.head.at} {one.name * is_varied}".rstrip()) for one in group]
    distinct = list(dict.fromkeys(found_at))
    if first.is_place_apart:
        note = f", each with its own words for {first.name}," if is_varied else ""
        return f"{head.text} [at{note} {places.listed(distinct)}]"
    notes = []
    if first.says_error() and 1 < len(distinct) <= _FULL_PLACES and len(head.path) < _SHORT_PATH:
        notes.append(f"[also at] {', '.join(path + at for path, at in distinct[1:])}")
    elif len(distinct) > 1:
        notes.append(places.also(distinct[1:], head.path, first.name * is_varied))
    if len(distinct) < len(group):
        notes.append(f"[{len(group)} reports in all]")
    title = first.title or sheet.shown(head.index)
    return f"{title}\n  {' '.join(notes)}" if notes else title


def _gather(sheet: Sheet, firsts: list[Diagnostic], end: int) -> None:
    """Join diagnostics of equal rank into blocks, so that their hidden details share one gap."""
    draft = sheet.draft
    size = sum(len(sheet.shown(one.head.index)) for one in firsts)
    if sheet.is_ci or size > min(sheet.job.budget * _GATHERED_CHARS, sheet.job.max_chars or size):
        return  # each is to be kept or cut by its own rank
    moved: dict[int, int] = {}
    top = firsts[0].head.index
    for above, one in pairwise(firsts):
        head = one.head.index
        between = range(above.head.index + 1, head)
        if (
            draft.ranking.ranks[head] is draft.ranking.ranks[top]
            and len(sheet.shown(top)) + len(sheet.shown(head)) <= _BLOCK_CHARS
            and not any(draft.shown[at] and at not in draft.hidden for at in between)
            and any(at in draft.hidden for at in range(top, head))
        ):
            sheet.lift(head, top, sheet.shown(head))
            moved[head] = top
        else:
            top = head
    for index in range(firsts[0].lines.start, end) if moved else ():
        if draft.folded_into.get(index) in moved:
            draft.fold(index, moved[draft.folded_into[index]])
