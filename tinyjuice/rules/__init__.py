"""Rules say what is noise in one command's output."""

from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job


def apply(
    job: Job, draft: Draft | None, cwd: str | None, classifier: str | None = None
) -> tuple[Draft | None, str | None]:
    """The compressor's draft, refined by the rule for the job's command, and that rule's id.

    Raises LookupError for a `classifier` that is no rule's id.
    """
    if not (job.command or job.hint.source_tool or classifier is not None):
        return draft, None
    from tinyjuice.rules import engine, layers, loading, matcher

    choice = matcher.choose(loading.load(cwd), job.command, job.hint.source_tool, classifier)
    if choice is None:
        return draft, layers.FALLBACK if job.command else None
    return engine.run(choice, job, draft), choice.entry.id


def ids(cwd: str | None) -> list[str]:
    from tinyjuice.rules import loading

    return sorted(loading.load(cwd))


def describe(command: str, cwd: str | None) -> str:
    """Which rule a shell command gets, with its layer and file."""
    from tinyjuice.rules import engine, loading, matcher

    choice = matcher.choose(loading.load(cwd), command, "shell")
    if choice is None:
        return "no rule"
    entry, notes = choice.entry, [choice.entry.folder.layer]
    if engine.standing_of(entry) is engine.Standing.UNTRUSTED:
        notes.append("not trusted")
    return f"{entry.id} ({', '.join(notes)}): {entry.path}"


def problems(cwd: str | None) -> list[str]:
    """What is wrong with the user's and the project's rules, each with its file and field."""
    from tinyjuice.rules import layers

    found: list[str] = []
    for folder in layers.folders(cwd):
        from tinyjuice.rules import checks

        files, notice = checks.examine(folder)
        found += [f"{file.path}: {text}" for file in files for text in file.errors + file.warnings]
        found += [notice] if notice else []
    return found
