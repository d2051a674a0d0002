"""The EXIT trap that gives a failed command a view. `claude_code_exit` is what it runs."""

import json
import os
import shlex
import sys

from tinyjuice.adapters.bare_name import BY_NAME
from tinyjuice.adapters.claude_code import config, footer
from tinyjuice.adapters.command import Flags, hook_argv
from tinyjuice.base.text import to_bytes

HOOK = f"{config.NAME}-exit"
# Git Bash has the trap, but Windows gives no way to check the file that it would rewrite.
IS_POSSIBLE = sys.platform != "win32"
# The variables that say where our files and the host's are, and what the policy is.
VARIABLES = ("HOME", "TMPDIR", "XDG_", "TINYJUICE_", "CLAUDE_CONFIG_DIR", "CLAUDE_CODE_TMPDIR")
# The host's script has the agent's command in it.
_SCRIPT = '"${BASH_EXECUTION_STRING-${ZSH_EXECUTION_STRING-}}"'


def set_for(session: str, flags: Flags, settings: config.Settings) -> None:
    """Add the trap to the file that the host's shell runs before each command."""
    path = os.environ.get("CLAUDE_ENV_FILE")
    if not path or not IS_POSSIBLE:
        return
    environment = {name: value for name, value in os.environ.items() if name.startswith(VARIABLES)}
    hook = hook_argv(HOOK, "--program", flags.program, "--session", session)
    hook += ["--kept-chars", str(_kept_chars(settings)), "--environment", json.dumps(environment)]
    hook += [BY_NAME] if flags.has(BY_NAME) else []
    hook += ["--lossless"] if footer.is_walled_off(settings) else []
    # A trap that does not call `exit` keeps the status, and the braces hide it from `set -x`.
    # The shell closes its output while the hook runs, so that the hook can tell who else has it.
    action = (
        "{ __tinyjuice=$?; set +evx; } 2>/dev/null; [ $__tinyjuice = 0 ] || { exec 2>/dev/null;"
        f" {shlex.join(hook)} --exit-code $__tinyjuice <<<{_SCRIPT} & exec >/dev/null; wait $!; }}"
    )
    # A shell has one EXIT trap, and another tool's is left in place.
    line = f'\ncase "$(trap)" in *EXIT*) ;; *) trap {shlex.quote(action)} EXIT ;; esac\n'
    with open(path, "a+b") as file:
        file.seek(0)
        if to_bytes(line) not in file.read():  # a compacted session starts again
            file.write(to_bytes(line))


def _kept_chars(settings: config.Settings) -> int:
    """How much of a failure the host keeps, which the user may have changed."""
    kept = os.environ.get("BASH_MAX_OUTPUT_LENGTH", "")
    return settings.shell_chars() or (int(kept) if kept.isdecimal() else config.DEFAULT_SHELL_CHARS)
