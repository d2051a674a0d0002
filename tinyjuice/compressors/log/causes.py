"""Failed tests, each named once, with what several have in common said once.

A format reads each failure into a `Failure`, finds the rows of the other tests, and calls `show`.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby

from tinyjuice.compressors.log import runs
from tinyjuice.compressors.log.sheet import Sheet, kind_of
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

_DETAIL = Label(
    "lines of source and stack", HideReason.DETAIL, "line of source or stack", "source and stack"
)
_FURTHER = Label("lines of further failures", HideReason.CUT, "line of a further failure")
REPEATS = Label("lines that repeat a failure", HideReason.SEEN, "line that repeats a failure")

# A failure with more evidence than this stays where it is, line by line, so that it can be cut.
_MOST_LINES, _MOST_CHARS = 60, 4_000
# Printed output up to this size is evidence like any other.
_OUTPUT_LINES, _OUTPUT_CHARS = 12, 1_200
# Neighbouring failures share one gap for their details, until they come to this much.
_SHARED_GAP_CHARS = 2_500
# Failures are grouped only if they share this much text, which pays for the group's heading.
_MIN_COMMON_CHARS = 80
# Failures that fill more than this many characters for each token of the budget will be cut.
_CHARS_PER_BUDGET_TOKEN = 12
_CAP_SHARE = 0.8
# When failures will be cut: the most tests in one group, and how many groups are ranked first.
_TESTS_PER_GROUP, _FIRST_GROUPS = 10, 10
# No view has room for more failures than this, so further ones are not worth reading.
_MOST_READ = 1_000


class Failure:
    def __init__(self, sheet: Sheet, head: Iterable[int], name: str, title: str = "") -> None:
        self._sheet = sheet
        self.name = name
        self.head = list(head)
        self.title = self._worded(self.head, title)
        # The evidence, in parts that make sense alone: a message, a frame. Each has its lines.
        self.parts: list[tuple[str, list[int]]] = []
        # What failures are grouped by: the message, where it was raised, or its first part.
        self.message = self.site = self.opening = ""
        # Quoted source and other people's frames.
        self.details: list[int] = []
        # What the test printed, if that is too much to be a part.
        self.output: list[int] = []
        # Rows elsewhere that say no more than that this test failed.
        self.rows: list[int] = []
        # A line elsewhere that names the test better, and the title to make of it.
        self.alias: tuple[int, str] | None = None
        self._claim(self.head)
        sheet.failures_met += 1
        self.is_skimmed = sheet.failures_met > _MOST_READ

    def skim(self, body: range) -> None:
        """Leave the lines as they are, to be cut but for the odd ones."""
        self._sheet.claimed[body.start : body.stop] = b"\1" * len(body)
        self._sheet.set_aside(body, _FURTHER, self.head[0])

    def put_under(self, index: int) -> None:
        """Make the line above, such as its file's name, a part of the title."""
        self.head.insert(0, index)
        self.title = f"{self._sheet.shown(index)}\n{self.title}"
        self._claim([index])

    def add(self, lines: Iterable[int], text: str = "") -> str:
        indexes = list(lines)
        if indexes:
            text = self._worded(indexes, text)
            self.parts.append((text, indexes))
            self._claim(indexes)
        return text

    def add_message(self, opening: Iterable[int], rest: Iterable[int] = ()) -> None:
        self.opening = self.add(opening)
        self.message = self.opening + self.add(rest)

    def add_quoted(self, text: str) -> str:
        """Evidence that stands on the title's own line."""
        self.parts.append((text, []))
        return text

    def add_details(self, lines: Iterable[int]) -> None:
        indexes = [index for index in lines if self._sheet.lines[index]]
        self.details += indexes
        self._claim(indexes)

    def add_output(self, lines: Iterable[int]) -> None:
        indexes = [index for index in lines if self._sheet.lines[index]]
        size = sum(len(self._sheet.lines[index]) for index in indexes)
        if len(indexes) <= _OUTPUT_LINES and size <= _OUTPUT_CHARS:
            self.add(indexes)
        else:
            self.output += indexes

    def texts(self) -> tuple[str, ...]:
        return tuple(text for text, _ in self.parts)

    def lines(self) -> list[int]:
        return [*self.head, *(index for _, indexes in self.parts for index in indexes)]

    def _worded(self, indexes: list[int], text: str) -> str:
        is_free = text and self._sheet.job.literal.isdisjoint(indexes)
        return text if is_free else "\n".join(map(self._sheet.shown, indexes))

    def _claim(self, indexes: list[int]) -> None:
        for index in indexes:
            self._sheet.claimed[index] = True


