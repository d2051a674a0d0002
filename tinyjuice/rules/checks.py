"""Reading rule and fixture files, with everything that is wrong with each."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from typing import Any

from tinyjuice.rules import layers, patterns, schema
from tinyjuice.storage import trust

_MAX_RULE_BYTES = 256 * 1024
_MAX_FIXTURE_BYTES = 16 * 1024 * 1024


class Checked:
    """One file. Each complaint starts with its field. With any error, the file is not used."""

    def __init__(self, layer: str, path: str) -> None:
        self.layer = layer
        self.path = path
        self.data: Any = None
        self.errors: list[str] = []
        self.warnings: list[str] = []

    @property
    def id(self) -> str:
        named = self.data.get("id") if isinstance(self.data, dict) else None
        return named if isinstance(named, str) else os.path.basename(self.path)


def _read(layer: str, path: str, model: type[schema.Model], max_bytes: int) -> Checked:
    file = Checked(layer, path)

    def note_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for name, value in pairs:
            if name in fields:
                file.warnings.append(f"{name}: given twice, and only the last counts")
            fields[name] = value
        return fields

    try:
        if layer == layers.PROJECT and os.path.islink(path):
            file.errors.append("a project's symbolic links are not followed")
        elif not os.path.isfile(path):
            file.errors.append("not a regular file")
        elif os.path.getsize(path) > max_bytes:
            file.errors.append(f"larger than {max_bytes // 1024} KiB")
        else:
            with open(path, "rb") as stream:
                file.data = json.load(
                    stream, object_pairs_hook=note_repeats, parse_float=schema.parse_float
                )
            file.errors, warnings = schema.check(model, file.data)
            file.warnings += warnings
    except OSError as error:
        file.errors.append(f"cannot be read: {error.strerror}")
    except UnicodeDecodeError as error:
        file.errors.append(f"not UTF-8 at byte {error.start}: save it as UTF-8")
    except json.JSONDecodeError as error:
        # Quoted with escapes, so that a no-break space or a curly quote can be seen.
        file.errors.append(f"not valid JSON: {error}, at {error.doc[error.pos :][:20]!a}")
    except (ValueError, RecursionError) as error:
        file.errors.append(f"not valid JSON: {error}")
    return file


def _without_duplicates(checked: Iterable[Checked]) -> list[Checked]:
    files = list(checked)
    first: dict[str, Checked] = {}
    for file in files:
        if not file.errors and first.setdefault(file.id, file) is not file:
            file.errors.append(f"id: duplicate of {file.id!r} in {first[file.id].path}")
    return files


def read_rules(folder: layers.Folder) -> list[Checked]:
    found = layers.rule_files(folder.path)
    return _without_duplicates(
        _read(folder.layer, path, schema.Rule, _MAX_RULE_BYTES) for path in found
    )


def read_fixtures(folder: layers.Folder) -> list[Checked]:
    found = filter(layers.is_fixture, layers.json_files(folder.path))
    return _without_duplicates(
        _read(folder.layer, path, schema.Fixture, _MAX_FIXTURE_BYTES) for path in found
    )


def digest(files: list[Checked]) -> str:
    """A hash of a folder's usable rules, whatever their files' names and spacing."""
    rules = sorted(json.dumps(file.data) for file in files if not file.errors)
    return hashlib.sha256("\n".join(rules).encode()).hexdigest()


def patterns_of(rule: layers.Rule) -> Iterator[tuple[str, str, str]]:
    """(field, pattern, flags) for each pattern of a valid rule."""
    filters = rule.get("filters", {})
    groups = filters.get("skipGroups", {})
    lists = {f"filters.{name}": filters.get(name, []) for name in ("skipPatterns", "keepPatterns")}
    lists |= {f"filters.skipGroups.{label}": group for label, group in groups.items()}
    lists["match.outputMatches"] = rule["match"].get("outputMatches", [])
    for name, sources in lists.items():
        for position, source in enumerate(sources):
            yield f"{name}[{position}]", source, ""
    for name in ("counters", "matchOutput"):
        for position, item in enumerate(rule.get(name, [])):
            yield f"{name}[{position}].pattern", item["pattern"], item.get("flags", "")


def examine(folder: layers.Folder) -> tuple[list[Checked], str | None]:
    """A folder's rules, with the checks too slow for a hook, and a notice if it is not trusted."""
    files = read_rules(folder)
    usable = [file for file in files if not file.errors]
    notice = None
    if usable and folder.layer == layers.PROJECT and not trust.is_granted(digest(files)):
        notice = (
            f"{folder.path}: not trusted, so these rules cannot drop failure lines or add text;"
            " read them, then run `tinyjuice trust`"
        )
    built_in = layers.built_in()
    for file in usable:
        file.errors += [
            f"{field}: runs past its time limit on a long line; avoid repeats that overlap"
            for field, source, flags in patterns_of(file.data)
            if patterns.runs_away(source, flags)
        ]
        file.warnings += _surprises(file.data, built_in.get(file.id))
    return files, notice


def _surprises(rule: layers.Rule, replaced: layers.IndexedRule | None) -> Iterator[str]:
    """Where a rule cuts more than its author is likely to expect."""
    filters = rule.get("filters", {})
    skips = filters.get("skipPatterns") or filters.get("skipGroups")
    keeps = filters.get("keepPatterns")
    if "summarize" not in rule and (replaced or (skips and not keeps)):
        contrast = ", which a built-in rule would not do" if replaced else ", whatever it skips"
        yield (
            f"summarize: absent, so only 6 lines at each end are kept{contrast};"
            ' add "summarize": {"head": 0, "tail": 0} to keep the rest'
        )
    if replaced is None:
        return
    original = replaced.load().get("filters", {})
    if keeps and original.get("keepPatterns"):
        yield (
            "filters.keepPatterns: in the built-in rule with this id they only rank lines, but here"
            " all other lines are hidden; remove them unless that is meant"
        )
    if skips and (original.get("skipPatterns") or original.get("skipGroups")):
        yield (
            "filters: in the built-in rule with this id the skip patterns spare failures and"
            " totals, but here they hide those too; give the rule an id of its own if that is meant"
        )
