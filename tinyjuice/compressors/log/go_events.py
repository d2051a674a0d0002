"""`go test -json`: the text inside its events, which is then read as any other run of Go's."""

import json
from collections.abc import Callable

from tinyjuice.compressors.detect import is_test_events
from tinyjuice.view import clues, finish, outliers
from tinyjuice.view.draft import Draft, Span
from tinyjuice.view.job import REPORT_BUDGET_FACTOR, Job

# Events that add nothing to the text which the test prints.
_ACTIONS = ("start", "run", "pause", "cont", "pass", "bench", "fail", "output", "skip")


def from_events(job: Job, compress: Callable[[Job], Draft | None]) -> Draft | None:
    """The draft for the text that `-json` wraps, with each test's lines brought together."""
    texts: dict[tuple[object, object], list[tuple[str, Span]]] = {}
    packages: dict[object, int] = {}
    unusual = outliers.survey(job.lines, range(len(job.lines))).outliers
    for number, line in enumerate(job.lines, 1):
        try:
            event = json.loads(line)
        except (ValueError, RecursionError):
            event = None
        if not (isinstance(event, dict) and "Action" in event):
            # The compiler's errors are plain text.
            event = {"Output": f"{line}\n", "Package": number}
        package, test = str(event.get("Package") or event.get("ImportPath")), event.get("Test")
        packages.setdefault(package, len(packages))
        surprise, part = unusual.get(number - 1, (0.0, ""))
        if surprise >= outliers.STRIKING and _is_only_in_the_wrapping(part, event):
            texts[package, -number] = [(f"{line}\n", (number, number))]
        if not isinstance(output := event.get("Output"), str):
            continue
        pieces = texts.setdefault((package, str(test) if test else number), [])
        if pieces and not pieces[-1][0].endswith("\n"):
            start, (first, _) = pieces.pop()
            pieces.append((start + output, (first, number)))
        else:
            pieces.append((output, (number, number)))
    lines, origins = [], list[Span | None]()
    for key in sorted(texts, key=lambda key: packages[key[0]]):
        for text, span in texts[key]:
            lines += (parts := text.removesuffix("\n").split("\n"))
            origins += [span] * len(parts)
    text = "\n".join([*lines, ""])
    if not lines or is_test_events(text):
        return None
    plain = Job.of(text, job.hint, job.command)
    if len(plain.lines) != len(origins):
        return None
    plain = job.replace(text=text, lines=plain.lines, literal=plain.literal)
    draft = compress(plain)
    if draft is None:
        draft = Draft("log", plain.lines)
        draft.ranking.budget = job.budget * REPORT_BUDGET_FACTOR
        clues.rank(draft)
    # Once the draft is a rewrite, the audit can no longer set its lines against these.
    finish.verify(draft, plain)
    draft.origins = origins
    draft.leave_out("the JSON around the tests' output")
    return draft


def _is_only_in_the_wrapping(part: str, event: dict[str, object]) -> bool:
    """Whether an outlying value, such as a slow test's time, would be lost with the JSON."""
    return part not in _ACTIONS and not any(
        part in str(event.get(key)) for key in ("Output", "Test")
    )
