"""Aider has no hooks. Plain `aider` can have a wrapper around its test and lint commands."""

import re
import shlex
import sys
from pathlib import Path

from tinyjuice.adapters import Json
from tinyjuice.adapters.aider import config as aider_config
from tinyjuice.adapters.aider import hook as adapter
from tinyjuice.adapters.aider import launch as aider_launch
from tinyjuice.adapters.aider import wrapped_hook as aider_wrapped
from tinyjuice.adapters.aider.config import Command
from tinyjuice.adapters.aider.hook import WRAPPED
from tinyjuice.install import commands, hook_table, settings
from tinyjuice.install.host import (
    Coverage,
    Edit,
    Finding,
    Hook,
    Installer,
    Scope,
    SettingsError,
    Setup,
    Status,
    project_root,
)

NAME = adapter.NAME
_SCOPES = (Scope.USER, Scope.PROJECT)

# The shell runs the command and keeps its output and status, so neither depends on tinyjuice.
# $1 is the command. Aider appends the file to lint, which becomes $2.
_RUN_TEST = 'o=$("${SHELL:-sh}" -c "$1" 2>&1)'
_RUN_LINT = r'o=$(sh -c "$1 \"\$0\"" "$2" 2>&1)'
_BEFORE_PROGRAM = r'; s=$?; v=$(printf "%s\0%s\0%s\0%s\n" $s "$1" "$2" "$o" | '
_AFTER_PROGRAM = rf' {WRAPPED} 2>/dev/null) || v=; printf "%s\n" "${{v:-$o}}"; exit $s'


def home() -> Path:
    return Path.home() / ".aider"


def _path(scope: Scope) -> Path:
    return (Path.home() if scope is Scope.USER else project_root()) / ".aider.conf.yml"


def _split(command: Command) -> tuple[str, str | None, str]:
    """A lint command's language, the tinyjuice in its wrapper if it has one, and the rest."""
    language = re.match(r"[a-z]+:\s*", command.text) if command.is_lint else None
    prefix = language[0] if language else ""
    rest = command.text.removeprefix(prefix)
    match commands.words(rest):
        case ["sh", "-c", script, "sh", inner] if script.endswith(_AFTER_PROGRAM):
            return prefix, script.removesuffix(_AFTER_PROGRAM).partition(_BEFORE_PROGRAM)[2], inner
    return prefix, None, rest


def _wrapped(command: Command, program: str | None) -> str:
    prefix, _, inner = _split(command)
    if program is None:
        return prefix + inner
    if sys.platform == "win32":
        raise SettingsError("wrapping a command needs a POSIX shell; use `tinyjuice aider`")
    script = (_RUN_LINT if command.is_lint else _RUN_TEST) + _BEFORE_PROGRAM + program
    return prefix + shlex.join(["sh", "-c", script + _AFTER_PROGRAM, "sh", inner])


def edits(setup: Setup) -> list[Edit]:
    # A project's file is shared, so it finds each teammate's tinyjuice on PATH.
    program = commands.program() if setup.scope is Scope.USER else "tinyjuice"

    def add(text: str) -> str:
        return aider_config.edited(text, lambda command: _wrapped(command, program))

    def remove(text: str) -> str:
        return aider_config.edited(text, lambda c: _wrapped(c, None)) if WRAPPED in text else text

    return [Edit(_path(setup.scope), add, remove)]


def _files() -> dict[Scope, str]:
    """The text of each file, the one that wins first. In the home folder there is only one."""
    found = {}
    for scope in (Scope.PROJECT, Scope.USER) if len(set(map(_path, _SCOPES))) > 1 else _SCOPES[:1]:
        with settings.naming(_path(scope)):
            found[scope] = settings.text_of(_path(scope))
    return found


def _unwrapped_scopes() -> list[Scope]:
    key = re.compile(r"^(test|lint)-cmd:", re.MULTILINE)
    return [scope for scope, text in _files().items() if key.search(text) and WRAPPED not in text]


def _advice(scope: Scope) -> str:
    return f"run `tinyjuice install {NAME} --scope {scope}`"


def notes(setup: Setup) -> list[str]:
    files = _files()
    said = [
        "Plain `aider` now gets views of the test and lint commands in that file."
        if WRAPPED in files.get(setup.scope, files[Scope.USER])
        else f"{_path(setup.scope)} has no test-cmd or lint-cmd to wrap."
    ]
    others = (scope for scope in _unwrapped_scopes() if scope is not setup.scope)
    said += [f"To wrap the commands in {_path(scope)}, {_advice(scope)}." for scope in others]
    launcher = "Start Aider as `tinyjuice aider [its arguments]`, which needs no settings,"
    return [*said, f"{launcher} to cover /run, /test, auto-test, suggested commands and lint."]


def hooks() -> list[Hook]:
    """One at most: a command is wrapped once, however many files name one."""
    for scope, text in _files().items():
        with settings.naming(_path(scope)):
            for command in aider_config.commands(text) if WRAPPED in text else ():
                if program := _split(command)[1]:
                    argv = [*commands.words(program), "hook", NAME]
                    return [Hook(_path(scope), scope, commands.line(argv))]
    return []


def sample(command: str, output: str, scratch: Path) -> Json:
    return {"command": command, "exit_code": 0, "cwd": str(scratch), "output": output}


def findings() -> list[Finding]:
    found = []
    for scope, text in _files().items():
        found += hook_table.rivals_in(NAME, _path(scope), re.sub(r"(?m)^\s*#.*", "", text))
    for scope in _unwrapped_scopes():
        message = f"plain `aider` gets no views of the commands in {_path(scope)}"
        found.append(Finding(NAME, Status.TIP, message, _advice(scope)))
    if (aider := aider_launch.find_aider()) is None:
        return found
    if problem := aider_launch.problem(aider):
        fix = f"upgrade tinyjuice, or run `tinyjuice install {NAME}` and use plain `aider`"
        return [*found, Finding(NAME, Status.BROKEN, f"`tinyjuice aider`: {problem}", fix)]
    return [*found, Finding(NAME, Status.OK, f"`tinyjuice aider` can launch {aider}")]


INSTALLER = Installer(
    adapter=adapter,
    program="aider",
    home=home,
    edits=edits,
    notes=notes,
    hooks=hooks,
    sample=sample,
    findings=findings,
    coverage=lambda: Coverage(tools="commands, tests, lint"),
    scopes=_SCOPES,
    shell_adapter=aider_wrapped,
    launcher=aider_launch.launch,
    footer_prefix=adapter.RUN,
)
