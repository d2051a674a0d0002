"""`verify` and `trust`, and the two commands that tokenjuice's scripts call."""

import json
import os
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from tinyjuice import policies
from tinyjuice.base.text import printable
from tinyjuice.cli.common import Format, FormatOption, refuse, say
from tinyjuice.cli.reduce_json import reduce_json
from tinyjuice.cli.wrap import wrap
from tinyjuice.policies import keys, policy_file, settings
from tinyjuice.rules import layers
from tinyjuice.storage import paths
from tinyjuice.storage import trust as trust_records

if TYPE_CHECKING:
    from tinyjuice.rules.checks import Checked

ORDER = 60


def register(app: typer.Typer) -> None:
    app.command()(verify)
    app.command()(trust)
    # Flags after the program's name are the program's, even without `--`.
    app.command(context_settings={"allow_interspersed_args": False})(wrap)
    app.command()(reduce_json)


def verify(
    fixtures: Annotated[
        bool, typer.Option("--fixtures", help="Also run every layer's fixtures.")
    ] = False,
    output: FormatOption = Format.TEXT,
) -> None:
    """Check every rule and policy file that applies here. Exits 1 on any error."""
    from tinyjuice.cli import fixtures as fixture_runner
    from tinyjuice.rules import checks

    cwd = os.getcwd()
    rules = checks.read_rules(layers.Folder(layers.BUILT_IN, layers.BUILT_IN_FOLDER))
    notices = []
    for folder in layers.folders(cwd):
        files, notice = checks.examine(folder)
        rules += files
        notices += [notice] if notice else []
    in_force = settings.load(cwd)
    notices += in_force.waiting
    ran = fixture_runner.run(cwd) if fixtures else []
    policy_problems = policies.problems(cwd)
    errors = [f"{file.path}: {text}" for file in rules + ran for text in file.errors]
    errors += policy_problems

    if output is Format.JSON:
        # tokenjuice's JSON has a row for each rule and nothing else, so the rest goes to stderr.
        rows = [_row(file) for file in rules]
        report = {"rules": rows, "fixtures": [_row(file) for file in ran]} if fixtures else rows
        print(json.dumps(report, indent=2))
        for text in notices + in_force.skipped + policy_problems:
            print(printable(text), file=sys.stderr)
    else:
        warnings = [f"{file.path}: {text}" for file in rules + ran for text in file.warnings]
        warnings += in_force.skipped
        for kind, texts in (("note", notices), ("warning", warnings), ("error", errors)):
            for text in texts:
                say(f"{kind}: {text}")
        tallies = [_tally(rules, "rules valid"), *([_tally(ran, "fixtures pass")] * fixtures)]
        tallies.append("policy broken" if policy_problems else "policy valid")
        say(f"{'failed' if errors else 'ok'}: {', '.join(tallies)}")
    raise typer.Exit(1 if errors else 0)


def _tally(files: list["Checked"], what: str) -> str:
    return f"{sum(not file.errors for file in files)} of {len(files)} {what}"


def _row(file: "Checked") -> dict[str, object]:
    return {
        "id": file.id,
        "ok": not file.errors,
        "source": file.layer,
        "path": file.path,
        "errors": file.errors,
        "warnings": file.warnings,
    }


def trust(
    revoke: Annotated[bool, typer.Option("--revoke", help="End the trust instead.")] = False,
) -> None:
    """Let this project's rules and policy, as they are now, hide more than your own settings do."""
    folders = [folder for folder in layers.folders(None) if folder.layer == layers.PROJECT]
    parents = reversed(paths.project_folders(os.curdir))
    roots = [root for root in parents if os.path.lexists(keys.project_file(root))]
    if not folders and not roots:
        refuse("this project has no .tinyjuice/policy.toml, .tinyjuice/rules or .tokenjuice/rules")
    try:
        for folder in folders:
            _trust_rules(folder, revoke)
        for root in roots:
            _trust_policy(root, revoke)
    except OSError as error:
        refuse(f"cannot record the trust in {error.filename}: {error.strerror}")


def _trust_rules(folder: layers.Folder, revoke: bool) -> None:
    from tinyjuice.rules import checks

    files = checks.read_rules(folder)
    if revoke:
        _revoke(folder.path, checks.digest(files), folder.path)
        return
    trust_records.grant(folder.path, checks.digest(files))
    say(f"Trusted until its rules change: {folder.path}")
    for file in files:
        say(f"  {file.id}{' (broken: run `tinyjuice verify`)' if file.errors else ''}")


def _trust_policy(root: str, revoke: bool) -> None:
    path = keys.project_file(root)
    file = policy_file.load(path, is_users=False)
    if revoke:
        _revoke(root, file.digest, path)
        return
    if file.problems:
        say(f"Not trusted, as it is broken (run `tinyjuice verify`): {path}")
        return
    trust_records.grant(root, file.digest)
    say(f"Trusted until its settings change: {path}")
    for key, value in file.table.items():
        for each in value if key == "override" else [value]:
            say(f"  {key} = {json.dumps(each, ensure_ascii=False)}")


def _revoke(place: str, digest: str, path: str) -> None:
    was_trusted = trust_records.revoke(place, digest)
    say(f"{'No longer trusted' if was_trusted else 'Was not trusted'}: {path}")
