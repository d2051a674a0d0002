"""Lines that a model already has become references, which say where it has them."""

import re

from tinyjuice.base import gutters
from tinyjuice.base.call import ToolCall
from tinyjuice.base.record import Record
from tinyjuice.storage.memory import MAX_LINES, Memory, Result, checksums
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job
from tinyjuice.view.labels import HideReason, Reference

_NAME_CHARS = 80
# Four lines are the least that are referred to, so fewer repeated ones need no search.
_MIN_REPEATED_LINES = 4
# Remembered in place of a line that was clipped, or that holds a secret.
_MATCHES_NOTHING = "\0"


class Name(Record):
    """Identifies a result to later views. It goes to disk, so no word of it may be secret."""

    # What a reference calls it.
    text: str = ""
    # The same for a rerun of the command, and for hardly any other.
    fingerprint: str = ""


def name_in(memory: Memory | None, call: ToolCall) -> Name:
    if memory is None:
        return Name()
    asked = call.command or f"{call.tool} {call.path} {call.query}"
    return Name(_name_of(call), memory.fingerprint(asked))


def could_name(name: str, call: ToolCall) -> bool:
    """Whether a reference to `name` may mean this call's result."""
    from tinyjuice.shell import label

    if call.command:
        return label.could_stand_for(name, call.command)
    return re.sub(r" from line \d+ of", "", name) == _name_of(call.replace(window=None))


def _name_of(call: ToolCall) -> str:
    if call.command:
        from tinyjuice.shell import label

        return _short(label.of(call.command, call.cwd))
    # A search's pattern may be the very password that is being looked for.
    asked = "…" if call.query else ""
    if call.window and not call.window.is_asked_whole:
        asked = f"from line {call.output.replace('→', ' ').split(maxsplit=1)[0]} of"
    file = "/".join(call.content_path.split("/")[-2:])
    return _short(" ".join(filter(None, (call.tool, asked, file))))


def refer_back(
    memory: Memory | None, name: Name, job: Job, draft: Draft | None, is_source: bool
) -> Draft | None:
    """`draft` with its repeated runs hidden. Without a draft, a new one if anything repeats."""
    result = draft or Draft("repeats", job.lines)
    earlier = memory.recall() if memory else []
    if earlier and result.failed_tests is not None:
        from tinyjuice.engine.repeats import reruns

        reruns.compare(result, name.fingerprint, earlier)
    # Any line may say that the run failed, in any language, and a rerun must show that again.
    if job.may_have_failed:
        earlier = []
    has_failed = job.exit_code or result.ranking.has_failures()
    if has_failed and not result.ranking.is_understood:
        return draft
    if len(result.lines) - len(result.hidden) > MAX_LINES:
        return draft
    texts = [text for index in result.visible() if (text := result.shown[index])]
    may_refer_up = memory is not None or draft is not None or job.command is not None
    repeats_itself = may_refer_up and len(texts) - len(set(texts)) >= _MIN_REPEATED_LINES
    if not (earlier or repeats_itself):
        return draft
    from tinyjuice.engine.repeats.references import Referrer

    hidden_before = len(result.hidden)
    referrer = Referrer(result, job, is_source)
    referrer.refer_to(earlier)
    if repeats_itself:
        referrer.refer_upwards()
    return result if len(result.hidden) > hidden_before else draft


def remember(memory: Memory, name: Name, lines: list[str], only: frozenset[str] | None) -> None:
    """Note that the model got these lines as they are, from the call that `name` describes.

    With `only`, any other line is remembered as one that matches nothing.
    """
    _add(memory, name, _among(lines, only), memory.clock(), None)


def remember_view(memory: Memory, name: Name, draft: Draft, only: frozenset[str] | None) -> None:
    """The same for a view. Lines behind a reference count too, dated by their first showing."""
    had, when = draft.visible(), memory.clock()
    for index in draft.hidden_as(HideReason.SEEN):
        if isinstance(label := draft.hidden[index], Reference):
            when = min(when, label.shown_at or when)
            had += [index] if draft.shown[index] is not None else []
    lines = [_MATCHES_NOTHING if at in draft.clips else draft.shown[at] or "" for at in sorted(had)]
    failed = None if draft.failed_tests is None else tuple(draft.failed_tests)
    _add(memory, name, _among(lines, only), when, failed if only is None else None)


def _among(lines: list[str], only: frozenset[str] | None) -> list[str]:
    return lines if only is None else [line if line in only else _MATCHES_NOTHING for line in lines]


def _add(
    memory: Memory, name: Name, lines: list[str], when: float, failed: tuple[str, ...] | None
) -> None:
    if len(lines) <= MAX_LINES:
        bare, breaks = gutters.strip(lines)
        sums = checksums(lines), checksums(bare if breaks else ())
        memory.add(Result(when, name.text, name.fingerprint, memory.call_id, *sums, failed))


def _short(name: str) -> str:
    """Both ends stay, since commands that start alike tend to differ at their ends."""
    words = ["".join(filter(_is_quotable, word)) for word in name[: _NAME_CHARS * 50].split()]
    plain = " ".join(words)
    if len(plain) <= _NAME_CHARS:
        return plain
    return f"{plain[: _NAME_CHARS // 2]}…{plain[-_NAME_CHARS // 2 :]}"


def _is_quotable(char: str) -> bool:
    return char.isprintable() and char not in "`[]"
