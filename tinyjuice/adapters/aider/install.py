"""Aider has no hooks. Plain `aider` can have a wrapper around its test and lint commands."""

import re
import shlex
import shutil
import sys
from pathlib import Path

from tinyjuice.adapters import Json, hook_line
from tinyjuice.adapters.aider import HOOK_FILE, config, launch
from tinyjuice.adapters.aider.config import Command
from tinyjuice.adapters.aider.hook import NAME, RUN, WRAPPED
from tinyjuice.adapters.bare_name import BARE_NAME
from tinyjuice.install import commands, rivals, settings
from tinyjuice.install.host import (
    Coverage,
    Edit,
    Finding,
    Hook,
    Scope,
    SettingsError,
    Setup,
    Status,
)
from tinyjuice.install.installer import Installer

# The wrapper's shell holds the command's output and status, so both survive if tinyjuice fails.
# $1 is the command. Aider appends the file to lint, which becomes $2.
_RUN_TEST = 'o=$("${SHELL:-sh}" -c "$1" 2>&1)'
_RUN_LINT = r'o=$(sh -c "$1 \"\$0\"" "$2" 2>&1)'
_BEFORE_PROGRAM = r'; s=$?; v=$(printf "%s\0%s\0%s\0%s\n" $s "$1" "$2" "$o" | '
_AFTER_PROGRAM = rf' {WRAPPED} 2>/dev/null) || v=; printf "%s\n" "${{v:-$o}}"; exit $s'


def _split(command: Command) -> tuple[str, str | None, str]:
    """A lint command's language, the tinyjuice in its wrapper if it has one, and the rest."""
    language = re.match(r"[a-z]+:\s*", command.text) if command.is_lint else None
    prefix = language[0] if language else ""
    rest = command.text.removeprefix(prefix)
    match hook_line.words(rest):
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


class Aider(Installer):
    name, title = NAME, "Aider"
    covers = Coverage(tools="commands, tests, lint")
    project_file = HOOK_FILE
    launcher = staticmethod(launch.launch)
    footer_prefix = RUN

    def is_present(self) -> bool:
        return shutil.which(self.program) is not None or (self.home() / ".aider").is_dir()

    def edits(self, setup: Setup) -> list[Edit]:
        program = commands.program() if setup.scope is Scope.USER else BARE_NAME

        def add(text: str) -> str:
            return config.edited(text, lambda command: _wrapped(command, program))

        def remove(text: str) -> str:
            return config.edited(text, lambda one: _wrapped(one, None)) if WRAPPED in text else text

        return [Edit(self.path(setup.scope), add, remove)]

    def hooks_in(self, path: Path, scope: Scope) -> list[Hook]:
        with settings.naming(path):
            text = settings.text_of(path)
            found = [_split(one)[1] for one in config.commands(text)] if WRAPPED in text else []
        argvs = ([*hook_line.words(program), "hook", NAME] for program in found if program)
        return [Hook(path, scope, hook_line.line(argv, commands.POWERSHELL)) for argv in argvs]

    def hooks(self) -> list[Hook]:
        """One at most: a command is wrapped once, and the project's file wins."""
        return super().hooks()[-1:]

    def _texts(self) -> dict[Scope, str]:
        found = {}
        for scope, path in self.paths().items():
            with settings.naming(path):
                found[scope] = settings.text_of(path)
        return found

    def _unwrapped_scopes(self) -> list[Scope]:
        key, texts = re.compile(r"^(test|lint)-cmd:", re.MULTILINE), self._texts()
        return [scope for scope, text in texts.items() if key.search(text) and WRAPPED not in text]

    def notes(self, setup: Setup) -> list[str]:
        texts = self._texts()
        said = [
            "Plain `aider` now gets views of the test and lint commands in that file."
            if WRAPPED in texts.get(setup.scope, texts[Scope.USER])
            else f"{self.path(setup.scope)} has no test-cmd or lint-cmd to wrap."
        ]
        said += [
            f"To wrap the commands in {self.path(scope)}, {commands.reinstall(NAME, scope)}."
            for scope in self._unwrapped_scopes()
            if scope is not setup.scope
        ]
        launcher = "Start Aider as `tinyjuice aider [its arguments]`, which needs no settings,"
        return [*said, f"{launcher} to cover /run, /test, auto-test, suggested commands and lint."]

    def sample(self, command: str, output: str, scratch: Path) -> Json:
        return {"command": command, "exit_code": 0, "cwd": str(scratch), "output": output}

    def findings(self) -> list[Finding]:
        found = []
        for scope, text in self._texts().items():
            found += rivals.named_in(NAME, self.path(scope), re.sub(r"(?m)^\s*#.*", "", text))
        for scope in self._unwrapped_scopes():
            message = f"plain `aider` gets no views of the commands in {self.path(scope)}"
            found.append(Finding(NAME, Status.TIP, message, commands.reinstall(NAME, scope)))
        if (aider := launch.find_aider()) is None:
            return found
        if problem := launch.problem(aider):
            fix = f"upgrade tinyjuice, or {commands.reinstall(NAME)} and use plain `aider`"
            return [*found, Finding(NAME, Status.BROKEN, f"`tinyjuice aider`: {problem}", fix)]
        return [*found, Finding(NAME, Status.OK, f"`tinyjuice aider` can launch {aider}")]


INSTALLER = Aider()
