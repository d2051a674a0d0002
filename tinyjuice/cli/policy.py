"""`init` writes a policy file, `explain` applies it to a command, `off` and `on` switch it all."""

import json
import os
import shlex
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from tinyjuice import policies, rules, shell
from tinyjuice.base.call import ToolCall
from tinyjuice.base.reasons import Reason
from tinyjuice.base.version import VERSION
from tinyjuice.cli.common import Format, FormatOption, refuse, say
from tinyjuice.policies import keys, settings
from tinyjuice.policies.verdict import Compact
from tinyjuice.shell import options
from tinyjuice.shell.stage import Pipeline
from tinyjuice.storage import files, paths

ORDER = 50

_STARTER = """\
# tinyjuice's policy. Remove a line's `#` to use it.
# `tinyjuice explain 'COMMAND'` shows every key in force, and `tinyjuice verify` checks this file.
version = 1

# min_version = "{release}"  # an older tinyjuice then changes nothing here, and says why
# profile = "{profile}"  # "light" only folds, "max" also cuts file reads, "off" changes nothing
# budget = {budget}  # tokens past which a view is ranked and cut
# inventory = "{inventory}"  # "skip-all" leaves every listing of paths raw

# Exceptions go last. Each matches by `command`, `tool` or `path`, and sets any of
# `raw`, `budget`, `kind` and `store`. For example:

# [[override]]
# command = "terraform plan"
# raw = true

# [[override]]
# path = "secrets/**"
# store = false  # never written to disk, and so never cut
"""
_MEANINGS = {
    Reason.RETRIEVAL: "it prints a stored original",
    Reason.OWN_OUTPUT: "tinyjuice's own output is never compressed again",
    Reason.FILE_READ: "it prints a file, which the agent may edit from",
    Reason.EDIT_ECHO: "it echoes a file that was edited",
    Reason.NOT_UNDERSTOOD: "it could not be read in full, and may print a file",
    Reason.POLICY_BROKEN: "a policy file is broken, or needs a newer tinyjuice",
    Reason.ROUTER_DISABLED: "`router_enabled` is false",
    Reason.PROFILE_OFF: "`profile` is off",
    Reason.POLICY_OVERRIDE: "an override sets `raw`",
    Reason.INSPECTION: "it lists paths, and `inventory` is skip-all",
    Reason.UNSAFE_INVENTORY: "it may do more to its listing than select and order paths",
    Reason.SEQUENTIAL_INVENTORY: "its listing may be mixed with other output",
    Reason.SAFE_INVENTORY: "it prints only a listing of paths",
    Reason.NOT_A_READ: "it does not print a file",
    Reason.NOT_A_READ_OR_LISTING: "it prints neither a file nor a listing of paths",
}


class _TakesWords(TyperCommand):
    """Reads `explain pytest -q` as `explain 'pytest -q'`, unless only our own flags follow."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        ours = "--tool --path --format"
        words = options.parse(args, ours, leading=True).operands
        later = options.parse(words[1:], ours)
        is_quoted = bool(words) and " " in words[0] and not shell.is_assignment(words[0])
        if not is_quoted and (later.operands or later.names - {*ours.split(), "--help"}):
            args = [*args[: -len(words)], shlex.join(words)]
        return super().parse_args(ctx, args)


def register(app: typer.Typer) -> None:
    app.command()(init)
    app.command(cls=_TakesWords)(explain)
    app.command()(off)
    app.command()(on)


def off() -> None:
    """Leave all output as it is, in every host and project, until `tinyjuice on`."""
    try:
        files.write_atomic(keys.off_file(), b"`tinyjuice on` removes this file.\n")
    except OSError as error:
        refuse(f"cannot write {keys.off_file()}: {error.strerror}")
    say("tinyjuice is off for you, also in running sessions. `tinyjuice on` turns it back on.")


def on() -> None:
    """Undo `tinyjuice off`."""
    try:
        os.unlink(keys.off_file())
    except FileNotFoundError:
        pass
    except OSError as error:
        refuse(f"cannot remove {keys.off_file()}: {error.strerror}")
    say("tinyjuice is on.")
    in_force = settings.load(None)
    if key := in_force.turned_off_by:
        say(f"But {in_force.sources[key]} still turns it off here, with `{key}`.")


def init(
    user: Annotated[bool, typer.Option("--user", help="Write your own policy instead.")] = False,
) -> None:
    """Write a short commented policy file at the repository's root."""
    path = keys.user_file() if user else keys.project_file(paths.project_root())
    if os.path.lexists(path):
        refuse(f"{path} already exists; edit it, or remove it to start again")
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, "x", encoding="utf-8") as file:
            file.write(_STARTER.format_map(vars(keys.Values()) | {"release": VERSION}))
    except OSError as error:
        refuse(f"cannot write {path}: {error.strerror}")
    say(f"Wrote {path}")
    if not user:
        say("Settings that could show less wait until you run `tinyjuice trust`.")


