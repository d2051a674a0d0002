"""Where rules come from: built in, then the user's folders, then the project's."""

import json
import os
from collections.abc import Iterator
from itertools import islice
from typing import Any

from tinyjuice.base.record import Record
from tinyjuice.storage import paths

BUILT_IN, USER, PROJECT = "builtin", "user", "project"
FALLBACK = "generic/fallback"

HERE = os.path.dirname(__file__)
BUILT_IN_FOLDER = os.path.join(HERE, "builtin")
BUILT_IN_FIXTURES = os.path.join(HERE, "fixtures")
INDEX = os.path.join(HERE, "index.json")

# Whose folders are read. If both have a rule with the same id, tinyjuice's wins.
_TOOLS = ("tokenjuice", "tinyjuice")
# A cloned project's rule folder may be a link to the whole disk.
_MAX_SUBFOLDERS = 500
# Former built-in rules that did nothing. Users' fixtures and `--classifier` may still name them.
_RETIRED = """build/cmake build/configure build/dotnet build/gradle build/maven build/msbuild
    build/ninja build/sphinx build/tsc build/xcodebuild database/django-migrate database/psql
    devops/docker-build devops/docker-images devops/kubectl-get devops/terraform devops/terragrunt
    git/merge install/pip-show install/pip-uninstall install/pnpm-install install/poetry
    lint/pylint lint/shellcheck media/mediainfo network/ping package/apt-install package/npm-ls
    service/lsof task/make task/node tests/cargo-test tests/ctest tests/go-test"""

# A rule file's content, known to fit `schema.Rule`.
Rule = dict[str, Any]


class Folder(Record):
    layer: str
    path: str


class IndexedRule:
    """Enough of a rule to match it. The rest is parsed only for the rule that wins."""

    def __init__(
        self,
        folder: Folder,
        rule_id: str,
        priority: float,
        match: dict[str, Any],
        name: str | None = None,
        source: str | None = None,
        is_trusted: bool = True,
    ) -> None:
        self.folder = folder
        self.id = rule_id
        self.priority = priority
        self.match = match
        self.name = name or f"{rule_id}.json"
        self.source = source
        self.is_trusted = is_trusted

    @property
    def is_built_in(self) -> bool:
        return self.folder.layer == BUILT_IN

    @property
    def path(self) -> str:
        return os.path.join(self.folder.path, self.name)

    def load(self) -> Rule:
        rule: Rule = json.loads(self.source) if self.source else read_json(self.path)
        return rule


def read_json(path: str) -> Any:
    with open(path, "rb") as file:
        return json.load(file)


def folders(cwd: str | None) -> list[Folder]:
    """The user's and the project's rule folders that exist, weakest first."""
    found = [Folder(USER, os.path.join(paths.config_dir(tool), "rules")) for tool in _TOOLS]
    for parent in reversed(paths.project_folders(cwd or os.curdir)):
        found += [Folder(PROJECT, os.path.join(parent, f".{tool}", "rules")) for tool in _TOOLS]
    return [folder for folder in found if os.path.isdir(folder.path)]


def built_in() -> dict[str, IndexedRule]:
    folder = Folder(BUILT_IN, BUILT_IN_FOLDER)
    return {row[0]: IndexedRule(folder, *row) for row in read_json(INDEX)}


def retired() -> dict[str, IndexedRule]:
    """Each retired id as a built-in rule with no effect. Only a lookup by id finds these."""
    found = {}
    for rule_id in _RETIRED.split():
        source = json.dumps({"id": rule_id, "family": rule_id.partition("/")[0]})
        found[rule_id] = IndexedRule(Folder(BUILT_IN, ""), rule_id, 0, {}, source=source)
    return found


def json_files(folder: str) -> Iterator[str]:
    """Paths of the JSON files at any depth, in a fixed order. Links to folders are not followed."""
    for parent, children, names in islice(os.walk(folder), _MAX_SUBFOLDERS):
        children.sort()
        for name in sorted(names):
            # Editors and macOS leave hidden companions beside a file.
            if name.lower().endswith(".json") and not name.startswith((".#", "._")):
                yield os.path.join(parent, name)


def is_fixture(path: str) -> bool:
    return path.lower().endswith(".fixture.json")


def rule_files(folder: str) -> list[str]:
    found = (path for path in json_files(folder) if not is_fixture(path))
    return [path for path in found if not path.lower().endswith(".schema.json")]


def index_row(rule: Rule) -> list[Any]:
    return [rule["id"], rule.get("priority", 0), rule["match"]]
