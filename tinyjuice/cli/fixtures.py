"""Runs rules' fixtures: the compressor, then the rule, with no floor, footer or store."""

from tinyjuice.cli.tokenjuice.request import job_of
from tinyjuice.compressors import detect
from tinyjuice.engine import router
from tinyjuice.rules import checks, engine, layers, loading, matcher, schema
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job


def view(job: Job, choice: matcher.Choice | None) -> str:
    """The body that a hook would build with this rule or, for None, without any."""

    def rule(job: Job, draft: Draft | None) -> Draft | None:
        return engine.run(choice, job, draft, _standing(choice)) if choice else draft

    made = router.compose(
        job, detect.detect(job.text, job.hint, job.command), router.Plan(rule=rule)
    )
    return made.view.body if made.view else job.text


def _standing(choice: matcher.Choice) -> engine.Standing:
    # A fixture shows what its rule does once trusted, so that it passes in a fresh checkout.
    return engine.Standing.BUILT_IN if choice.entry.is_built_in else engine.Standing.TRUSTED


def _misses(fixture: schema.Fixture, entries: dict[str, layers.Entry]) -> list[str]:
    job, expect = job_of(fixture.input), fixture.expect
    if fixture.rule_id not in entries:
        return [f"ruleId: no usable rule has the id {fixture.rule_id!r}"]
    choice = matcher.choose(entries, job.command, job.hint.source_tool)
    wanted, matched = expect.matched_reducer or fixture.rule_id, choice and choice.entry.id
    if choice is None or matched != wanted:
        return [f"expect.matchedReducer: wanted {wanted!r}, got {matched!r}"]
    rule = choice.entry.load()
    try:
        facts = engine.facts(rule, _standing(choice), job)
    except TimeoutError:
        return ["input: the rule's patterns run past their time limit"]
    body = view(job, choice)
    # tokenjuice's fixtures may look for its header, and know nothing of gap markers.
    header = [f"exit {job.exit_code}"] if job.exit_code else []
    header += [engine.counted(*fact) for fact in facts.items() if fact[1]]
    text = "\n".join([*header, body])
    unmarked = "\n".join(line for line in body.split("\n") if not line.startswith("[… "))
    pairs: dict[str, tuple[object, object]] = {
        "family": (expect.family, rule["family"]),
        "inlineText": (expect.inline_text, unmarked),
        "previewText": (expect.preview_text, unmarked),
    }
    pairs |= {f"facts.{name}": (count, facts.get(name, 0)) for name, count in expect.facts.items()}
    return [
        *(
            f"expect.{field}: wanted {expected!r}, got {got!r}"
            for field, (expected, got) in pairs.items()
            if expected not in (None, got)
        ),
        *(f"expect.contains: {part!r} is missing" for part in expect.contains if part not in text),
        *(f"expect.excludes: {part!r} is there" for part in expect.excludes if part in text),
    ]


def run(cwd: str | None) -> list[checks.Checked]:
    """Every layer's fixtures. The built-in ones see only the built-in rules."""
    suites = [(layers.Folder(layers.BUILT_IN, layers.BUILT_IN_FIXTURES), layers.built_in())]
    everything = loading.load(cwd)
    suites += [(folder, everything) for folder in layers.folders(cwd)]
    found = []
    for folder, entries in suites:
        for file in checks.read_fixtures(folder):
            if not file.errors:
                file.errors = _misses(schema.Fixture.model_validate(file.data), entries)
            found.append(file)
    return found
