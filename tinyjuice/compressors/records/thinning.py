"""Records past the budget: a summary speaks for all, and only the telling rows outlast the cut."""

from bisect import bisect
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby, pairwise
from operator import sub

from tinyjuice.compressors.records import columns, sampling, summary
from tinyjuice.compressors.records.blocks import Blocks
from tinyjuice.compressors.records.columns import Column, varies
from tinyjuice.compressors.records.tables import Table
from tinyjuice.compressors.records.templates import Template
from tinyjuice.view import failures
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.markers import MARKER_CHARS
from tinyjuice.view.ranking import FAILURES, Rank
from tinyjuice.view.structure import is_subtitle, is_title, turn_names

# Fewer rows than this are not summarised, since a summary and a gap would cost as much.
MIN_BULK = 20
_SIMILAR = Label("similar lines", HideReason.CUT)
# The summary of each name shows its outliers, so these lines are not searched for any.
_BY_NAME = Label("lines", HideReason.PROSE)
# Once what is left fits in this share of the budget, rarer templates keep all their lines.
_LEFT_SHARE = 0.25
# A template with this many lines is background, so its lines get no rank for being near a failure.
_CHATTER = 100
# Summaries are never cut, so together they take no more than this share of the budget or the cap.
_SUMMARIES_SHARE = 0.4
_MAX_PARTS = 6
# A row is named by its first field, or by its second after a number such as the round's.
_NAMING_FIELDS = 2
_MAX_TURN_LINES = 6
_MIN_RUN_LINES = 8
_LINES_BEFORE_A_RUN = 2
_CHARS_PER_TOKEN = 3


