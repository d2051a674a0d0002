"""What Gemini's settings and policies say of the two tools that a view depends on.

A view reaches the model through `read_file`, and if that call is refused the output is gone. So
whatever might refuse it counts, even in a file that Gemini would not trust or load.
"""

import json
import os
import re
import sys
from collections.abc import Iterator

from tinyjuice.adapters import Json
from tinyjuice.adapters.gemini import config_dir
from tinyjuice.adapters.host_settings import blank_comments, last_to_set, text_of
from tinyjuice.adapters.payloads import list_at, read_saved, text_at

READER, SHELL = "read_file", "run_shell_command"

_USUAL_THRESHOLD = 40_000
_CLASS_NAMES = {READER: "ReadFileTool", SHELL: "ShellTool"}
_SYSTEM_FOLDERS = {
    "darwin": "/Library/Application Support/GeminiCli",
    "win32": r"C:\ProgramData\gemini-cli",
}
# A rule with no other keys holds for every call of its tool.
_PLAIN_KEYS = {"toolName", "decision", "priority", "denyMessage", "deny_message"}
_UNREADABLE = (OSError, ValueError, TypeError, AttributeError, LookupError, re.error)


def turns_off(settings: Json, tool: str) -> bool:
    """Whether settings, or an extension's manifest, take a tool away."""

    def is_in(*keys: str) -> bool:
        names = (str(name).partition("(")[0] for name in list_at(settings, *keys))
        return any(name in (tool, _CLASS_NAMES[tool], "*") for name in names)

    has_core = isinstance((settings.get("tools") or {}).get("core"), list)
    is_excluded = is_in("tools", "exclude") or is_in("excludeTools")
    return is_excluded or (has_core and not is_in("tools", "core"))


def is_for_retrieval(allowed: object) -> bool:
    """Whether an item of `tools.allowed` or `--allowed-tools` covers the footer's command."""
    return re.search(rf"\b{SHELL}(?:\(tinyjuice\b|,|$)", str(allowed)) is not None


class Restrictions:
    """What the settings and policies of one working folder forbid."""

    def __init__(self, cwd: str) -> None:
        # By file, why `read_file` might be refused.
        self.on_reader: dict[str, str] = {}
        self.has_shell = True
        # Whether a rule lets the model run `tinyjuice retrieve` unasked.
        self.allows_retrieval = False
        # The content of each settings file, by its path. A later one wins.
        self.settings: dict[str, Json] = {}
        system = _SYSTEM_FOLDERS.get(sys.platform, "/etc/gemini-cli")
        folders = [config_dir(), os.path.join(cwd, ".gemini")]
        extensions = [one for folder in folders for one in _extensions(folder)]
        self._policies = [os.path.join(one, "policies") for one in (system, *folders, *extensions)]

        main = os.environ.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or f"{system}/settings.json"
        defaults = os.path.join(os.path.dirname(main), "system-defaults.json")
        files = [os.environ.get("GEMINI_CLI_SYSTEM_DEFAULTS_PATH") or defaults]
        files += [*(os.path.join(folder, "settings.json") for folder in folders), main]
        for name in ("gemini-extension.json", "hooks/hooks.json"):
            files += [os.path.join(folder, name) for folder in extensions]
        for path in filter(os.path.isfile, files):
            self._read(path, cwd)
        for place in self._policies:
            for path in [place] if os.path.isfile(place) else _inside(place):
                if path.endswith(".toml"):
                    self._read(path, cwd)

    def threshold(self) -> int | None:
        """The most characters of a command's or MCP tool's output that Gemini passes on whole."""
        chosen = last_to_set(self.settings, "tools", "truncateToolOutputThreshold")[1]
        if not isinstance(chosen, int | float):
            return _USUAL_THRESHOLD
        return int(chosen) if chosen > 0 else None

    def switches_off(self, hook_name: str) -> str | None:
        """The file that stops the hook of this name, if one does."""
        path, is_enabled = last_to_set(self.settings, "hooksConfig", "enabled")
        lists = ((at, list_at(one, "hooksConfig", "disabled")) for at, one in self.settings.items())
        naming = next((at for at, names in lists if hook_name in names), None)
        return path if is_enabled is False else naming

    def _read(self, path: str, cwd: str) -> None:
        try:
            text = text_of(path)
            if path.endswith(".toml"):
                why = self._policy(text)
            else:
                self.settings[path] = json.loads(blank_comments(text).strip() or "{}")
                why = self._settings(self.settings[path], cwd)
        except _UNREADABLE:
            why = "cannot be read"
        if why:
            self.on_reader[path] = why

    def _settings(self, settings: Json, cwd: str) -> str | None:
        for key in ("policyPaths", "adminPolicyPaths"):
            places = (os.path.expanduser(str(place)) for place in list_at(settings, key))
            self._policies += [os.path.join(cwd, place) for place in places]
        self.has_shell &= not turns_off(settings, SHELL)
        self.allows_retrieval |= any(map(is_for_retrieval, list_at(settings, "tools", "allowed")))
        if turns_off(settings, READER):
            return f"turns {READER} off"
        if READER in list_at(settings, "tools", "confirmationRequired"):
            return f"asks before {READER}"
        matchers = (text_at(group, "matcher") for group in list_at(settings, "hooks", "BeforeTool"))
        if any(matcher == "*" or re.search(matcher or "", READER) for matcher in matchers):
            return f"has a BeforeTool hook that could refuse {READER}"
        if (settings.get("security") or {}).get("enableConseca"):
            return f"has a safety checker that could refuse {READER}"
        return None

    def _policy(self, text: str) -> str | None:
        self.allows_retrieval |= '"tinyjuice retrieve"' in text and '"allow"' in text
        if not any(sign in text for sign in (READER, '"*"', "'*'", "deny")):
            return None
        import tomllib

        policy = tomllib.loads(text)
        rules = policy.get("rule", [])
        self.has_shell &= not any(
            rule["decision"] == "deny" and rule.keys() <= _PLAIN_KEYS
            for rule in _in_force(rules, SHELL)
        )
        is_checked = any(_names(one, READER) for one in policy.get("safety_checker", ()))
        if is_checked or any(rule["decision"] != "allow" for rule in _in_force(rules, READER)):
            return f"has a rule that could refuse {READER}"
        return None


def _names(rule: Json, tool: str) -> bool:
    """Whether a rule can apply to the main agent's calls of a built-in tool."""
    names = rule.get("toolName", "*")
    is_named = bool({tool, "*"}.intersection([names] if isinstance(names, str) else names))
    return is_named and "mcpName" not in rule and "subagent" not in rule


def _in_force(rules: list[Json], tool: str) -> list[Json]:
    """A file's rules for a tool, except those below an unconditional rule's priority."""
    named = [rule for rule in rules if _names(rule, tool)]
    floor = max((one.get("priority", 0) for one in named if one.keys() <= _PLAIN_KEYS), default=0)
    return [rule for rule in named if rule.get("priority", 0) >= floor]


def _inside(folder: str) -> list[str]:
    names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    return [os.path.join(folder, name) for name in names]


def _extensions(folder: str) -> Iterator[str]:
    for extension in _inside(os.path.join(folder, "extensions")):
        yield extension
        # A linked extension keeps its files where it was written.
        if os.path.isfile(record := os.path.join(extension, ".gemini-extension-install.json")):
            fields = json.loads(read_saved(record))
            if fields.get("type") == "link":
                yield fields["source"]
