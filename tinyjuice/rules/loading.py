"""The rules in force in a folder. Those that are not built in come from a cache."""

import contextlib
import hashlib
import json
import os
from typing import Any

from tinyjuice.rules import layers
from tinyjuice.rules.layers import Entry, Folder
from tinyjuice.storage import files, paths


def load(cwd: str | None) -> dict[str, Entry]:
    """Every usable rule, by id."""
    entries = layers.built_in()
    for folder in layers.folders(cwd):
        index = _index(folder)
        for rule_id, priority, match, name, source in index["rules"]:
            entries[rule_id] = Entry(
                folder, rule_id, priority, match, name, source, index["digest"]
            )
    return entries


def _stamp(folder: Folder) -> str:
    """Changes whenever one of the folder's rules does, or the program that checked them."""
    marks: list[object] = [folder.layer]
    for path in (os.path.join(layers.HERE, "schema.py"), *layers.rule_files(folder.path)):
        with contextlib.suppress(OSError):
            status = os.stat(path)
            marks.append((path, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return hashlib.sha256(ascii(marks).encode()).hexdigest()


def _index(folder: Folder) -> Any:
    """The folder's valid rules. Validating needs pydantic, so the result is cached."""
    cache = os.path.join(paths.cache_dir(), "rules", "v1", layers.folder_key(folder.path))
    stamp = _stamp(folder)
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
        if (cached := layers.read_json(cache))["stamp"] == stamp:
            return cached

    from tinyjuice.rules import checks

    checked = checks.read_rules(folder)
    rows = [
        [
            *layers.index_row(file.data),
            os.path.relpath(file.path, folder.path),
            json.dumps(file.data),
        ]
        for file in checked
        if not file.errors
    ]
    index = {"stamp": stamp, "digest": checks.digest(checked), "rules": rows}
    with contextlib.suppress(OSError):
        files.write_atomic(cache, json.dumps(index).encode())
    return index
