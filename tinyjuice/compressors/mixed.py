"""Output that holds several kinds: each stretch goes to its own compressor, the rest stays."""

from collections.abc import Iterable, Iterator

from tinyjuice.base.types import ContentKind
from tinyjuice.compressors import table
from tinyjuice.view import clues, finish, tokens
from tinyjuice.view.clipping import MINIFIED_LINE_CHARS
from tinyjuice.view.draft import Draft, Span
from tinyjuice.view.job import REPORT_BUDGET_FACTOR, Job
from tinyjuice.view.ranking import Rank

# A shorter stretch cannot save what its markers cost.
_MIN_STRETCH_CHARS = 200
_MIN_SEARCH_LINES = 3
_OTHER = ("log", "git", "records")

Stretch = tuple[range, tuple[str, ...]]


def compress(job: Job) -> Draft | None:
    stretches = _stretches(job)
    if not stretches:
        return None
    if len(stretches) == 1 and len(stretches[0][0]) == len(job.lines):
        return table.first_draft(stretches[0][1], job)
    whole, used = Draft("mixed", job.lines), set()
    for span, names in _with_the_rest(stretches, len(job.lines)):
        piece = job.part(span)
        is_worth_it = len(piece.text) >= _MIN_STRETCH_CHARS
        if names is _OTHER:
            names = (*table.marked(piece, ContentKind.PLAIN_TEXT), *names)
        part = table.first_draft(names, piece) if is_worth_it else None
        if part is not None and _put(whole, part, piece, span):
            used.add(part.compressor)
        else:
            _put(whole, _as_it_is(piece), piece, span)
    if len(used) == 1:
        (whole.compressor,) = used
    return whole if used else None


def _as_it_is(piece: Job) -> Draft:
    """A short stretch is likely an answer that the agent asked for, and outlasts the others."""
    draft = Draft("generic", piece.lines)
    draft.ranking.budget = piece.budget * REPORT_BUDGET_FACTOR
    if tokens.up_to(piece.text, piece.budget) <= piece.budget:
        draft.ranking.set_all(range(len(piece.lines)), Rank.ANSWER)
    clues.rank(draft)
    return draft


def _stretches(job: Job) -> list[Stretch]:
    """Diffs are found first, as their lines may look like anything."""
    found: list[Stretch] = [(span, ("diff",)) for span in _diff_spans(job)]
    for span, names in _with_the_rest(found.copy(), len(job.lines)):
        if names is _OTHER:
            found += [(json, ("json",)) for json in _json_spans(job.lines, span)]
    for span, names in _with_the_rest(sorted(found, key=_start), len(job.lines)):
        if names is _OTHER and job.reading.searches:
            found += [(hits, ("search",)) for hits in _search_spans(job.lines, span)]
    return sorted(found, key=_start)


def _start(stretch: Stretch) -> int:
    return stretch[0].start


def _with_the_rest(stretches: list[Stretch], count: int) -> Iterator[Stretch]:
    at = 0
    for span, names in stretches:
        if span.start > at:
            yield range(at, span.start), _OTHER
        yield span, names
        at = span.stop
    if at < count:
        yield range(at, count), _OTHER


def _joined(spans: Iterable[range], slack: int = 0) -> list[range]:
    joined: list[range] = []
    for span in spans:
        if joined and span.start - joined[-1].stop <= slack:
            joined[-1] = range(joined[-1].start, span.stop)
        else:
            joined.append(span)
    return joined


def _diff_spans(job: Job) -> list[range]:
    if not job.literal and "diff --" not in job.text:
        return []
    from tinyjuice.compressors.diff import patch

    spans = _joined(file.span for file in patch.read(job))
    # One command's diff is one stretch, commit messages and all, so that it is fitted as a whole.
    is_one_diff = spans and sum(map(len, spans)) * 2 > len(job.lines)
    if is_one_diff and not job.reading.is_sequence:
        return [range(len(job.lines))]
    return spans


def _json_spans(lines: list[str], within: range) -> list[range]:
    """Documents that open and close at the left margin, and runs of one-line documents."""
    spans, opened = [], None
    for index in within:
        line = lines[index]
        if line in ("{", "["):
            opened = index
        elif line in ("}", "]") and opened is not None:
            spans.append(range(opened, index + 1))
        elif line.startswith(('{"', '[{"')) and line.endswith(("}", "]")):
            spans.append(range(index, index + 1))
        if line[:1] not in (" ", "\t") and opened != index:
            opened = None
    return _joined(spans)


def _search_spans(lines: list[str], within: range) -> list[range]:
    from tinyjuice.compressors.search import hits

    found = hits.read(lines[within.start : within.stop], sparse=True)
    spans = _joined((range(within[i], within[i] + 1) for i in found), slack=1)
    long = {span[0] for span in spans if any(len(lines[at]) > MINIFIED_LINE_CHARS for at in span)}
    return [span for span in spans if len(span) >= _MIN_SEARCH_LINES or span[0] in long]


def _put(whole: Draft, part: Draft, piece: Job, span: range) -> bool:
    """Put one stretch's draft, cut to its own budget, in its place. False if it cannot be."""
    if part.origins is None:
        finish.fit(part, piece.replace(max_chars=None))
        whole.splice(part, span.start)
        return True
    part.origins = [_moved(lines, span.start) for lines in part.origins]
    # A path is counted from the top of the whole output, where this document does not start.
    part.locate = None
    if view := finish.finish(part, piece):
        whole.embed(span, view)
    return view is not None


def _moved(lines: Span | None, start: int) -> Span | None:
    return lines and (lines[0] + start, lines[1] + start)
