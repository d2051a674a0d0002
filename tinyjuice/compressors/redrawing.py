"""Progress displays, which draw over a line after a carriage return, or over several lines."""

import re
from itertools import pairwise

from tinyjuice.base.text import split_lines
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job
from tinyjuice.view.labels import HideReason, Label

# Frames of one bar differ only in these: digits, units, and what bars and spinners are made of.
_MOVING = dict.fromkeys(
    [
        *map(ord, "0123456789 .,:%?#=>-*|/\\<kKMGiBsmh"),
        *range(0x2500, 0x2600),
        *range(0x2800, 0x2900),
    ]
)
_CURSOR_MOVE = r"\x1b(?:\[(\d{0,4})([ABEFHsu])|\[1;1(H)|([78M]))"
# A rate, a time left, a bar, a spinner, or the three clocks of curl's meter.
_METER = r"\w/s(?:ec)?\b|\b(?:ETA|eta)\b|[▀-▟━◐-◓⠀-⣿]|[#=]{3}|(?:[\d-]:[\d-]{2}:[\d-]{2} +-?){3}"
# How far a task has come: `40%`, `4/10` or `4 of 10`. A date has a second slash.
_SHARE = r"(?<![\d./])(\d{1,18}(?:\.\d+)?)(?: ?%|\w{0,3} ?(?:/|of) ?\d+(?![\d/]))"
# A bar may start again for each file, so a share may fall in one of this many frames.
_FRAMES_PER_FALL = 5
# A line that says something new always stays, so these need no search for outliers.
_EARLIER = Label("lines that were drawn over", HideReason.PROSE, "line that was drawn over")


def keep_last_frames(draft: Draft, job: Job) -> bool:
    """Keep the last frame of each kind, so that a message which was drawn over stays.

    Returns whether any frame went.
    """
    if "\r" not in job.text and "\x1b" not in job.text:
        return False
    erased = _erased_lines(job.text) - job.literal
    # The kinds of all the frames below this line.
    later: set[str] = set()
    has_changed = False
    for index in reversed(range(len(draft.lines))):
        text = draft.shown[index]
        if not text or index in job.literal or not (erased or "\r" in text):
            continue
        frames = [frame.rstrip() for frame in text.split("\r") if frame.strip()]
        if erased:
            last = {_kind(frame): frame for frame in frames}
            kept = [frame for kind, frame in last.items() if kind not in later]
            later.update(last)
        else:
            kept = _without_progress(frames)
        if (kept or index not in erased) and kept[-1:] != frames[-1:]:
            kept.append(frames[-1])  # of a line that stays, only earlier frames may go
        if not kept and index in erased:
            has_changed = True
            draft.hide([index], _EARLIER)
        elif len(kept) < len(frames):
            has_changed = True
            draft.leave_out("earlier frames of progress bars", r"(?s)^.*\r(?=.*\S)")
            draft.restate(index, "\n".join(kept))
    return has_changed


def _erased_lines(text: str) -> set[int]:
    """The lines that the cursor went back above."""
    if "\x1b" not in text or not (move := re.compile(_CURSOR_MOVE)).search(text):
        return set()
    erased: set[int] = set()
    screen: list[int] = []
    saved = 0
    for index, line in enumerate(split_lines(text)):
        row = len(screen)
        for count, *letters in move.findall(line):
            code, steps = "".join(letters), int(count or 1)
            if code in "s7":
                saved = row
            elif code in "u8H":
                row = 0 if code == "H" else saved
            else:
                row = max(row + (steps if code in "BE" else -steps), 0)
        erased.update(screen[row:])
        screen[row:] = [index]
    return erased


def _without_progress(frames: list[str]) -> list[str]:
    """Records may end in a carriage return too, so frames go only if they show progress."""
    by_kind: dict[str, list[str]] = {}
    for frame in frames:
        by_kind.setdefault(_kind(frame), []).append(frame)
    outdated = {kind for kind, alike in by_kind.items() if alike[1:] and _is_progress(alike)}
    last = {_kind(frame): place for place, frame in enumerate(frames)}
    return [
        frame
        for place, frame in enumerate(frames)
        if (kind := _kind(frame)) not in outdated or last[kind] == place
    ]


def _is_progress(frames: list[str]) -> bool:
    """They have a meter, a share that grows, or one counter and nothing else that changes."""
    if sum(bool(re.search(_METER, frame)) for frame in frames) * 2 > len(frames):
        return True
    shares = [float(found[1]) for frame in frames if (found := re.search(_SHARE, frame))]
    if len(shares) * 2 > len(frames):
        return _grows(shares)
    numbers = [re.findall(r"\d{1,18}", re.sub(r"(?<=\d),(?=\d{3}\b)", "", one)) for one in frames]
    varying = [column for column in zip(*numbers, strict=False) if len(set(column)) > 1]
    return len(varying) <= 1 and all(_grows(list(map(float, column))) for column in varying)


def _grows(values: list[float]) -> bool:
    return (
        sum(after < before for before, after in pairwise(values)) <= len(values) // _FRAMES_PER_FALL
    )


def _kind(frame: str) -> str:
    return frame.translate(_MOVING)