class Thinning:
    def __init__(self, draft: Draft, job: Job, texts: list[str], others: list[int]) -> None:
        """`others` are the lines of `texts` that are no records."""
        self._draft, self._job, self._texts = draft, job, texts
        budget = (draft.ranking.budget or job.budget) * _CHARS_PER_TOKEN
        self._room = min(budget, job.max_chars or budget) * _SUMMARIES_SHARE
        self._enough = budget * _LEFT_SHARE
        self._left = self._size(draft.visible())
        # From the first line to the last of each template that has a summary above it.
        self._stretches: list[range] = []
        self._is_near_text = bytearray(len(texts) + 1)
        for index in others:
            self._is_near_text[index - 1] = self._is_near_text[index + 1] = True
        self._titles = [
            at
            for at in others
            if is_title(texts, at)
            or (is_subtitle(draft.lines, at) and not failures.is_failure(texts[at]))
        ]
        self._titles = sorted({*self._titles, *turn_names(draft.lines)})
        self._filled = len(draft.shown) - draft.shown.count(None)
        # Lines that were picked or sorted are the answer, so more of them stay.
        is_answer = job.reading.picks_lines or job.reading.asks_for_order
        self._rank = Rank.FILLER if is_answer else Rank.SPARE

    def table(self, table: Table, is_folded: bool) -> None:
        rows, draft = table.rows, self._draft
        if table.header is not None:
            draft.ranking.promote(table.header, Rank.HEADING)
            draft.ranking.attach_all(rows, table.header)
        if len(rows) < MIN_BULK:
            return
        top = table.top
        fields = list(zip(table.names, table.columns, strict=True))
        if is_folded:
            fields = [(name, one) for at, (name, one) in enumerate(fields) if not at or varies(one)]

        def describe(name: str, own: list[int]) -> str:
            cells = ((title, [one[at - rows.start] for at in own]) for title, one in fields)
            return f"{name} {summary.by_field(pair for pair in cells if pair[1][0] != name)}"

        if self._say_by_name(top, rows, table.columns, describe):
            return
        if self._say(top, f"[{len(rows)} rows, shown or not. {summary.by_field(fields)}]"):
            self._name_all(top, fields, len(rows))
            self._spare(rows, self._rank, sampling.ROWS)
            self._keep(rows, table.columns, sampling.TABLE_ENDS)

    def template(self, lines: list[int]) -> None:
        strides = list(map(sub, lines[1:], lines))
        adjacent = strides.count(1)
        markers = MARKER_CHARS * (len(strides) - adjacent)
        is_bulk = adjacent * 2 > len(lines) or self._stands_apart(lines)
        if self._left + markers <= self._enough or not is_bulk:
            return
        # A summary under one title would be taken for that part's alone, so each part has its own.
        titles = self._titles
        is_one_part = bisect(titles, lines[0]) == bisect(titles, lines[-1])
        has_runs = 1 < len(lines) - adjacent <= len(lines) // _MIN_RUN_LINES
        if is_one_part and has_runs and (names := _run_names(self._texts, lines)):
            titles = names
            for index in lines:
                self._draft.ranking.attach(index, names[bisect(names, index) - 1], replace=False)
        parts = [list(part) for _, part in groupby(lines, partial(bisect, titles))]
        if len(parts) <= _MAX_PARTS:
            for part in parts:
                if len(part) >= MIN_BULK:
                    self._thin_lines(part, "", part[0])
        else:
            first = bisect(titles, lines[0])
            top = titles[first - 1] if first else lines[0]
            self._thin_lines(lines, f" in the {len(parts)} parts from here on", top)

    def _thin_lines(self, lines: list[int], where: str, start: int) -> None:
        template = Template(self._texts, lines)
        # The summaries of interleaved templates stand together, so that none splits a gap.
        top = next((one.start for one in self._stretches if start in one), start)
        if self._say_by_name(top, lines, template.columns, self._summary):
            return
        if self._say(
            top, f"[{len(lines)} lines{where}, shown or not: {template.with_summaries()}]"
        ):
            if template.columns and columns.are_subjects(template.columns[0]):
                self._name_all(top, [("name", template.columns[0])], len(lines))
            is_named = any(map(columns.are_names, template.columns))
            self._spare(lines, Rank.FILLER if is_named else self._rank, _SIMILAR)
            self._keep(lines, template.columns, (top == start, 1))
            self._stretches.append(range(top, lines[-1]))
            self._tie_to_turns(lines)

    def _summary(self, _: str, lines: list[int]) -> str:
        return Template(self._texts, lines).with_summaries()

    def _say_by_name(
        self,
        top: int,
        lines: Sequence[int],
        fields: list[Column],
        describe: Callable[[str, list[int]], str],
    ) -> bool:
        """Where each name has several lines, as each benchmark does, one summary would mix them."""
        names = next(filter(columns.are_subjects, fields[:_NAMING_FIELDS]), None)
        if names is None:
            return False
        by_name: dict[str, list[int]] = {}
        for index, name in zip(lines, names, strict=True):
            by_name.setdefault(name, []).append(index)
        if len(by_name) > min(len(lines) // 2, self._room // MARKER_CHARS):
            return False
        said = []
        for name, own in by_name.items():
            said.append(f"[{len(own)}× {describe(name, own)}]")
            # A field of many different values may have an outlier, which only a search would find.
            if " different value" in said[-1] or " other value" in said[-1]:
                return False
        if not self._say(top, "\n".join([f"[the {len(lines)} lines below, by name:]", *said])):
            return False
        ranks = self._draft.ranking.ranks
        self._draft.hide((index for index in lines if ranks[index] not in FAILURES), _BY_NAME)
        return True

    def _tie_to_turns(self, lines: list[int]) -> None:
        """Where templates strictly take turns, a result is not shown without the line before it."""
        strides = set(map(sub, lines[1:], lines))
        follows_a_record = (
            lines[0] and self._texts[lines[0] - 1] and not self._is_near_text[lines[0]]
        )
        if len(strides) == 1 and 1 < min(strides) <= _MAX_TURN_LINES and follows_a_record:
            for index in lines:
                if self._texts[index - 1]:
                    self._draft.ranking.attach(index, index - 1, replace=False)

    def blocks(self, blocks: Blocks) -> None:
        draft, spans = self._draft, blocks.spans
        fields = [
            pair for pair in zip(blocks.names, blocks.columns, strict=True) if varies(pair[1])
        ]
        said = f"[{len(spans)} blocks like the next one, shown or not"
        said += f", differ only in {summary.by_field(fields)}]" if fields else ", are the same]"
        if not self._say(spans[0].start, said):
            return
        self._name_all(spans[0].start, fields, len(spans) * len(spans[0]))
        for span in spans:
            blanks = [at for at in (span.stop,) if draft.shown[at : at + 1] == [""]]
            self._spare([*span, *blanks], self._rank, draft.ranking.default_label)
            self._attach_by_indent(span)
        # Without a parent, stat's indented first line would pull in the previous block's last line.
        draft.ranking.attach_all([span.start for span in spans[1:]], spans[0].start)
        for index in (*spans[0], *spans[-1][: len(spans[-1]) if fields else 0]):
            draft.ranking.promote(index, Rank.HEADING if index in spans[0] else Rank.CONTEXT)
        telling = sampling.telling_rows(blocks.columns, len(spans), (0, 0))
        for row, place in sampling.odd_fields(blocks.columns, telling):
            draft.ranking.promote(spans[row][blocks.offsets[place]], *telling[row])

    def _attach_by_indent(self, span: range) -> None:
        """Each line's parent is the nearest that is less indented, or else the block's first."""
        trail = [(-1, span.start)]
        for index in span[1:]:
            depth = len(self._texts[index]) - len(self._texts[index].lstrip())
            while trail[-1][0] >= depth:
                trail.pop()
            self._draft.ranking.attach(index, trail[-1][1])
            trail.append((depth, index))

    def _stands_apart(self, lines: list[int]) -> bool:
        """Whether scattered lines are records, and no part of other text as `Author:` is."""
        first = self._texts[lines[0]]
        is_sentence = not first[0].isspace() and any(map(str.isalpha, first.split()))
        return is_sentence and sum(map(self._is_near_text.__getitem__, lines)) * 2 < len(lines)

    def _say(self, index: int, text: str) -> bool:
        if len(text) > self._room:
            return False
        self._room -= len(text)
        self._draft.preface(index, text)
        return True

    def _name_all(self, top: int, fields: list[tuple[str, Column]], size: int) -> None:
        """List the rows' names, if they have any and there is room."""
        named = next((pair for pair in fields if columns.are_names(pair[1])), None)
        named = named or next((pair for pair in fields[:1] if columns.are_subjects(pair[1])), None)
        if named and (names := summary.every_name(*named, self._job, size / self._filled)):
            self._draft.preface(top, names)

    def _spare(self, lines: Sequence[int], rank: Rank, label: Label) -> None:
        ranking = self._draft.ranking
        ranking.mark_summarised(lines)
        self._left -= self._size(lines)
        ranking.label_all(lines, label, replace=False)
        ranks = ranking.ranks
        chatter = [
            at
            for at in (ranking.with_rank(Rank.EXPLANATION, lines) if len(lines) >= _CHATTER else ())
            if Rank.FAILURE not in ranks[max(at - 1, 0) : at + 2]
            and not failures.is_failure(self._texts[at])
        ]
        ranking.reset_all([*ranking.with_rank(Rank.ORDINARY, lines), *chatter], rank)

    def _size(self, lines: Sequence[int]) -> int:
        return sum(map(len, filter(None, map(self._draft.shown.__getitem__, lines)))) + len(lines)

    def _keep(self, lines: Sequence[int], fields: list[Column], ends: tuple[int, int]) -> None:
        for row, standing in sampling.telling_rows(fields, len(lines), ends).items():
            self._draft.ranking.promote(lines[row], *standing)
        if self._draft.suspects:
            # The run failed with no failure that we recognise, so a less common state may be it.
            for row in sampling.minority_rows(fields):
                self._draft.ranking.promote(lines[row], Rank.EXPLANATION)


def _run_names(texts: list[str], lines: list[int]) -> list[int]:
    """The lines that title a template's runs, such as `Checking host a`. Empty if none do."""
    breaks = [(-1, lines[0]), *(pair for pair in pairwise(lines) if pair[1] - pair[0] > 1)]
    by_words: dict[int, list[int]] = {}
    for end, start in breaks:
        for index in range(max(end + 1, start - _LINES_BEFORE_A_RUN), start):
            by_words.setdefault(len(texts[index].split()), []).append(index)
    for names in by_words.values():
        are_distinct = len({texts[index] for index in names}) == len(names)
        # An outlier also breaks a run, so only most of the runs need a title.
        if are_distinct and names[0] < lines[0] and len(names) > len(breaks) * 2 / 3:
            return names
    return []
