"""One deadline for a whole hook."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from tinyjuice import limits


class DeadlineError(Exception):
    pass


def _expire(number: int, frame: object) -> None:
    raise DeadlineError(f"past the deadline of {limits.HOOK_DEADLINE_SECONDS:g} s")


@contextmanager
def enforced() -> Iterator[None]:
    """Raise DeadlineError in the main thread when the time is up."""
    if not hasattr(signal, "setitimer"):  # Windows: the host's own time limit ends the hook
        yield
        return
    previous = signal.signal(signal.SIGALRM, _expire)
    # It repeats, in case a handler on the way swallows the first.
    signal.setitimer(signal.ITIMER_REAL, limits.HOOK_DEADLINE_SECONDS, 0.5)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
