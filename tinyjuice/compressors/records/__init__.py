"""Records: the rows of a table, the lines of one template, and blocks of `key: value` lines.

Each kind is read into columns. Under the budget they are folded without loss. Past it a summary
says what each field held, and the ends and the odd rows stay. JSON's tables use the same
`summary` and `sampling`.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import chain, groupby, islice

from tinyjuice.base.types import ContentKind
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import REPORT_BUDGET_FACTOR, Job

ORDER = 120
KINDS = (ContentKind.JSON, ContentKind.LOG, ContentKind.SEARCH, ContentKind.PLAIN_TEXT)

# Folding a smaller output saves less than its legend and the footer cost.
_MIN_LINES, _MIN_CHARS = 10, 1_000
_MIN_ALIKE = 8
# Past this many lines, a sample says whether records are worth looking for.
_HUGE_LINES, _SAMPLE_LINES, _SAMPLE_CHARS, _LOOK_ALIKE_SHARE = 10_000, 1_000, 200, 0.2
_DIGITS_TO_ZERO = bytes.maketrans(b"123456789", b"000000000")
_PLAIN = bytes(byte for byte in range(256) if byte >= 0x80 or chr(byte).isalnum()) + b" "
# Where no command says what the text is, it may be a document that only quotes some records.
_MIN_SHARE_WITHOUT_COMMAND = 0.7


def compress(job: Job) -> Draft | None:
    if not _may_have_records(job) or ("\x1b[" in job.text and job.reading.asks_for_colour):
        return None
    from tinyjuice.compressors import redrawing
    from tinyjuice.compressors.records import engine
    from tinyjuice.view import clues

    draft = Draft("records", job.lines)
    draft.ranking.budget = job.budget * REPORT_BUDGET_FACTOR
    redrawing.keep_last_frames(draft, job)
    clues.rank(draft)
    shown = list(draft.shown)
    count = engine.run(draft, job, range(len(job.lines)))
    least = _MIN_SHARE_WITHOUT_COMMAND * sum(map(bool, job.lines)) if job.command is None else 0
    return (
        draft
        if count >= least and (draft.prefaces or draft.hidden or draft.shown != shown)
        else None
    )


def fold(draft: Draft, job: Job, indexes: Iterable[int]) -> None:
    """Deal with the records among these lines of another compressor's draft.

    Its budget must be set, and its failures ranked. They keep their rank, and their whole text.
    """
    rest = iter(indexes)
    first = list(islice(rest, _MIN_ALIKE))
    if len(first) == _MIN_ALIKE and _may_have_records(job):
        from tinyjuice.compressors.records import engine

        engine.run(draft, job, chain(first, rest))


def _may_have_records(job: Job) -> bool:
    """A cheap test, which spares most output the cost of importing the engine."""
    if len(job.lines) < _MIN_LINES or len(job.text) < _MIN_CHARS:
        return False
    if len(job.lines) > _HUGE_LINES:
        lines = list(filter(None, job.lines))
        return _has_look_alikes(lines[:: len(lines) // _SAMPLE_LINES + 1])
    # A long output may be cut, and then even records that are not adjacent get a summary.
    if len(job.text) > min(job.budget * REPORT_BUDGET_FACTOR, job.max_chars or len(job.text)):
        return True
    runs = groupby(map(_layout, filter(None, job.lines)))
    return any(len(list(run)) >= _MIN_ALIKE for _, run in runs)


def _has_look_alikes(lines: list[str]) -> bool:
    """Whether many lines share their signs, or a word in one place. Prose does neither."""
    texts = [line[:_SAMPLE_CHARS].encode("utf-8", "replace") for line in lines]
    signs = (text.translate(None, _PLAIN) for text in texts)
    shared: Counter[object] = Counter(shape for shape in signs if len(shape) > 2)
    for text in texts:
        shared.update(enumerate(text.translate(_DIGITS_TO_ZERO).split()))
    return max(shared.values(), default=0) >= len(lines) * _LOOK_ALIKE_SHARE


def _layout(line: str) -> int:
    """A rough signature that adjacent records share: 0 for cells, else the number of words."""
    inner = line.strip()
    has_cells = any(sign in inner for sign in ("  ", "\t", "|", "│", "-[ "))
    has_commas = inner.count(",") > inner.count(", ") + 1
    has_key = ": " in inner and inner[0].isalpha()
    return 0 if has_cells or has_commas or has_key else len(inner.split())
