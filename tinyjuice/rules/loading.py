"""The rules in force in a folder. Validating needs pydantic, so its result is cached."""

import json
import os
from functools import partial
from typing import Any

from tinyjuice.rules import layers
from tinyjuice.rules.layers import Folder, IndexedRule

_VALIDATOR = os.path.join(layers.HERE, "schema.py")


def load(cwd: str | None) -> dict[str, IndexedRule]:
    """Every usable rule, by id."""
    found = layers.built_in()
    for folder in layers.folders(cwd):
        from tinyjuice.storage import stamped, trust

        stamp = folder.layer, *map(stamped.status, (_VALIDATOR, *layers.rule_files(folder.path)))
        cache = stamped.entry("rules", folder.path)
        digest, rows = stamped.cached(cache, stamp, partial(_validated, folder))
        is_trusted = folder.layer != layers.PROJECT or trust.is_granted(digest)
        for rule_id, priority, match, name, source in rows:
            found[rule_id] = IndexedRule(folder, rule_id, priority, match, name, source, is_trusted)
    return found


def _validated(folder: Folder) -> tuple[str, list[list[Any]]]:
    """The digest of the folder's valid rules, and a row for each."""
    from tinyjuice.rules import checks

    files = checks.read_rules(folder)
    rows = [
        [
            *layers.index_row(file.data),
            os.path.relpath(file.path, folder.path),
            json.dumps(file.data),
        ]
        for file in files
        if not file.errors
    ]
    return checks.digest(files), rows