def will_be_cut(sheet: Sheet, failures: list[Failure]) -> bool:
    if sheet.failures_met > _MOST_READ:
        return True
    texts = {text[:_MOST_CHARS] for failure in failures for text in failure.texts()}
    size = sum(map(len, texts)) + sum(len(failure.title) * 2 for failure in failures)
    cap = sheet.job.max_chars
    is_past_cap = cap is not None and size > cap * _CAP_SHARE
    return sheet.is_ci or is_past_cap or size > sheet.job.budget * _CHARS_PER_BUDGET_TOKEN


def show(sheet: Sheet, rows: runs.Rows, *sections: list[Failure]) -> None:
    """Show a run's failures and hide its rows. No failure moves out of its section."""
    everything = [failure for section in sections for failure in section]
    if not everything:
        runs.hide(sheet, rows)
        return
    sheet.is_report = True
    reading = sheet.job.reading
    is_fixed = reading.picks_lines or reading.asks_for_order
    is_tight = will_be_cut(sheet, everything)
    for failure in everything:
        for index in failure.head if failure.is_skimmed else ():
            sheet.show(index, Rank.REPEATED_FAILURE)
        hide_rows(sheet, failure.rows)
        # Where the failure itself may be cut, its last row still names it.
        for index in failure.rows[-1:] if is_tight else ():
            sheet.show(index, Rank.FAILURE, distance=1)
    runs.hide(sheet, rows, has_failures=True)
    shown = 0
    for section in sections:
        movable, groups = [], []
        read = [failure for failure in section if not failure.is_skimmed]
        for failure in read if is_fixed else _without_repeats(sheet, read):
            sheet.hide(failure.details, _DETAIL)
            sheet.set_aside(failure.output, runs.PRINTED, failure.head[0], Rank.FILLER)
            if is_fixed or _is_unwieldy(sheet, failure):
                _show_in_place(sheet, failure)
            elif failure.output or _has_strange_neighbour(sheet, failure):
                groups.append([failure])
            else:
                movable.append(failure)
        groups += _group(sheet, movable, _TESTS_PER_GROUP if is_tight else len(movable))
        if groups:
            span = [at for group in groups for one in group for at in one.lines()]
            span += [one.alias[0] for group in groups for one in group if one.alias]
            sheet.allow_moves(min(span), max(span))
        groups.sort(key=lambda group: group[0].head[0])
        for speaker, message_count, is_new_kind in _speak(sheet, groups, is_tight):
            is_first = not message_count and shown < _FIRST_GROUPS
            shown += is_first
            distance = 2 + message_count + (is_tight and not is_new_kind)
            sheet.show(speaker, Rank.FAILURE, distance=0 if is_first else distance)


def hide_rows(sheet: Sheet, rows: list[int]) -> None:
    """Rows that only name a test which is shown elsewhere as failed."""
    if not sheet.job.reading.picks_lines:
        sheet.hide(rows, REPEATS)


def _without_repeats(sheet: Sheet, failures: list[Failure]) -> Iterator[Failure]:
    seen = set()
    for failure in failures:
        key = (failure.title, failure.texts(), sheet.draft.headings.get(failure.head[0]))
        if key in seen and failure.parts and not (failure.output or failure.alias or sheet.is_ci):
            sheet.hide([*failure.lines(), *failure.details], REPEATS)
        else:
            seen.add(key)
            yield failure


def _is_unwieldy(sheet: Sheet, failure: Failure) -> bool:
    lines, headings = failure.lines(), sheet.draft.headings
    is_large = len(lines) > _MOST_LINES or sum(map(len, failure.texts())) > _MOST_CHARS
    return is_large or len({headings.get(index) for index in lines}) > 1


def _has_strange_neighbour(sheet: Sheet, failure: Failure) -> bool:
    """A line that no format explains may belong to the failure next to it."""
    lines = [*failure.lines(), *failure.details]
    neighbours = (sheet.next_filled(min(lines), -1), sheet.next_filled(max(lines)))
    return any(index is not None and not sheet.claimed[index] for index in neighbours)


