"""Failed tests, each named once, with what several have in common said once.

A format reads each failure into a `Failure`, finds the rows of the other tests, and calls `show`.
"""

from collections.abc import Iterator
from itertools import groupby

from tinyjuice.compressors.log import grouping, runs
from tinyjuice.compressors.log.failure import MOST_READ, Failure
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.view.clues import Seen
from tinyjuice.view.failures import is_failure
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

_DETAIL = Label(
    "lines of source and stack", HideReason.QUOTED, "line of source or stack", "source and stack"
)
REPEATS = Label("lines that repeat a failure", HideReason.SEEN, "line that repeats a failure")

# A failure with more evidence than this stays where it is, line by line, so that it can be cut.
_MOST_LINES, _MOST_CHARS = 60, 4_000
# So does one whose message has more lines than this, when failures compete for a host's cap.
_CAPPED_LINES = 10
# Neighbouring failures share one gap for their details, until they come to this much.
_SHARED_GAP_CHARS = 2_500
# Failures that fill more than this many characters for each token of the budget will be cut.
_CHARS_PER_BUDGET_TOKEN = 12
_CAP_SHARE = 0.8
# What is folded into one line is kept or cut whole. When failures will be cut, a group is therefore
# no larger than this, and neither a group nor a failure takes more than this share of the cap,
# unless it is small anyway.
_GROUP_CHARS, _UNIT_SHARE_OF_CAP, _SMALL_CHARS = 1_500, 0.2, 700
# A failure that only repeats an earlier one's message has at least this distance.
_REPEAT_DISTANCE = 6
# This many more failures, or names of failures, are worth one more line that explains the first.
_PER_STEP = 4
# So many failures have no room to be shown whole. Their names are, up to this size in all.
_CROWD, _NAMES_CHARS = 12, 3_000


