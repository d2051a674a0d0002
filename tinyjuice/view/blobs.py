"""Cuts what no reader can use out of long lines: base64, data: URIs and the paths of drawings."""

import re

from tinyjuice.view.draft import Draft, Windows
from tinyjuice.view.job import Job

_MIN_CHARS = 200
# Shorter base64 with nothing to say what it is may be a key, a cursor or a token to pass on.
_MIN_BARE_CHARS = 1_200
# The start tells a PNG from a certificate, and one drawing from another.
_SHOWN_CHARS = 16
_MIN_DIFFERENT_CHARS = 40
# Each pattern's first group is the blob. It is tried only on a line that has its mark.
_MARKED = (
    ("base64,", r";base64,([A-Za-z0-9+/%]{200,}+=*)"),
    ("data:image/", r"""data:image/[\w.+-]+(?:;(?!base64)[\w=-]+)*,([^\s"'()<>\\]{200,})"""),
    (" d=", r""" d=\\?["']([Mm][-\d\s.,eMmLlHhVvCcSsQqTtAaZz]{200,}+)\\?["']"""),
    (" points=", r""" points=\\?["']([-\d\s.,]{200,}+)\\?["']"""),
)
# Base64 beside a full stop is left alone: it may be a part of a signed token such as a JWT.
_BARE = rf"(?<![\w+/.%-])([A-Za-z0-9+/]{{{_MIN_BARE_CHARS},}}+=*+)(?![\w-]|\.\w)"
_ENCODERS = ("base64", "base32", "basenc", "uuencode", "openssl", "ssh-keygen", "gpg")


def clip(job: Job, given: Draft | None) -> Draft | None:
    """`given` with its blobs cut. Without a draft, a new one if there are any."""
    texts = job.lines if given is None else given.shown
    if max(map(len, filter(None, texts)), default=0) <= _MIN_CHARS:
        return given
    long = {at: text for at, text in enumerate(texts) if text and len(text) > _MIN_CHARS}
    found = {at: blobs for at, text in long.items() if (blobs := _blobs(text))}
    if not found or _is_asked_for(job, [long[at][a:b] for at in found for a, b in found[at]]):
        return given
    draft = given or Draft("generic", job.lines)
    spared = _compared(draft, job, found)
    for index, blobs in found.items():
        is_taken = index in draft.clips or index in draft.embedded or index in draft.hidden
        if not (is_taken or index in spared):
            draft.clip(index, _around(blobs, len(long[index])))
    return draft if given or draft.clips else None


def _blobs(text: str) -> list[tuple[int, int]]:
    found = [
        match.span(1)
        for mark, pattern in _MARKED
        if mark in text
        for match in re.finditer(pattern, text)
    ]
    if len(text) >= _MIN_BARE_CHARS and max(map(len, text.split()), default=0) >= _MIN_BARE_CHARS:
        found += [match.span(1) for match in re.finditer(_BARE, text) if _is_opaque(match)]
    return sorted(set(found))


def _is_opaque(run: re.Match[str]) -> bool:
    """Not hexadecimal, a long number or a gene, nor the signature of an address to be opened."""
    before = run.string[max(run.start() - _MIN_CHARS, 0) : run.start()]
    is_in_address = re.search(r"[?&][\w-]+=$", before)
    return not is_in_address and len(set(run[1][:_MIN_BARE_CHARS])) >= _MIN_DIFFERENT_CHARS


def _is_asked_for(job: Job, blobs: list[str]) -> bool:
    if job.command is not None and (job.reading.runs(*_ENCODERS) or blobs == [job.text.strip()]):
        return True
    sought = [job.hint.query] if job.hint.query else job.reading.patterns
    return any(text in blob[_SHOWN_CHARS:] for text in sought for blob in blobs)


def _compared(draft: Draft, job: Job, found: dict[int, list[tuple[int, int]]]) -> set[int]:
    """The lines whose blobs may be set against each other: in a diff, or in a failure."""
    if draft.origins is not None:
        return set(found) if job.literal else set()
    signed = {at for at in found.keys() & job.literal if not _is_context(job.lines[at])}
    signs = {job.lines[at][0] for at in signed}
    spared = set() if signs in ({"+"}, {"-"}) else signed
    is_failed = job.may_have_failed or draft.ranking.has_failures()
    if is_failed and sum(map(len, found.values())) > 1:
        spared |= found.keys() - job.literal
    return spared


def _is_context(line: str) -> bool:
    """Whether it is an unchanged line of a diff, and no indented side of an assertion."""
    has_word_marks = "[-" in line or "{+" in line
    return line[0] == " " and line.lstrip()[0] not in "+-?" and not has_word_marks


def _around(blobs: list[tuple[int, int]], length: int) -> Windows:
    windows, at = [], 0
    for start, stop in blobs:
        if start >= at:
            windows.append((at, start + _SHOWN_CHARS))
            at = stop
    return (*windows, (at, length))