def explain(
    command: Annotated[str, typer.Argument(help="A shell command. It is not run.")] = "",
    tool: Annotated[str, typer.Option(help="Ask about another tool, by its name.")] = "shell",
    path: Annotated[str | None, typer.Option(help="The path given to that tool.")] = None,
    output_format: FormatOption = Format.TEXT,
) -> None:
    """Show how a command is read, whether its output stays raw, and which file set each option."""
    if tool == "shell" and not command.strip():
        refuse("give a command, as in: tinyjuice explain pytest -q", 2)
    report = _report(ToolCall("explain", "", tool, command or None, cwd=os.getcwd(), path=path))
    if output_format is Format.JSON:
        print(json.dumps(report, indent=2))
    else:
        _print(report)


def _report(call: ToolCall) -> dict[str, Any]:
    verdict, in_force = policies.decide(call), policies.settings_for(call)
    reading = shell.read(call.command or "")
    return {
        "runs": [_spelled(pipeline) for pipeline in reading.pipelines],
        "substitutes": [_spelled(pipeline) for pipeline in reading.substituted],
        "not_understood": reading.problem,
        "raw": not isinstance(verdict, Compact),
        "reason": verdict.reason,
        "lossless": verdict.lossless,
        "stored": verdict.options.ccr_enabled,
        "rule": rules.describe(call.command, call.cwd) if call.command else None,
        "options": {
            key: {"value": getattr(in_force.values, key), "source": source}
            for key, source in in_force.sources.items()
        },
        "problems": list(dict.fromkeys(in_force.problems + policies.problems(call.cwd))),
        "skipped": in_force.skipped,
        "waiting": in_force.waiting,
    }


def _spelled(pipeline: Pipeline) -> str:
    stages = []
    for stage in pipeline:
        redirects = [op + ("…" if "<<" in op else shlex.quote(to)) for op, to in stage.redirects]
        stages.append(" ".join([*map(shlex.quote, stage.argv), *redirects]))
    return " | ".join(stages)


def _print(report: dict[str, Any]) -> None:
    verdict = "raw" if report["raw"] else "may be compacted"
    if report["reason"] == Reason.FILE_READ and report["options"]["profile"]["value"] == "max":
        verdict = "exact, but under max it may be outlined or lose known lines"
    if report["lossless"] and not report["raw"]:
        verdict = "may be folded, never cut" + ("" if report["stored"] else " or stored")
    rows = [("Runs", text) for text in report["runs"]]
    rows += [("Substitutes", text) for text in report["substitutes"]]
    rows += [
        ("Not read", report["not_understood"]),
        ("Verdict", f"{verdict}: {_MEANINGS[report['reason']]} ({report['reason']})"),
        ("Rule", report["rule"]),
        *(("Problem", problem) for problem in report["problems"]),
        *(("Skipped", note) for note in report["skipped"]),
        *(("Not trusted", note) for note in report["waiting"]),
    ]
    for label, text in rows:
        if text:
            say(f"{label:<13}{text}".replace("\n", "\n" + " " * 13))
    say()
    say(f"{'Option':<23}{'Value':<24}Set by")
    for key, option in report["options"].items():
        value = "unset" if option["value"] is None else json.dumps(option["value"])
        say(f"{key:<23}{value:<23} {option['source']}")
