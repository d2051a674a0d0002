"""One deadline for a whole hook."""

import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tinyjuice.base import limits

# The alarm repeats, in case a handler on the way swallows the first.
_REPEAT_SECONDS = 0.5
# When the deadline in force passes, by the monotonic clock.
_ends_at: float | None = None
_stop_alarm: Callable[[], object] | None = None

if sys.platform == "win32":
    # Windows has no SIGALRM, and itself never sends this one.
    _ALARM = signal.SIGTERM

    def _start_alarm(seconds: float) -> Callable[[], object]:
        """A thread of Python's could not run while a pattern is being matched, so a timer of the
        system's calls the C function that marks a signal as received."""
        import ctypes

        kernel, timer = ctypes.windll.kernel32, ctypes.c_void_p()
        callback = ctypes.pythonapi.PyErr_SetInterruptEx, ctypes.c_void_p(_ALARM)
        milliseconds = round(seconds * 1000), round(_REPEAT_SECONDS * 1000)
        if not kernel.CreateTimerQueueTimer(ctypes.byref(timer), None, *callback, *milliseconds, 0):
            raise ctypes.WinError()
        wait_for_callback = ctypes.c_void_p(-1)
        return lambda: kernel.DeleteTimerQueueTimer(None, timer, wait_for_callback)

else:
    _ALARM = signal.SIGALRM

    def _start_alarm(seconds: float) -> Callable[[], object]:
        signal.setitimer(signal.ITIMER_REAL, seconds, _REPEAT_SECONDS)
        return lambda: signal.setitimer(signal.ITIMER_REAL, 0)


class DeadlineError(Exception):
    pass


def _expire(number: int, frame: object) -> None:
    if _stop_alarm is not None:
        raise DeadlineError(f"past the deadline of {limits.HOOK_DEADLINE_SECONDS:g} s")


@contextmanager
def enforced() -> Iterator[None]:
    """Raise DeadlineError in the main thread when the time is up. The outermost one counts."""
    global _ends_at, _stop_alarm
    if _ends_at is not None:
        yield
        return
    previous = signal.signal(_ALARM, _expire)
    try:
        _ends_at = time.monotonic() + limits.HOOK_DEADLINE_SECONDS
        _stop_alarm = _start_alarm(limits.HOOK_DEADLINE_SECONDS)
        yield
    finally:
        _ends_at = None
        lift()
        signal.signal(_ALARM, previous)


def has_passed() -> bool:
    return _ends_at is not None and time.monotonic() >= _ends_at


def lift() -> None:
    """Stop the alarm, before a last step that must not be left half done."""
    global _stop_alarm
    stop, _stop_alarm = _stop_alarm, None
    if stop is not None:
        stop()
