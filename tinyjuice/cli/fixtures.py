"""Runs rules' fixtures: the compressor, then the rule, with no floor, footer or store."""

from tinyjuice import rules
from tinyjuice.base.types import ContentKind
from tinyjuice.cli.tokenjuice.request import job_of
from tinyjuice.compressors import detect
from tinyjuice.engine import compose, repeats
from tinyjuice.rules import checks, interpreter, layers, loading, matcher, schema
from tinyjuice.rules.layers import IndexedRule
from tinyjuice.view.draft import Draft
from tinyjuice.view.finish import finish
from tinyjuice.view.job import Job


def view(job: Job, rule: IndexedRule | None) -> str:
    """The body that a hook would build with this rule or, for None, without any."""

    def refine(job: Job, draft: Draft | None) -> compose.Proposal:
        return rules.run(rule, job, draft) if rule else draft, None

    kind = compose.treated_as(job, detect.detect(job.text, job.hint, job.command))
    draft, _ = compose.propose(job, kind, refine)
    draft = repeats.refer_back(None, repeats.Name(), job, draft, kind is ContentKind.CODE)
    # A fixture is short, and would not show what its rule hides if small gaps were closed.
    made = finish(draft, job, keeps_slivers=True) if draft else None
    return made.body if made else job.text


def _misses(fixture: schema.Fixture, in_force: dict[str, IndexedRule]) -> list[str]:
    job, expect = job_of(fixture.input), fixture.expect
    known = layers.retired() | in_force
    if fixture.rule_id not in known:
        return [f"ruleId: no usable rule has the id {fixture.rule_id!r}"]
    wanted = expect.matched_reducer or fixture.rule_id
    is_retired = wanted in known and wanted not in in_force
    choice = matcher.choose(in_force, job, wanted if is_retired else None)
    if choice is None or choice.rule.id != wanted:
        return [f"expect.matchedReducer: wanted {wanted!r}, got {choice and choice.rule.id!r}"]
    rule = choice.rule.load()
    try:
        facts = interpreter.facts(rule, choice.rule.is_built_in, job)
    except TimeoutError:
        return ["input: the rule's patterns run past their time limit"]
    body = view(job, choice.rule)
    # tokenjuice's fixtures may look for its header, and know nothing of gap markers.
    header = [f"exit {job.exit_code}"] if job.exit_code else []
    header += [interpreter.counted(*fact) for fact in facts.items() if fact[1]]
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
    # A fixture shows what its rule does once trusted, so that it passes in a fresh checkout.
    for rule in everything.values():
        rule.is_trusted = True
    suites += [(folder, everything) for folder in layers.folders(cwd)]
    found = []
    for folder, in_force in suites:
        for file in checks.read_fixtures(folder):
            if not file.errors:
                file.errors = _misses(schema.Fixture.model_validate(file.data), in_force)
            found.append(file)
    return found