def _show_in_place(sheet: Sheet, failure: Failure) -> None:
    head = min(failure.head)
    for index in failure.head:
        sheet.show(index, Rank.FAILURE)
    for text, indexes in failure.parts:
        for position, index in enumerate(indexes):
            is_key = position < 3 and (text in failure.message or text == failure.site)
            distance = position // 4 if index in sheet.job.literal else position
            sheet.show(index, Rank.FAILURE if is_key else Rank.EXPLANATION, distance=distance)
            sheet.draft.ranking.attach(index, head)


def _group(sheet: Sheet, failures: list[Failure], most: int) -> Iterator[list[Failure]]:
    """By message, then by where they failed, then twins, and last by how their messages open."""
    for by in ("message", "site", "texts", "opening"):
        groups: dict[object, list[Failure]] = {}
        for one in failures:
            keys = {"message": one.message, "site": one.site, "opening": one.opening}
            key = keys[by] if by in keys else one.texts()
            groups.setdefault((sheet.draft.headings.get(one.head[0]), key or one), []).append(one)
        failures = []
        for group in groups.values():
            # Failures with identical evidence wait: a later pass may put them in a larger group.
            can_wait = by == "message" and len({one.texts() for one in group}) == 1
            if len(group) > 1 and not can_wait and _pays(group):
                group.sort(key=lambda one: one.head[0])
                yield from (group[at : at + most] for at in range(0, len(group), most))
            else:
                failures += group
    yield from ([one] for one in failures)


def _common(group: list[Failure]) -> list[str]:
    """A part that stands twice in a failure, as a recursion's frame does, is left in its place."""
    counts = Counter(text for one in group for text, n in Counter(one.texts()).items() if n == 1)
    return [text for text in group[0].texts() if counts[text] == len(group)]


def _pays(group: list[Failure]) -> bool:
    return sum(map(len, _common(group))) * (len(group) - 1) >= _MIN_COMMON_CHARS


def _title(failure: Failure) -> str:
    return failure.alias[1] if failure.alias else failure.title


def _text(group: list[Failure]) -> str:
    if len(group) == 1:
        return "\n".join([_title(group[0]), *group[0].texts()])
    common = _common(group)
    titles: dict[tuple[str, ...], list[str]] = {}
    for failure in group:
        own = tuple(text for text in failure.texts() if text not in common)
        titles.setdefault(own, []).append(_title(failure))
    members = []
    # Titles with nothing of their own come last, or they would seem to share the next one's.
    for own in sorted(titles, key=lambda own: not own):
        members += [*titles[own], *own]
    size = len(group)
    return "\n".join(
        [
            f"[{size} failures have this in common:]",
            *common,
            f"[the {size} failures:]",
            *members,
            f"[end of the {size}]",
        ]
    )


def _speak(
    sheet: Sheet, groups: list[list[Failure]], is_tight: bool
) -> Iterator[tuple[int, int, bool]]:
    """Fold each group into one line.

    Yields it, how many earlier ones have its message, and whether none has it but for numbers.
    """
    draft, messages, kinds = sheet.draft, Counter[str](), set[bytes]()
    folded = {at for group in groups for one in group for at in one.lines()}
    batches: list[tuple[int, str, list[Failure]]] = []
    batch = size = end = -1
    for group in groups:
        text, start = _text(group), min(group[0].lines())
        size += len(text)
        if (
            batch < 0
            or is_tight
            or size > _SHARED_GAP_CHARS
            or group[0].output
            or draft.headings.get(start) != draft.headings.get(end)
            or any(_divides(sheet, at, folded) for at in range(end, start))
        ):
            batch, size = start, len(text)
        end = start
        batches.append((batch, text, group))
    for speaker, entries in groupby(batches, key=lambda entry: entry[0]):
        _, texts, members = zip(*entries, strict=True)
        _fold(sheet, speaker, [failure for group in members for failure in group])
        draft.restate(speaker, "\n".join(texts))
        message = members[0][0].message
        yield speaker, messages[message] if is_tight else 0, kind_of(message) not in kinds
        messages[message] += 1
        kinds.add(kind_of(message))


def _divides(sheet: Sheet, index: int, folded: set[int]) -> bool:
    return bool(sheet.lines[index]) and index not in folded and sheet.draft.is_visible(index)


def _fold(sheet: Sheet, speaker: int, failures: list[Failure]) -> None:
    lines = [index for failure in failures for index in failure.lines()]
    lines += [failure.alias[0] for failure in failures if failure.alias]
    for index in lines:
        if index != speaker:
            sheet.fold(index, speaker)
    for failure in failures:
        sheet.draft.attribute(failure.details, failure.name)
        sheet.draft.ranking.attach_all(failure.output, speaker)
