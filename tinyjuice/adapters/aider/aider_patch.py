"""Runs Aider with its command and lint output sent through the hook.

This is a script for Aider's interpreter, which may be older than ours and does not have tinyjuice:
    python aider_patch.py HOOK_AS_JSON AIDER [ARGUMENT ...]
Without AIDER it only checks that the patch fits.
"""

import functools
import inspect
import json
import os
import subprocess
import sys
from collections.abc import Callable
from typing import Any

_TIMEOUT_SECONDS = 30
_LINT_HEADER = "## Running: "


def _compact(hook: list[str], command: str, exit_code: object, output: str, cwd: object) -> str:
    try:
        folder = os.path.abspath(str(cwd or "."))
        payload = {"command": command, "exit_code": exit_code, "cwd": folder, "output": output}
        request = json.dumps(payload).encode()
        done = subprocess.run(
            hook, input=request, capture_output=True, timeout=_TIMEOUT_SECONDS, check=True
        )
        return str(json.loads(done.stdout)["output"]) if done.stdout else output
    except Exception:  # whatever happened to tinyjuice, Aider goes on with the original
        return output


def _expect(function: Callable[..., Any], *parameters: str) -> None:
    if tuple(inspect.signature(function).parameters) != parameters:
        raise TypeError(f"{function.__qualname__} takes other arguments")


def _patch(hook: list[str]) -> None:
    """Nothing is replaced until everything has been found."""
    from aider import commands, linter
    from aider.coders import base_coder

    run_cmd, cmd_run = commands.run_cmd, commands.Commands.cmd_run
    to_lint_result = linter.Linter.errors_to_lint_result
    for function in (run_cmd, base_coder.run_cmd):
        _expect(function, "command", "verbose", "error_print", "cwd")
    _expect(cmd_run, "self", "args", "add_on_nonzero_exit")
    _expect(to_lint_result, "self", "rel_fname", "errors")
    _expect(linter.LintResult, "text", "lines")

    def run_compacted(only_failures: bool, command: str, *more: Any, **named: Any) -> Any:
        result = run_cmd(command, *more, **named)
        match result:
            case (exit_code, str(output)) if output and not (only_failures and exit_code == 0):
                return exit_code, _compact(hook, command, exit_code, output, named.get("cwd"))
        return result

    # Patched only during /run and /test: other users of `run_cmd`, like /diff, print to the user.
    @functools.wraps(cmd_run)
    def cmd_run_compacted(self: Any, args: str, add_on_nonzero_exit: bool = False) -> Any:
        commands.run_cmd = functools.partial(run_compacted, add_on_nonzero_exit)
        try:
            return cmd_run(self, args, add_on_nonzero_exit)
        finally:
            commands.run_cmd = run_cmd

    def to_compact_lint_result(self: Any, rel_fname: str, errors: str) -> Any:
        # Aider first finds the lines to show as source context, in the whole text.
        result = to_lint_result(self, rel_fname, errors)
        if result and result.text.startswith(_LINT_HEADER):
            header, gap, output = result.text.partition("\n\n")
            command, root = header.removeprefix(_LINT_HEADER), getattr(self, "root", None)
            result.text = header + gap + _compact(hook, command, 1, output, root)
        return result

    commands.Commands.cmd_run = cmd_run_compacted
    base_coder.run_cmd = functools.partial(run_compacted, False)
    linter.Linter.errors_to_lint_result = to_compact_lint_result


def _main() -> Any:
    # Python puts a script's folder on the path, and this one has modules that could shadow Aider's.
    here = os.path.dirname(os.path.realpath(__file__))
    sys.path = [entry for entry in sys.path if os.path.realpath(entry) != here]
    hook, sys.argv = json.loads(sys.argv[1]), sys.argv[2:]
    try:
        from aider.main import main

        _patch(hook)
    except Exception as error:
        reason = f"this Aider's internals are not the ones that tinyjuice knows ({error})"
        if not sys.argv:
            return reason
        print(f"tinyjuice: {reason}; running it unchanged", file=sys.stderr, flush=True)
        os.execv(sys.argv[0], sys.argv)
    return main() if sys.argv else 0


if __name__ == "__main__":
    sys.exit(_main())
