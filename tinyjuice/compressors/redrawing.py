"""Progress bars and counters, which draw a line again and again after a carriage return."""

from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job

# Frames of one bar differ only in these: digits, units, and what bars and spinners are made of.
_MOVING = dict.fromkeys(map(ord, "0123456789 .,:%?#=>-*|/\\<kKMGiBsmh"))
_FIRST_DRAWING, _LAST_DRAWING = "\u2190", "\u2bff"


def keep_last_frames(draft: Draft, job: Job) -> bool:
    """Keep the last frame of each kind, so that a message which was drawn over stays.

    Returns whether any frame went.
    """
    if "\r" not in job.text and "\x1b" not in job.text:
        return False
    has_changed = False
    for index, text in enumerate(draft.shown):
        if text and "\r" in text and index not in job.literal:
            frames = [frame.rstrip() for frame in text.split("\r") if frame.strip()]
            kept = _last_of_each_run(frames)
            if len(kept) < len(frames):
                has_changed = True
                draft.leave_out("earlier frames of progress bars", r"(?s)^.*\r(?=.*\S)")
                draft.restate(index, "\n".join(kept))
    return has_changed


def _last_of_each_run(frames: list[str]) -> list[str]:
    kinds = [_kind(frame) for frame in frames]
    pairs = zip(frames, kinds, [*kinds[1:], None], strict=True)
    return [frame for frame, kind, following in pairs if kind != following]


def _kind(frame: str) -> str:
    steady = frame.translate(_MOVING)
    return "".join(char for char in steady if not _FIRST_DRAWING <= char <= _LAST_DRAWING)
