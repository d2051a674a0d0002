"""Claude Code's settings, as far as they bear on a view."""

import contextlib
import json
import os
import sys

from tinyjuice.adapters import Json
from tinyjuice.adapters.claude_code import EVENT, config_dir
from tinyjuice.adapters.payloads import value_at
from tinyjuice.base import limits
from tinyjuice.base.record import Record

NAME, PROGRAM = "claude-code", "claude"
START_EVENT = "SessionStart"
RESET_EVENTS = (START_EVENT, "PreCompact")
GUARD_EVENT, GUARDED_TOOL = "PreToolUse", "Write"
# Flags of the hook at a session's start. The first sets the exit trap. The second records that the
# user declined it, for the plugin and for the next `install`.
FAILURES, NO_FAILURES = "--failures", "--no-failures"
# The words after `/compact` that ask for ageing: the user's, and the mod's once the cache is cold.
AGE, AGE_WHEN_COLD = "tinyjuice", "tinyjuice idle"
# The provider's own way to drop old results, which a user can add to every request.
CLEARING_EDIT = "clear_tool_uses"
MANAGED_DIR = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": r"C:\Program Files\ClaudeCode",
}.get(sys.platform, "/etc/claude-code")
DEFAULT_SHELL_CHARS = 30_000
# The host holds `bashOutputMaxChars` within these.
LOWEST_SHELL_CHARS, _HIGHEST_SHELL_CHARS = 4_000, 128_000


def is_task_output(path: str) -> bool:
    """Whether this is named like the file that the host gives a command as its output."""
    folder, name = os.path.split(path)
    return os.path.basename(folder) == "tasks" and name.endswith(".output")


def plain_instructions(typed: str | None) -> str:
    return " ".join((typed or "").lower().split())


def server_clears_results() -> bool:
    """Whether the user has asked the provider to clear old results. No transcript shows which."""
    return CLEARING_EDIT in os.environ.get("CLAUDE_CODE_EXTRA_BODY", "")


def managed_files() -> list[str]:
    """An administrator's settings, which win over all others."""
    extra = os.path.join(MANAGED_DIR, "managed-settings.d")
    names = sorted(os.listdir(extra)) if os.access(extra, os.R_OK) else []
    dropped_in = [os.path.join(extra, name) for name in names if name.endswith(".json")]
    from_server = os.path.join(config_dir(), "remote-settings.json")  # the host's last download
    return [os.path.join(MANAGED_DIR, "managed-settings.json"), *dropped_in, from_server]


class Settings(Record):
    # Each file's content by its path. A later one wins.
    files: dict[str, Json]

    def each(self, *keys: str) -> dict[str, object]:
        """The value under these nested keys, for each file that has one."""
        found = {path: value_at(content, *keys) for path, content in self.files.items()}
        return {path: value for path, value in found.items() if value is not None}

    def value(self, *keys: str) -> object:
        return next(reversed(self.each(*keys).values()), None)

    def texts(self, *keys: str) -> list[str]:
        """A list of strings, which the host joins across files."""
        lists = (value for value in self.each(*keys).values() if isinstance(value, list))
        return [text for value in lists for text in value if isinstance(text, str)]

    def managed(self) -> "Settings":
        """Only what an administrator set."""
        return Settings({path: self.files[path] for path in managed_files() if path in self.files})

    def shell_chars(self) -> int | None:
        """The most of a command's output that the user lets the host show, if they set that."""
        if isinstance(chosen := self.value("bashOutputMaxChars"), int):
            return min(max(chosen, LOWEST_SHELL_CHARS), _HIGHEST_SHELL_CHARS)
        return None

    def failure_chars(self) -> int:
        """How much of a failed command's output the host keeps, before it shows the two ends."""
        chosen = self.shell_chars() or limits.from_variable("BASH_MAX_OUTPUT_LENGTH")
        return chosen or DEFAULT_SHELL_CHARS

    def declines_failures(self) -> bool:
        return NO_FAILURES in json.dumps(self.each("hooks", START_EVENT))

    def has_personal_hook(self) -> bool:
        """Whether an entry of ours that is not a project's shared one can run."""
        from tinyjuice.adapters import personal_hook

        return any(personal_hook.runs_from(path, EVENT) for path in self.files)


def load(project: str | None = None) -> Settings:
    """A file that is missing or does not parse is left out, as the host leaves it out."""
    folder = os.path.join(project or os.environ.get("CLAUDE_PROJECT_DIR", "."), ".claude")
    own = [os.path.join(folder, name) for name in ("settings.json", "settings.local.json")]
    files = {}
    for path in (os.path.join(config_dir(), "settings.json"), *own, *managed_files()):
        if os.path.isfile(path):
            with contextlib.suppress(OSError, ValueError), open(path, "rb") as file:
                files[path] = json.load(file)
    return Settings(files)
