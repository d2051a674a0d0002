"""Checks each claim of a draft from the original alone, and withdraws those that do not hold.

Nothing here is shared with a compressor, so one mistake cannot both make a claim and pass it.
"""

import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import filterfalse
from typing import Literal

from tinyjuice.view.draft import Draft, View
from tinyjuice.view.job import Job
from tinyjuice.view.labels import HideReason, Reference

# Tests set this, so that a wrong claim cannot pass unseen.
RAISES = False

_RULE_CHARS = "=-_*#~^+|:!/\\ \t─━═⎯┈│┌┬┐├┼┤└┴┘╭╮╰╯"
_TO_SPACES = bytes(byte if byte >= 0x80 or chr(byte).isalnum() else 32 for byte in range(256))
_QUOTED_SPACING = r"""(?<![\w'"])(?:"[^"\n]*"|'[^'\n]*')(?![\w'"])"""
_CHUNK_CHARS = 100_000


Claim = Literal["shown", "restated", "dropped", "hidden", "same as"]


class FalseClaimError(Exception):
    pass


def check(draft: Draft, job: Job) -> dict[int, Claim]:
    """The lines whose claims fail. Lines in a gap are judged only on why they are there."""
    failed = dict(_hidden(draft)) | dict(_references(draft))
    if draft.origins is None:
        failed |= dict(_Lines(draft, job).failures())
    return failed


def withdraw(draft: Draft, failed: Iterable[int]) -> None:
    spoken_for = draft.folds()
    for index in failed:
        for at in (index, *spoken_for.get(index, ())):
            draft.restore(at)


def settle(draft: Draft, job: Job) -> None:
    """Withdraw the claims that were true until lines were put back. They count as no fault."""
    while claims := check(draft, job):
        withdraw(draft, claims)


def is_rewrite_whole(draft: Draft, job: Job) -> bool:
    """Whether a rewrite has every word of the original, but for what it says that it left out."""
    if draft.origins is None or None in draft.omissions.values():
        return True
    written = [*draft.lines, *draft.prefaces.values(), *draft.headings.values()]
    # A large dict takes half the memory of a set.
    have: dict[str, None] = {}
    for chunk in _chunks(written):
        have |= dict.fromkeys(_words(chunk))
    for chunk in _chunks(job.lines):
        for pattern in filter(None, draft.omissions.values()):
            chunk = re.sub(pattern, " ", chunk)
        # A byte that is not UTF-8 is written as an escape.
        chunk = chunk.encode("utf-8", "backslashreplace").decode()
        if "\\" in chunk:
            # An escape such as `\n` is rightly written as what it stands for.
            chunk = re.sub(r"(?<!\w)\w*+(?:\\.\w*+)+", " ", chunk)
        if not _words(chunk) <= have.keys():
            return False
    return True


def are_gaps_true(draft: Draft, view: View) -> bool:
    """Whether the markers' ranges hold all that is hidden, and their counts fill those ranges."""
    is_marked = bytearray(len(draft.lines))
    for _, run in view.markers:
        for index in run:
            is_marked[index] = True
    if not all(map(is_marked.__getitem__, draft.hidden)):
        return False
    for marker, run in view.markers if draft.origins is None else ():
        said, _, span = marker[2:-1].rpartition(" --lines ")
        first, last = map(int, span.split(":"))
        # Quotations in a reference may have commas and numbers of their own.
        unquoted = " ".join(said.split("`")[::2])
        counts = [part.split()[0] for part in unquoted.split(", ") if part.strip()]
        total = sum(int(count) for count in counts if count.isdigit())
        if not (first - 1 <= run[0] and run[-1] < last and total in (0, last - first + 1)):
            return False
    return True


