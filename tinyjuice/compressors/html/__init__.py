"""A web page as readable text: title, headings, prose, lists, tables and code blocks."""

from tinyjuice import limits
from tinyjuice.compressors.html import source
from tinyjuice.compressors.html.reader import Line, read
from tinyjuice.view import failures, labels
from tinyjuice.view.draft import Draft, Rank
from tinyjuice.view.job import VERY_PATIENT, Job

# With less text than this, what matters in a page is its markup or its scripts.
_MIN_TEXT_CHARS = 40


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
    page = read(source.numbered(text[start:], len(before)))
    if sum(len(line.text) for line in page[1:] or page) < _MIN_TEXT_CHARS:
        return None
    return _draft(lines + page, job)


def _draft(lines: list[Line], job: Job) -> Draft:
    # A line reaches to where the next one begins.
    ends = [line.number - 1 for line in lines[1:]] + [len(job.lines)]
    origins: list[tuple[int, int] | None] = [
        (line.number, max(line.number, end)) for line, end in zip(lines, ends, strict=True)
    ]
    draft = Draft("html", [line.text for line in lines], origins)
    draft.ranks = [line.rank for line in lines]
    heading = None
    for index, line in enumerate(lines):
        if line.rank is not Rank.ORDINARY:
            heading = index
        elif heading is not None:
            # A page that must be cut keeps its outline, and then the opening of each section.
            draft.parents[index], draft.distances[index] = heading, index - heading
    # An error page reports its cause among a great deal else.
    for index, line in enumerate(lines):
        if failures.strength(line.text) is failures.Strength.REPORT:
            draft.keep(index, Rank.NOTABLE)
    draft.leave_out("markup, scripts, styles and navigation")
    draft.budget, draft.cut_label = job.budget * VERY_PATIENT, labels.CUT_TEXT
    return draft
