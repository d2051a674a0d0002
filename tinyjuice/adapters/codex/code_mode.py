"""The setting in Codex's config.toml that takes tools out of scripts, where no hook can help."""

import re
from typing import Any

import tomlkit

from tinyjuice.adapters import Json
from tinyjuice.install.host import SettingsError
from tinyjuice.install.toml_text import parse

KEY = "direct_only_tool_namespaces"
SHELL_NAMESPACE = "functions"

_TABLES = ("features", "code_mode")
# On a line of its own, because an inline table cannot hold a comment.
_RECORD = f"# tinyjuice added to {KEY}: "
_RECORD_LINE = re.compile(rf"^{_RECORD}([\w ]*)(?:\r?\n|\Z)", re.MULTILINE)


def value_at(config: Json, *keys: str) -> Any:
    value: Any = config
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def missing(config: Json) -> list[str]:
    """The namespaces whose tools the model still calls from scripts."""
    servers, listed = config.get("mcp_servers"), value_at(config, *_TABLES, KEY)
    names = servers if isinstance(servers, dict) else ()
    wanted = [SHELL_NAMESPACE, *("mcp__" + re.sub("[^A-Za-z0-9]", "_", name) for name in names)]
    return [name for name in wanted if not isinstance(listed, list) or name not in listed]


def is_kept(text: str) -> bool:
    """Whether the shell is still called from scripts, and install never changed that."""
    return not _recorded(text) and SHELL_NAMESPACE in missing(parse(text))


def add(text: str) -> str:
    config = parse(text)
    if not (names := missing(config)):
        return text
    _check_types(config)
    recorded = " ".join(dict.fromkeys([*_recorded(text), *names]))
    text = _RECORD_LINE.sub("", text)
    text += "\n" if text and not text.endswith("\n") else ""
    listed = value_at(config, *_TABLES, KEY)
    # A table at the end moves none of the user's lines, but is not legal beside every spelling.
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
    listed = value_at(parse(text), *_TABLES, KEY)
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
    keys = (*_TABLES, KEY)
    for depth, kind in enumerate((dict, dict, list), 1):
        value = value_at(config, *keys[:depth])
        if isinstance(value, bool) and depth == len(_TABLES):
            table = f"code_mode = {{ enabled = {str(value).lower()} }}"
            raise SettingsError(f"write the feature as `{table}`, or use --keep-code-mode")
        if not isinstance(value, kind | None):
            needed = "a table" if kind is dict else "an array"
            raise SettingsError(f"`{'.'.join(keys[:depth])}` must be {needed}")
