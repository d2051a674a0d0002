"""File listings. All plain text is offered here first, so the test for one is only string calls."""

from tinyjuice.base.types import ContentKind
from tinyjuice.shell.stage import Stage
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job

ORDER = 90
KINDS = (ContentKind.SEARCH, ContentKind.PLAIN_TEXT)

_MIN_LINES = 8
_SAMPLE_LINES = 64
_NAMES_ONLY = ("-l", "-L", "--files-with-matches", "--files-without-match", "--name-only")


def compress(job: Job) -> Draft | None:
    if len(job.lines) < _MIN_LINES or job.literal:
        return None
    sample = [line[:300] for line in job.lines[:: len(job.lines) // _SAMPLE_LINES + 1] if line]
    # Nothing but a lister prints rows of this shape, whoever ran it.
    if sum(map(_starts_with_mode, sample)) * 3 > len(sample):
        from tinyjuice.compressors.listing import long_form

        return long_form.compress(job)
    if sum(map(_may_be_entry, sample)) * 2 > len(sample) and _may_be_listed(job):
        from tinyjuice.compressors.listing import folders

        return folders.compress(job)
    return None


def _may_be_listed(job: Job) -> bool:
    """A build or a script may print one path a line too, but its words are no list of files."""
    return job.command is None or job.reading.lists or any(map(_names_files, job.reading.commands))


def _names_files(stage: Stage) -> bool:
    return (stage.is_search or stage.runs("git ls-tree")) and stage.options.has(*_NAMES_ONLY)


def _starts_with_mode(line: str) -> bool:
    return line[0] in "-dl" and line[1:2] in "r-" and line[2:3] in "w-" and line[10:11] in " @+."


def _may_be_entry(line: str) -> bool:
    first, space, _ = line.partition(" ")
    if not space:
        return ":" not in line[:-1]
    is_path = "/" in first and ":" not in line and "." in line[-6:] and line[-1].isalnum()
    return is_path or "── " in line or "|-- " in line or "`-- " in line
