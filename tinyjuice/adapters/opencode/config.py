"""The settings of OpenCode and Kilo that bear on us. OpenCode 2 shows a plugin none of them."""

import contextlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from typing import Any

from tinyjuice.adapters import Json
from tinyjuice.adapters.host_settings import blank_comments, text_of
from tinyjuice.base.record import Record
from tinyjuice.storage import paths

_STRING_OR_LAST_COMMA = r'("(?:[^"\\]|\\.)*+")|,(?=\s*[]}])'
# Anthropic's option by which the server, unseen by the host, clears old results.
_CLEARING = "clear_tool_uses"


class Config(Record):
    # Where the host cuts a tool's output.
    max_lines: int = 2_000
    max_bytes: int = 51_200
    compaction: Mapping[str, Any] = {}
    server_clears_results: bool = False


def load(host: str, cwd: str) -> Config:
    limits: Json = {}
    compaction: Json = {}
    texts = _texts(host, cwd)
    for table in _values(texts, "tool_output", dict):
        limits |= table
    for table in _values(texts, "compaction", dict):
        compaction |= table
    valid = {key: limits[key] for key in ("max_lines", "max_bytes") if type(limits.get(key)) is int}
    clears = any(_CLEARING in text for text in texts)
    return Config(**valid, compaction=compaction, server_clears_results=clears)


def switches_off(host: str, cwd: str, plugin: str) -> bool:
    """In OpenCode 2's list of plugins, "-NAME" disables one and a later "NAME" enables it."""
    entries = [one for listed in _values(_texts(host, cwd), "plugins", list) for one in listed]
    ours = [one for one in entries if one in ("*", "-*", plugin, f"-{plugin}")]
    return bool(ours) and ours[-1].startswith("-")


def _values(texts: list[str], key: str, kind: type) -> Iterator[Any]:
    for text in texts:
        if f'"{key}"' in text:
            with contextlib.suppress(ValueError, AttributeError):  # the host reports a broken file
                value = json.loads(re.sub(_STRING_OR_LAST_COMMA, r"\1", text)).get(key)
                if isinstance(value, kind):
                    yield value


def _texts(host: str, cwd: str) -> list[str]:
    """All settings, weakest first and without comments. Kilo also reads OpenCode's file names."""
    variable, stems = f"{host.upper()}_CONFIG", dict.fromkeys(("opencode", host))
    names = [f"{stem}.{suffix}" for stem in stems for suffix in ("json", "jsonc")]
    own_folders = (".kilocode", ".kilo") if host == "kilo" else (".opencode",)
    projects = paths.project_folders(cwd)[::-1]
    folders = [*projects, *(os.path.join(one, own) for one in projects for own in own_folders)]
    folders += filter(None, [os.environ.get(f"{variable}_DIR")])
    files = [os.path.join(paths.config_dir(host), name) for name in ("config.json", *names)]
    files += [os.environ.get(variable, "")]
    files += [os.path.join(folder, name) for folder in folders for name in names]
    texts = []
    for path in filter(os.path.isfile, files):
        with contextlib.suppress(OSError):
            texts.append(text_of(path))
    return [blank_comments(text) for text in (*texts, os.environ.get(f"{variable}_CONTENT", ""))]


def summary_size(config: Config, limit: Json, version: int) -> float | None:
    """The size of a request, in tokens, at which OpenCode summarises for a model with `limit`."""
    if config.compaction.get("auto") is False or not (window := limit.get("context")):
        return None
    if version == 1:
        output = min(limit.get("output") or 32_000, 32_000)
        reserved = config.compaction.get("reserved", min(output, 20_000))
        return float(limit["input"] - reserved if limit.get("input") else window - output)
    window = min(window, limit.get("input") or window)
    usual = max(0.15 * window, 16_000 if window >= 32_000 else 0)
    buffer = config.compaction.get("buffer", config.compaction.get("reserved", usual))
    if isinstance(buffer, str):
        buffer = window * float(buffer.removesuffix("%")) / 100
    return float(window - buffer)
