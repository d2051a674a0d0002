"""What a release shows its users, read in the same way from that release and from today's code."""

import inspect
import json
import sys
from unittest import mock

import typer

import tinyjuice
from tinyjuice.entry import main

NAMES = [f"tests/test_shop.py::test_case_{n} PASSED" for n in range(200)]
FAILURE = "FAILED tests/test_shop.py::test_refund - assert 3 == 2"
LOG = "\n".join(["=== test session starts ===", *NAMES, FAILURE, "=== 1 failed, 200 passed ===\n"])
SEEDED = "".join(f"inserted row {n} of users\n" for n in range(200)) + "seeded 1 table\n"
PRINT_LOG = [sys.executable, "-c", f"print({LOG!r})"]
_SHELL_CALL = {"toolName": "exec", "command": "pytest -v", "stdout": LOG, "exitCode": 1}
_GENERIC = {"output": LOG, "tool": "shell", "command": "pytest -v", "exit_code": 1, "cwd": "."}
_GENERIC |= {"path": "a", "mime": "text/plain", "query": "refund", "session": "s"}
_GENERIC |= {"max_chars": 5000}
_JSON = ["--format", "json"]

# Each command that answers in JSON, with its arguments and its standard input.
JSON_COMMANDS = {
    "hook generic": (["hook", "generic", "--lines"], json.dumps(_GENERIC)),
    "reduce": (
        [
            *("reduce", "-", "--kind", "log", "--command", "pytest -v", "--exit-code", "1"),
            *("--query", "refund", "--max-inline-chars", "5000", *_JSON),
        ],
        LOG,
    ),
    "reduce-json": (
        ["reduce-json", "--trace", "--store", "--no-stats", "--source", "ci"],
        json.dumps({"input": _SHELL_CALL, "options": {"maxInlineChars": 5000}}),
    ),
    "wrap": (["wrap", *_JSON, "--trace", "--no-stats", "--", *PRINT_LOG], ""),
    "explain": (["explain", "terraform plan", *_JSON], ""),
    "verify": (["verify", *_JSON], ""),
    "ls": (["ls", *_JSON], ""),
    "stats": (["stats", "--since", "2020-01-01", *_JSON], ""),
    "discover": (["discover", *_JSON], ""),
    "replay": (["replay", "transcript.jsonl", "--failures", *_JSON], ""),
    "doctor": (["doctor", *_JSON], ""),
}


def fields(value, path=""):
    """The path of every field in a JSON value, such as `.findings[].status`."""
    if isinstance(value, list):
        return {found for item in value for found in fields(item, f"{path}[]")}
    if not isinstance(value, dict):
        return set()
    # The keys of `by_day` and its like are data.
    is_data = path.rpartition(".")[2].startswith("by_")
    named = [(f"{path}.{'*' if is_data else key}", item) for key, item in value.items()]
    return {found for name, item in named for found in (name, *fields(item, name))}


def library():
    """For each public name, its arguments, fields or members in order, with their defaults."""
    return {name: _parts(getattr(tinyjuice, name)) for name in tinyjuice.__all__}


def _parts(public):
    if hasattr(public, "__members__"):
        return [f"{member.name}={member.value!r}" for member in public]
    if inspect.isclass(public):
        empty = inspect.Parameter.empty
        defaults = {name: getattr(public, name, empty) for name in inspect.get_annotations(public)}
    else:
        defaults = {name: p.default for name, p in inspect.signature(public).parameters.items()}
    return [n if d is inspect.Parameter.empty else f"{n}={d!r}" for n, d in defaults.items()]


def commands():
    """For each command, every spelling of its flags."""
    with (
        mock.patch.object(typer.Typer, "__call__", autospec=True) as started,
        mock.patch.object(sys, "argv", ["tinyjuice"]),
    ):
        main()
    root = typer.main.get_command(started.call_args.args[0])
    return {
        name: sorted(
            flag
            for parameter in command.params
            for flag in (*parameter.opts, *parameter.secondary_opts)
            if flag.startswith("-")
        )
        for name, command in {"": root, **root.commands}.items()
    }
