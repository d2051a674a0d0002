"""Source code as an outline: imports, declarations and signatures, with the bodies folded."""

import re

from tinyjuice.base import limits
from tinyjuice.base.types import ContentKind
from tinyjuice.compressors.code import braces, languages
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import REPORT_BUDGET_FACTOR, Job
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

ORDER = 50
KINDS = (ContentKind.CODE,)
SWITCH = "code_enabled"

_MARKER = re.compile(r"\b(?:TODO|FIXME|XXX|HACK|panic|unsafe|[Ee]rror)\b|[a-z]Error\b")
_BODY = Label("lines", HideReason.PROSE)


def compress(job: Job) -> Draft | None:
    language = languages.identify(job.hint, job.text)
    folded = None
    if language and languages.can_be_parsed(job.lines):
        from tinyjuice.compressors.code import syntax

        folded = syntax.folded_lines(job.lines, language)
    if not folded and language not in ("python", "ruby"):
        folded = braces.folded_lines(job.lines)
    if not folded:
        return None
    draft = Draft("code", job.lines)
    draft.ranking.budget = job.budget * REPORT_BUDGET_FACTOR
    draft.ranking.default_label = _BODY
    draft.hide(folded, _BODY)
    for index, line in enumerate(job.lines):
        start = line[: limits.MAX_LINE_CHARS]
        if index in folded:
            if _MARKER.search(start):
                draft.unhide([index])
        elif not start.strip():
            draft.drop(index)
        elif start.lstrip().startswith(("//", "/*", "*", "# ", '"""')):
            draft.ranking.set(index, Rank.ORDINARY)
        else:
            draft.ranking.set(index, Rank.CONTEXT if start[0].isspace() else Rank.NOTABLE)
    return draft
