"""The EXIT trap that gives a failed command a view. It runs `exit_hook`."""

import json
import os
import shlex
import sys

from tinyjuice.adapters.bare_name import BY_NAME
from tinyjuice.adapters.claude_code import config, footer
from tinyjuice.adapters.command import BOOTSTRAP, Flags, hook_argv
from tinyjuice.base.hosts import HOOK_FLOOR
from tinyjuice.base.text import to_bytes

HOOK = f"{config.NAME}-exit"
# Git Bash could set the trap, but on Windows we cannot check whose file it would rewrite.
IS_POSSIBLE = sys.platform != "win32"
# The variables that say where our files and the host's are, and what the policy is.
VARIABLES = ("HOME", "TMPDIR", "XDG_", "TINYJUICE_", "CLAUDE_CONFIG_DIR", "CLAUDE_CODE_TMPDIR")
# Most failures print little, and for those the hook ends before it imports anything.
_BOOTSTRAP = f"import os; os.fstat(1).st_size < {HOOK_FLOOR} and os._exit(0); {BOOTSTRAP}"
# The script that the host gave its shell, which holds the agent's command.
_SCRIPT = '"${BASH_EXECUTION_STRING-${ZSH_EXECUTION_STRING-}}"'


def set_for(session: str, flags: Flags, settings: config.Settings) -> None:
    """Add the trap to the file that the host's shell runs before each command."""
    path = os.environ.get("CLAUDE_ENV_FILE")
    if not path or not IS_POSSIBLE:
        return
    environment = {name: value for name, value in os.environ.items() if name.startswith(VARIABLES)}
    hook = hook_argv(HOOK, "--program", flags.program, "--session", session, bootstrap=_BOOTSTRAP)
    hook += ["--kept-chars", str(settings.failure_chars())]
    hook += ["--environment", json.dumps(environment)]
    hook += [BY_NAME] if flags.has(BY_NAME) else []
    hook += [] if footer.may_retrieve(flags.program, "Bash", settings) else ["--lossless"]
    # A trap that does not call `exit` keeps the status, and the braces hide it from `set -x`.
    # The shell closes its output while the hook runs, so that the hook can detect other writers.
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
