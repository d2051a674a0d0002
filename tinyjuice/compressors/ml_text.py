"""Runs the ML callback, a host's own summariser of prose. If it fails, the text is left alone."""

import asyncio
import inspect
import pkgutil
import queue
import threading
from collections.abc import Awaitable

from tinyjuice.base import limits
from tinyjuice.base.text import split_lines
from tinyjuice.base.types import MlCallback
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job


def load(name: str) -> MlCallback:
    """This imports the user's module, which may raise anything."""
    found: MlCallback = pkgutil.resolve_name(name)
    if not callable(found):
        raise TypeError("it is not a function")
    return found


def compress_with(callback: MlCallback | str, job: Job) -> Draft | None:
    answers: queue.SimpleQueue[object] = queue.SimpleQueue()
    # A thread of its own can be abandoned when late, and can run an event loop inside the host's.
    threading.Thread(target=lambda: answers.put(_ask(callback, job.text)), daemon=True).start()
    try:
        answer = answers.get(timeout=limits.ML_DEADLINE_SECONDS)
    except queue.Empty:
        return None
    if not isinstance(answer, str) or not answer.strip() or len(answer) >= len(job.text):
        return None
    lines = split_lines(answer)
    draft = Draft("ml_text", lines, [None] * len(lines))
    draft.leave_out("whatever a model did not put in this summary")
    return draft


def _ask(callback: MlCallback | str, text: str) -> object:
    async def wait_for(answer: Awaitable[object]) -> object:
        return await answer

    try:
        answer = (load(callback) if isinstance(callback, str) else callback)(text)
        return asyncio.run(wait_for(answer)) if inspect.isawaitable(answer) else answer
    except Exception:
        return None
