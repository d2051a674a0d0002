"""The setting in Codex's config.toml that takes tools out of scripts, where no hook can help."""

import re
from typing import Any

import tomlkit

from tinyjuice.adapters import Json
from tinyjuice.adapters.payloads import value_at
from tinyjuice.install.host import SettingsError
from tinyjuice.install.toml_text import parse

KEY = "direct_only_tool_namespaces"
SHELL_NAMESPACE = "functions"

_TABLES = ("features", "code_mode")
KEYS = (*_TABLES, KEY)
# Tells uninstall which names are ours. It is a line of its own, because
# an inline table cannot hold a comment.
_RECORD = f"# tinyjuice added to {KEY}: "
_RECORD_LINE = re.compile(rf"^{_RECORD}([\w ]*)(?:\r?\n|\Z)", re.MULTILINE)


def missing(listed: object, servers: list[str]) -> list[str]:
    """The namespaces, of the shell and these servers, whose tools are still called from scripts."""
    wanted = [SHELL_NAMESPACE, *("mcp__" + re.sub("[^A-Za-z0-9]", "_", name) for name in servers)]
    return [
        one for one in dict.fromkeys(wanted) if not isinstance(listed, list) or one not in listed
    ]


def is_kept(text: str) -> bool:
    """Whether the shell is still called from scripts, and install never changed that."""
    return not _recorded(text) and bool(missing(value_at(parse(text), *KEYS), []))


def add(text: str, servers: list[str]) -> str:
    config = parse(text)
    if not (names := missing(value_at(config, *KEYS), servers)):
        return text
    _check_types(config)
    recorded = " ".join(dict.fromkeys([*_recorded(text), *names]))
    text = _RECORD_LINE.sub("", text)
    text += "\n" if text and not text.endswith("\n") else ""
    listed = value_at(config, *KEYS)
    # Appending a table moves none of the user's lines. That is illegal if the file has the table
    # already, or writes `features` inline, and then tomlkit edits it in place.
    changed = f"{text}[{'.'.join(_TABLES)}]\n{tomlkit.dumps({KEY: names})}"
    try:
        parse(changed)
    except SettingsError:
        document: Any = tomlkit.parse(text)
        table = document["features"].setdefault("code_mode", tomlkit.inline_table())
        if listed is None:
            table[KEY] = names
        else:
            table[KEY].extend(names)
        parse(changed := tomlkit.dumps(document))
    return f"{changed}{_RECORD}{recorded}\n"


def remove(text: str) -> str:
    if not (names := _recorded(text)):
        return text
    listed = value_at(parse(text), *KEYS)
    text = _RECORD_LINE.sub("", text)
    if not isinstance(listed, list):
        return text
    document: Any = tomlkit.parse(text)
    table = document["features"]["code_mode"]
    for name in set(names).intersection(map(str, listed)):
        table[KEY].remove(name)
    if not table[KEY]:
        del table[KEY]
    is_empty, text = not table, tomlkit.dumps(document)
    # As text, because tomlkit would take the comments after an empty table away with it.
    return text.replace(f"[{'.'.join(_TABLES)}]\n", "", 1) if is_empty else text


def _recorded(text: str) -> list[str]:
    return " ".join(_RECORD_LINE.findall(text)).split()


def _check_types(config: Json) -> None:
    for depth, kind in enumerate((dict, dict, list), 1):
        value = value_at(config, *KEYS[:depth])
        if isinstance(value, bool) and depth == len(_TABLES):
            table = f"code_mode = {{ enabled = {str(value).lower()} }}"
            raise SettingsError(f"write the feature as `{table}`, or use --keep-code-mode")
        if not isinstance(value, kind | None):
            needed = "a table" if kind is dict else "an array"
            raise SettingsError(f"`{'.'.join(KEYS[:depth])}` must be {needed}")
