"""Rules say what is noise in one command's output.

Most calls need no rule of a user's, so each function imports only what it uses.
"""

from typing import TYPE_CHECKING

from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job

if TYPE_CHECKING:
    from tinyjuice.rules.layers import IndexedRule


def apply(
    job: Job, draft: Draft | None, cwd: str | None, classifier: str | None = None
) -> tuple[Draft | None, str | None]:
    """The compressor's draft, refined by the rule for the job's command, and that rule's id.

    Raises LookupError for a `classifier` that is no rule's id.
    """
    if not (job.command or job.hint.source_tool or classifier is not None):
        return draft, None
    from tinyjuice.rules import layers, loading, matcher

    choice = matcher.choose(loading.load(cwd), job, classifier)
    if choice is None:
        return draft, layers.FALLBACK if job.command else None
    return run(choice.rule, job, draft), choice.rule.id


def run(rule: "IndexedRule", job: Job, draft: Draft | None) -> Draft | None:
    """`draft` is the compressor's. It comes back untouched if the rule's patterns take too long."""
    if rule.is_built_in:
        from tinyjuice.rules import refining

        return refining.run(rule.load(), job, draft)
    from tinyjuice.rules import interpreter

    try:
        return interpreter.run(rule.load(), rule.is_trusted, job, draft)
    except TimeoutError:
        return draft


def ids(cwd: str | None) -> list[str]:
    """Every id that a classifier may name."""
    from tinyjuice.rules import layers, loading

    return sorted(layers.retired() | loading.load(cwd))


def describe(command: str, cwd: str | None) -> str:
    """Which rule a shell command gets, with its layer and file."""
    from tinyjuice.rules import loading, matcher

    in_force = loading.load(cwd)
    choice = matcher.choose(in_force, Job("", [], command=command))
    if choice is None:
        return "no rule"
    rule = choice.rule
    layer = rule.folder.layer + ("" if rule.is_trusted else ", not trusted")
    rivals = ", ".join(rival.id for rival in matcher.waiting_on_output(in_force, command))
    unless = f"; or, if its output matches, {rivals}" if rivals else ""
    return f"{rule.id} ({layer}): {rule.path}{unless}"
