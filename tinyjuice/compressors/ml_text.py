"""The slot for a host's own prose model. Whatever goes wrong in it, routing goes on."""

import asyncio
import inspect
import queue
import threading
from collections.abc import Awaitable

from tinyjuice.base import limits
from tinyjuice.base.text import split_lines
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job, MlCallback


def compress_with(callback: MlCallback, job: Job) -> Draft | None:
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


def _ask(callback: MlCallback, text: str) -> object:
    async def wait_for(answer: Awaitable[object]) -> object:
        return await answer

    try:
        answer = callback(text)
        return asyncio.run(wait_for(answer)) if inspect.isawaitable(answer) else answer
    except Exception:
        return None