def will_be_cut(sheet: Sheet, failures: list[Failure]) -> bool:
    if sheet.failures_met > MOST_READ:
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
    names = sum(len(failure.title) for failure in everything)
    can_name_all = names <= _within_cap(sheet, _NAMES_CHARS)
    is_crowded = is_tight and len(everything) >= _CROWD and can_name_all
    for place, failure in enumerate(everything):
        for index in failure.head if failure.is_skimmed else ():
            sheet.show(index, Rank.REPEATED_FAILURE, distance=place)
        hide_rows(sheet, failure.rows)
        # Where the failure itself may be cut, its last row still names it.
        for index in failure.rows[-1:] if is_tight else ():
            sheet.show(index, Rank.FAILURE, distance=2 + place // _PER_STEP)
    runs.hide(sheet, rows, has_failures=True)
    order = _Order()
    for section in sections:
        movable, groups = [], []
        read = [failure for failure in section if not failure.is_skimmed]
        for failure in read if is_fixed else _without_repeats(sheet, read):
            sheet.hide(failure.details, _DETAIL)
            sheet.set_aside(failure.output, runs.PRINTED, failure.head[0], Rank.FILLER)
            # Folded, a failure is kept or cut whole. If no row names it, its name would go too.
            needs_name = is_crowded and not failure.rows and failure is not read[0]
            if is_fixed or needs_name or _is_unwieldy(sheet, failure, is_tight):
                _find_news(sheet, failure, [failure.opening.partition("\n")[0]])
                distance = order.distance([failure])
                distance += 2 * (needs_name and not failure.has_new_error)
                _show_in_place(sheet, failure, distance)
                for index in failure.head if needs_name else ():
                    sheet.draft.ranking.promote(index, Rank.FAILURE, 1)
                continue
            _find_news(sheet, failure, [text for text, lines in failure.parts if lines])
            is_cause = is_tight and failure.has_news
            if is_cause or failure.output or _has_strange_neighbour(sheet, failure):
                groups.append([failure])
            else:
                movable.append(failure)
        for group in grouping.groups_of(movable, sheet.draft.headings):
            groups += (
                grouping.in_units(group, _within_cap(sheet, _GROUP_CHARS)) if is_tight else [group]
            )
        if groups:
            span = [at for group in groups for one in group for at in one.lines()]
            span += [one.alias[0] for group in groups for one in group if one.alias]
            sheet.allow_moves(min(span), max(span))
        groups.sort(key=lambda group: group[0].head[0])
        for index, failures in _fold_groups(sheet, groups, is_tight):
            sheet.show(index)
            sheet.draft.ranking.set(index, Rank.FAILURE, order.distance(failures))


class _Order:
    """Distinct errors come first, then failures that differ otherwise, and last the repeats."""

    def __init__(self) -> None:
        self._errors = self._news = 0
        self._messages = Seen()

    def distance(self, failures: list[Failure]) -> int:
        message = failures[0].opening or failures[0].message or "".join(failures[0].texts()[:1])
        self._messages.add(message := message.partition("\n")[0])
        if any(failure.has_new_error for failure in failures):
            self._errors += 1
            return (self._errors - 1) // _PER_STEP
        if any(failure.has_news for failure in failures):
            self._news += 1
            return self._news // _PER_STEP
        staleness = self._messages.staleness(message)
        if self._messages.of_form(message) == 1:
            is_list_of_names = not any(lines for _, lines in failures[0].parts)
            return 1 + is_list_of_names + staleness
        return _REPEAT_DISTANCE + 4 * staleness


def _is_incidental(failure: Failure, part: str) -> bool:
    """A place or a variable's value differs from test to test, even if the cause does not."""
    is_variable = " = " in part and "\n" not in part and part not in failure.message
    return part in failure.places or (is_variable and not is_failure(part))


def _find_news(sheet: Sheet, failure: Failure, texts: list[str]) -> None:
    for text in texts:
        for line in () if _is_incidental(failure, text) else text.split("\n"):
            if not sheet.seen.add(line):
                failure.has_news = True
                failure.has_new_error |= line in failure.opening or is_failure(line)
    failure.has_new_error |= failure.has_news and not failure.message


def hide_rows(sheet: Sheet, rows: list[int]) -> None:
    """Rows that only name a test which is shown elsewhere as failed."""
    if not sheet.job.reading.picks_lines:
        sheet.hide(rows, REPEATS)


def _without_repeats(sheet: Sheet, failures: list[Failure]) -> Iterator[Failure]:
    seen = set()
    for failure in failures:
        key = (failure.title, failure.texts(), sheet.draft.headings.get(failure.head[0]))
        if key in seen and failure.parts and not (failure.output or failure.alias):
            sheet.hide([*failure.lines(), *failure.details], REPEATS)
        else:
            seen.add(key)
            yield failure


def _within_cap(sheet: Sheet, chars: int) -> float:
    cap = sheet.job.max_chars
    return min(chars, max(cap * _UNIT_SHARE_OF_CAP, _SMALL_CHARS)) if cap else chars


def _is_unwieldy(sheet: Sheet, failure: Failure, is_tight: bool) -> bool:
    lines, headings = failure.lines(), sheet.draft.headings
    is_long = is_tight and sheet.job.max_chars and failure.message.count("\n") > _CAPPED_LINES
    is_large = (
        is_long or len(lines) > _MOST_LINES or failure.size() > _within_cap(sheet, _MOST_CHARS)
    )
    return bool(is_large) or len({headings.get(index) for index in lines}) > 1


def _has_strange_neighbour(sheet: Sheet, failure: Failure) -> bool:
    """A line that no format explains may belong to the failure next to it."""
    lines = [*failure.lines(), *failure.details]
    neighbours = (sheet.next_filled(min(lines), -1), sheet.next_filled(max(lines)))
    return any(index is not None and not sheet.claimed[index] for index in neighbours)


def _show_in_place(sheet: Sheet, failure: Failure, distance: int) -> None:
    """The title and the start of the message are the cause. Other lines count by their order."""
    head, others = min(failure.lines()), 0
    if head in sheet.job.literal or sheet.job.reading.asks_for_order:
        head = min(failure.head)
    if head not in failure.head:
        # Go names a test after its message, where the name would seem to head the next one.
        sheet.allow_moves(head, max(failure.head))
        sheet.draft.restate(head, f"{failure.title}\n{sheet.shown(head)}")
    for index in failure.head:
        if head in failure.head:
            sheet.show(index, Rank.FAILURE, distance=distance)
        else:
            sheet.fold(index, head)
    for text, indexes in failure.parts:
        for position, index in enumerate(indexes):
            rank, away = Rank.EXPLANATION, position // (4 if index in sheet.job.literal else 1)
            if text in failure.message and position < 3:
                rank, away = Rank.FAILURE, int(index != indexes[0])
            elif text in failure.places and (not position or sheet.lines[index][:1] == ">"):
                rank, away = (Rank.FAILURE, 0) if text == failure.site else (rank, 2)
            elif text not in failure.message:
                away, others = 6 + others // 2, others + 1
            if distance >= _REPEAT_DISTANCE and rank is Rank.EXPLANATION and index != head:
                sheet.show(index)
                sheet.draft.ranking.set(index, Rank.FILLER)
            else:
                sheet.show(index, rank, distance=distance + away)
            if index != head:
                sheet.draft.ranking.attach(index, head)
        sheet.evidence += () if _is_incidental(failure, text) else indexes


def _fold_groups(
    sheet: Sheet, groups: list[list[Failure]], is_tight: bool
) -> Iterator[tuple[int, list[Failure]]]:
    """Fold each group, or several neighbours, into one line. Yields it with its failures."""
    draft = sheet.draft
    folded = {at for group in groups for one in group for at in one.lines()}
    batches: list[tuple[int, str, list[Failure]]] = []
    batch = size = end = -1
    for group in groups:
        text, start = grouping.text_of(group), min(group[0].lines())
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
    for into, entries in groupby(batches, key=lambda entry: entry[0]):
        _, texts, members = zip(*entries, strict=True)
        failures = [failure for group in members for failure in group]
        _fold(sheet, into, failures)
        draft.restate(into, "\n".join(texts))
        yield into, failures


def _divides(sheet: Sheet, index: int, folded: set[int]) -> bool:
    return bool(sheet.lines[index]) and index not in folded and sheet.draft.is_visible(index)


def _fold(sheet: Sheet, into: int, failures: list[Failure]) -> None:
    lines = [index for failure in failures for index in failure.lines()]
    lines += [failure.alias[0] for failure in failures if failure.alias]
    for index in lines:
        if index != into:
            sheet.fold(index, into)
    for failure in failures:
        sheet.draft.attribute(failure.details, failure.name)
        sheet.draft.ranking.attach_all(failure.output, into)
