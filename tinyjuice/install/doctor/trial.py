"""Runs an installed hook on a sample as its host would, then runs the footer's command."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tinyjuice.adapters import hook_line
from tinyjuice.adapters.command import BOOTSTRAP, QUIET_BOOTSTRAP, Flags, hook_argv
from tinyjuice.base.text import from_bytes, to_bytes
from tinyjuice.install import commands
from tinyjuice.install.host import Finding, Hook, Scope, Status
from tinyjuice.install.installer import Installer

_TIMEOUT_SECONDS = 30
_FAILURE = "FAILED tests/test_doctor.py::test_sample - assert 3 == 2"
_SAMPLE = "\n".join(
    (
        "============================= test session starts ==============================",
        "collected 151 items",
        *(f"tests/test_doctor.py::test_case_{n} PASSED" for n in range(150)),
        "tests/test_doctor.py::test_sample FAILED",
        "=========================== short test summary info ============================",
        _FAILURE,
        "======================== 1 failed, 150 passed in 0.52s =========================",
    )
)
_FOOTER_COMMAND = re.compile(r"\[compact view\][^:\n]*: (.*tinyjuice retrieve \d+)")


class _TrialError(Exception):
    pass


class _StoodAsideError(_TrialError):
    """The hook ran, and neither answered nor complained."""


def run(host: Installer, hook: Hook, is_obstructed: bool) -> Finding:
    """`is_obstructed` says that the host's own checks found a cause for the hook to do nothing."""
    subject, reinstall = host.name, commands.reinstall(host.name, hook.scope)
    argv = hook_line.words(hook.command)
    if argv and shutil.which(argv[0]) is None:
        if argv[0] == "tinyjuice":
            fix = f"put tinyjuice on PATH, or run `tinyjuice install {host.name}`"
            return Finding(subject, Status.BROKEN, f"{hook.path} needs tinyjuice on PATH", fix)
        return Finding(subject, Status.BROKEN, f"stale path in {hook.path}: {argv[0]}", reinstall)
    if hook.scope is not Scope.USER and not _runs_only_us(host, hook):
        message = f"{hook.path} has a command that this installation did not write; it was not run"
        return Finding(subject, Status.WARNING, message, f"read it, or {reinstall}")
    try:
        with tempfile.TemporaryDirectory() as scratch:
            size = _try(host, hook, Path(scratch))
    except (_TrialError, OSError) as error:
        if is_obstructed and isinstance(error, _StoodAsideError):
            message = f"the hook in {hook.path} left the sample as it was"
            fix = f"mend what is broken for {host.name} below, then run `tinyjuice doctor` again"
            return Finding(subject, Status.WARNING, message, fix)
        return Finding(subject, Status.BROKEN, f"the hook in {hook.path}: {error}", reinstall)
    sizes = f"{len(_SAMPLE):,} characters became {size:,}"
    return Finding(subject, Status.OK, f"the hook in {hook.path} works: {sizes}, and came back")


def _runs_only_us(host: Installer, hook: Hook) -> bool:
    """A file in a repository may have come with a clone, and doctor must not run its code."""
    command, argv = hook.command, _unmuted_words(hook)
    starts = (hook_argv(host.name), ["tinyjuice", "hook", host.name])
    programs = (Flags().program, commands.program(), commands.program(powershell=False))
    return (
        (not hook.needs_shell or command == hook_line.line(argv, hook_line.is_powershell(command)))
        and any(argv[: len(start)] == start for start in starts)
        and Flags(argv).program in programs
    )


def _unmuted_words(hook: Hook) -> list[str]:
    return [
        BOOTSTRAP if word == QUIET_BOOTSTRAP else word for word in hook_line.words(hook.command)
    ]


def _argv(command: str, hook: Hook) -> list[str]:
    """Runs a command as the host runs this hook. Where that takes no shell, there may be none."""
    if not hook.needs_shell:
        return shlex.split(command)
    if hook_line.is_powershell(hook.command):
        return ["powershell", "-NoProfile", "-Command", command]
    return ["sh", "-c", command]


def _try(host: Installer, hook: Hook, scratch: Path) -> int:
    """The length of the sample's view."""
    payload = host.sample("pytest -v", _SAMPLE, scratch)
    if hook.matcher and not _matches(hook.matcher, payload["tool_name"]):
        raise _TrialError(f"its matcher leaves out the shell tool, {payload['tool_name']}")
    env = _environment(scratch) | host.sample_environment(scratch)
    line = hook_line.unmuted(hook.command) if hook.needs_shell else shlex.join(_unmuted_words(hook))
    reply, errors = _run(_argv(line, hook), scratch, env, json.dumps(payload) + "\n")
    if not reply.strip():
        raise (_TrialError if errors else _StoodAsideError)(f"it gave no reply{errors}")
    try:
        texts = list(_texts(json.loads(reply), scratch))
    except ValueError:
        raise _TrialError(f"its reply is not JSON: {reply[:80]!r}") from None
    for text in texts:
        if _FAILURE in text and (found := _FOOTER_COMMAND.search(text)):
            command = found[1].removeprefix(host.footer_prefix)
            original, errors = _run(_argv(command, hook), scratch, env)
            if original.replace("\r\n", "\n").strip() != _SAMPLE:
                raise _TrialError(f"`{command}` did not give the original back{errors}")
            return len(text)
    raise _TrialError("its reply holds no view of the sample")


def _matches(matcher: str, tool: str) -> bool:
    try:
        return re.search(matcher, tool) is not None
    except re.error:
        return False


def _texts(reply: object, scratch: Path) -> Iterator[str]:
    """Every string in a reply. Some hosts are given the view as the name of a file."""
    if isinstance(reply, dict | list):
        for value in reply.values() if isinstance(reply, dict) else reply:
            yield from _texts(value, scratch)
    elif isinstance(reply, str) and reply.startswith('{"'):  # a result that is itself JSON
        yield from _texts(json.loads(reply), scratch)
    elif isinstance(reply, str):
        is_file = reply.startswith(str(scratch)) and os.path.isfile(reply)
        yield from_bytes(Path(reply).read_bytes()) if is_file else reply


def _environment(scratch: Path) -> dict[str, str]:
    """The default policy and a store of its own: a failure has one cause, and is not counted."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("TINYJUICE_")}
    env |= {"TINYJUICE_LEDGER": "0", "TINYJUICE_CCR_DIR": str(scratch / "store")}
    (scratch / ".git").mkdir(exist_ok=True)  # ends the search for a project's policy and rules
    return env | {"XDG_CONFIG_HOME": str(scratch)}


def _run(argv: list[str], scratch: Path, env: dict[str, str], stdin: str = "") -> tuple[str, str]:
    """What a command printed, and its last line of errors as the end of a sentence."""
    try:
        done = subprocess.run(
            argv,
            input=to_bytes(stdin),
            capture_output=True,
            cwd=scratch,
            env=env,
            timeout=_TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise _TrialError(f"it did not end within {_TIMEOUT_SECONDS} s") from None
    complaint = from_bytes(done.stderr).strip().rpartition("\n")[2]
    return from_bytes(done.stdout), f" ({complaint})" if complaint else ""
