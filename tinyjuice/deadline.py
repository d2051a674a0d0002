"""One deadline for a whole hook."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager

from tinyjuice import limits

# On Windows only the host's own time limit interrupts a hook.
_HAS_ALARM = hasattr(signal, "setitimer")
# When the deadline in force passes, by the monotonic clock.
_ends_at: float | None = None


class DeadlineError(Exception):
    pass


def _expire(number: int, frame: object) -> None:
    raise DeadlineError(f"past the deadline of {limits.HOOK_DEADLINE_SECONDS:g} s")


@contextmanager
def enforced() -> Iterator[None]:
    """Raise DeadlineError in the main thread when the time is up. The outermost one counts."""
    global _ends_at
    if _ends_at is not None:
        yield
        return
    _ends_at = time.monotonic() + limits.HOOK_DEADLINE_SECONDS
    if _HAS_ALARM:
        previous = signal.signal(signal.SIGALRM, _expire)
        # It repeats, in case a handler on the way swallows the first.
        signal.setitimer(signal.ITIMER_REAL, limits.HOOK_DEADLINE_SECONDS, 0.5)
    try:
        yield
    finally:
        lift()
        _ends_at = None
        if _HAS_ALARM:
            signal.signal(signal.SIGALRM, previous)


def has_passed() -> bool:
    return _ends_at is not None and time.monotonic() >= _ends_at


def lift() -> None:
    """Stop the alarm, before a last step that must not be left half done."""
    if _HAS_ALARM:
        signal.setitimer(signal.ITIMER_REAL, 0)
