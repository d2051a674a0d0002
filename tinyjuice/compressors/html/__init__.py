"""A web page as readable text: title, headings, prose, lists, tables and code blocks."""

from tinyjuice.base import limits
from tinyjuice.base.types import ContentKind
from tinyjuice.compressors.html import source
from tinyjuice.compressors.html.reader import Line, read
from tinyjuice.view import failures
from tinyjuice.view.draft import Draft, Span
from tinyjuice.view.job import PROSE_BUDGET_FACTOR, Job
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

ORDER = 70
KINDS = (ContentKind.HTML,)
SWITCH = "html_enabled"

# With less text than this, what matters in a page is its markup or its scripts.
_MIN_TEXT_CHARS = 40
# Later rows of a table are bulk, unless they are odd.
_FIRST_ROWS = 50
# Not prose: a page has tables and lists, whose odd rows must be looked for.
_CUT_TEXT = Label("lines of text", HideReason.CUT, "line of text", alone="more text")


def compress(job: Job) -> Draft | None:
    text = job.text.removeprefix("\ufeff")
    start = source.page_start(text, allow_fragment=job.command is None)
    if start is None:
        return None
    if max(map(len, job.lines)) > limits.MAX_DOCUMENT_LINE_CHARS:
        raise limits.LimitError(f"an HTML line of over {limits.MAX_DOCUMENT_LINE_CHARS} characters")
    # Whatever came first, such as a response's headers, is not part of the page.
    before = text[:start].split("\n")
    lines = [
        Line(line.rstrip(), number, Rank.NOTABLE)
        for number, line in enumerate(before, 1)
        if line.strip()
    ]
    title, page = read(text, start, len(before))
    if sum(len(line.text) for line in page) < _MIN_TEXT_CHARS:
        return None
    if title:
        lines.append(Line(title, page[0].number, Rank.TOTALS))
    return _draft(lines, page, job)


def _draft(front: list[Line], page: list[Line], job: Job) -> Draft:
    lines = front + page
    draft = Draft("html", [line.text for line in lines], _origins(lines, job.lines))
    for index, line in enumerate(front):
        draft.ranking.set(index, line.rank)
    heading = 0
    for index, line in enumerate(page, len(front)):
        if line.parent is not None:
            draft.ranking.attach(index, line.parent + len(front))
        # A page that must be cut keeps its outline, and then the opening of each section.
        if line.rank is Rank.ORDINARY:
            draft.ranking.set(index, line.rank, distance=index - heading)
            if " | " in line.text and index - draft.ranking.parents.get(index, index) > _FIRST_ROWS:
                draft.ranking.set(index, Rank.FILLER)
        else:
            heading = index
            draft.ranking.set(index, line.rank, distance=line.text.find(" "))
    # An error page reports its cause among a great deal else.
    for index, strength in failures.scan(draft.lines).items():
        if strength is failures.Strength.REPORT:
            draft.keep(index, Rank.NOTABLE)
    draft.leave_out("markup, scripts, styles and navigation")
    draft.ranking.budget, draft.ranking.default_label = job.budget * PROSE_BUDGET_FACTOR, _CUT_TEXT
    return draft


def _origins(lines: list[Line], markup: list[str]) -> list[Span | None]:
    """Only the start of a block is known, so each of its lines reaches to the next block."""
    origins: list[Span | None] = []
    start, end = len(markup) + 1, len(markup)
    for line in reversed(lines):
        if line.number < start <= len(markup):
            # The block may end on the line where the next one starts.
            end = start - source.opens_with_block(markup[start - 1])
        start = line.number
        origins.append((start, max(start, end)))
    return origins[::-1]
