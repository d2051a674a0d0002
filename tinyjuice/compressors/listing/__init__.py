"""File listings. All plain text is offered here first, so the test for one is only string calls."""

from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job

_MIN_LINES = 8
_SAMPLE_LINES = 64


def compress(job: Job) -> Draft | None:
    if len(job.lines) < _MIN_LINES:
        return None
    sample = [line[:300] for line in job.lines[:: len(job.lines) // _SAMPLE_LINES + 1] if line]
    if sum(map(_starts_with_mode, sample)) * 3 > len(sample):
        from tinyjuice.compressors.listing import long_form

        return long_form.compress(job)
    if sum(map(_may_be_entry, sample)) * 2 > len(sample):
        from tinyjuice.compressors.listing import folders

        return folders.compress(job)
    return None


def _starts_with_mode(line: str) -> bool:
    return line[0] in "-dl" and line[1:2] in "r-" and line[2:3] in "w-" and line[10:11] in " @+."


def _may_be_entry(line: str) -> bool:
    first, space, _ = line.partition(" ")
    if not space:
        return ":" not in line[:-1]
    is_path = "/" in first and ":" not in line and "." in line[-6:] and line[-1].isalnum()
    return is_path or "── " in line or "|-- " in line or "`-- " in line