def _chunks(lines: list[str]) -> Iterator[str]:
    step = max(len(lines) * _CHUNK_CHARS // (sum(map(len, lines)) + 1), 1)
    return ("\n".join(lines[at : at + step]) for at in range(0, len(lines), step))


def _words(text: str) -> set[str]:
    if text.isascii():
        return set(text.encode().translate(_TO_SPACES).decode().split())
    return set(re.findall(r"[^\W_]+", text))


def _hidden(draft: Draft) -> Iterator[tuple[int, Claim]]:
    """A label that says all is well does not fit a line that reports a failure."""
    routine = draft.hidden_as(HideReason.ROUTINE)
    if routine:
        from tinyjuice.view import failures

        texts = [draft.shown[at] or "" for at in routine]
        for position, strength in failures.scan(texts).items():
            if strength is failures.Strength.REPORT:
                yield routine[position], "hidden"


def _references(draft: Draft) -> Iterator[tuple[int, Claim]]:
    for index in draft.hidden_as(HideReason.SEEN):
        if isinstance(label := draft.hidden[index], Reference):
            text, twin = draft.shown[index], label.above.get(index)
            if text is None:
                holds = False
            elif twin is None:
                holds = _ends_with(text, label.checksums.get(index))
            else:
                is_there = twin < index and draft.is_visible(twin) and twin not in draft.clips
                holds = is_there and draft.shown[twin] == text
            if not holds:
                yield index, "same as"


def _ends_with(text: str, checksum: int | None) -> bool:
    """Whether `text` has this checksum, whole or after a sign or a line number."""
    starts = [0, *(at + 1 for at, char in enumerate(text) if char in "+-:→\t" or not at)]
    return any(zlib.crc32(text[at:].encode("utf-8", "surrogatepass")) == checksum for at in starts)


class _Lines:
    """The claims about lines that are shown, restated, folded or dropped."""

    def __init__(self, draft: Draft, job: Job) -> None:
        self._draft = draft
        self._job = job
        self._omissions = [pattern for pattern in draft.omissions.values() if pattern]
        # A byte for each line, which is 1 if its place counts.
        self._ordered = bytearray(b"\1") * len(job.lines)
        for index in draft.unordered:
            self._ordered[index] = False
        self._legend = _words("\n".join(draft.prefaces.values()))

    def failures(self) -> Iterator[tuple[int, Claim]]:
        draft, lines = self._draft, self._job.lines
        spoken_for = draft.folds()
        for index in filterfalse(draft.hidden.__contains__, range(len(draft.shown))):
            if index in draft.embedded:
                continue
            if (text := draft.shown[index]) is None:
                if index in draft.folded_into:
                    if draft.shown[draft.folded_into[index]] is None:
                        yield index, "restated"
                elif lines[index] and not self._may_be_dropped(index):
                    yield index, "dropped"
            elif text != lines[index] or index in spoken_for:
                yield from self._restated(index, text, spoken_for.get(index, []))

    def _original(self, index: int) -> str:
        line = self._job.lines[index]
        for pattern in self._omissions:
            line = re.sub(pattern, "", line)
        return line

    def _may_be_dropped(self, index: int) -> bool:
        literal, line = self._job.literal, self._original(index)
        if index in literal:
            return False
        is_in_diff = index - 1 in literal and index + 1 in literal
        if prefix := self._draft.headings.get(index):
            # The heading has the words of the line's prefix.
            end = max((line.rfind(word) + len(word) for word in _words(line)), default=0)
            if end and _words(line) <= _words(prefix):
                line = line[end:].lstrip("]): |")
        return not line.strip() or not (is_in_diff or line.strip(_RULE_CHARS))

    def _restated(self, index: int, text: str, others: list[int]) -> Iterator[tuple[int, Claim]]:
        heading = self._draft.headings.get(index, "")
        said = _words(f"{heading}\n{text}")
        originals = {at: self._original(at) for at in (index, *others)}
        # What an omission leaves of a word, such as the start of a hash, is the tool's word too.
        source = "\n".join([*(self._job.lines[at] for at in originals), *originals.values()])
        if not _words(_outside_brackets(text)) <= _words(source):
            yield index, "restated"
            return
        for at, line in originals.items():
            if not self._keeps_spacing(at, line, text, bool(heading)):
                yield at, "shown"
            elif not _words(line) - said <= self._legend:
                yield at, "restated"
        if others:
            yield from ((at, "restated") for at in self._out_of_order(index, others))

    def _keeps_spacing(self, index: int, line: str, text: str, has_heading: bool) -> bool:
        if index in self._job.literal:
            parts = text.split("\n")
            return (
                any(part.endswith((line, self._job.lines[index])) for part in parts)
                or (has_heading and line.endswith(parts[0]) and parts[0][:1] not in ("", " ", "\t"))
                or (has_heading and line.partition(":")[2] == parts[0])
            )
        inner = [line.partition(quote)[2].rpartition(quote)[0] for quote in "\"'"]
        if not any("  " in part or "\t" in part for part in inner):
            return True
        quotations = re.findall(_QUOTED_SPACING, line)
        return all(one in text for one in quotations if "  " in one or "\t" in one)

    def _out_of_order(self, into: int, others: list[int]) -> Iterator[int]:
        """The folded lines that moved past a line which the view shows elsewhere."""
        draft = self._draft
        unordered = frozenset[int]() if self._job.reading.asks_for_order else draft.unordered
        first, last = min(into, *others), max(into, *others)
        if unordered and self._ordered.find(1, first, last + 1) < 0:
            return
        for step, end in ((1, max(others)), (-1, min(others))):
            has_crossed = False
            for at in range(into + step, end + step, step):
                owner = draft.folded_into.get(at, at)
                if owner == into:
                    if has_crossed and at not in unordered:
                        yield at
                elif draft.shown[owner] and (at not in draft.hidden or owner != at):
                    has_crossed = True
                    if at not in unordered:
                        yield from (other for other in others if (other - at) * step > 0)
                        break


def _outside_brackets(text: str) -> str:
    """Our own words stand in square brackets. So do some of the tool's, which is harmless."""
    outside, depth = [], 0
    for piece in text.replace("[", "\0[").replace("]", "]\0").split("\0"):
        depth += piece.startswith("[")
        outside += [] if depth else [piece]
        depth = max(depth - piece.endswith("]"), 0)
    return " ".join(outside)
