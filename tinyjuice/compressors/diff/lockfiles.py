"""A lockfile's diff, said as the packages that moved and the hosts that they come from.

Only the lines of those packages go. A new hash or source for an unchanged version stays.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from tinyjuice.compressors.diff.patch import FilePatch
from tinyjuice.view.draft import Draft
from tinyjuice.view.labels import HideReason, Label

# Lines that hold a name and a version: go.sum, pnpm, Gemfile.lock, bun, mix, pip's pins.
_NAME_AND_VERSION = re.compile(
    r"(\S+) (v\d\S*?)(?:/go\.mod)? h1:"
    r"| {2}['\"]?/?(@?[\w./-]+)@(\d[^:'\"(]*)\S*:(?: \{\})?$"
    r"| {4}([\w.-]+) \((\d[^)]*)\)$"
    r'|\s*"[^"]+": \["(@?[^"@]+)@([^"]+)"'
    r'|\s*"([^"]+)": \{:hex, :\w+, "([^"]+)"'
    r"|([\w.-]+)==(\S+)"
)
# Lines that open an entry whose version follows: TOML, composer, npm, Pipfile, yarn, pub.
_NAME = re.compile(
    r'name = "([^"]+)"'
    r'|\s*"name": "([^"]+)"'
    r'|\s*"(?:[^"]*node_modules/)?([^"]*)": \{$'
    r'|"?(@?[^\s@"]+)@.*:$'
    r"| {2}(\w+):$"
)
_VERSION = re.compile(r'\s*"?(?:version|resolved)"?(?: =|:)? "?=*(v?\d[^\s",]*)')
_HOST = re.compile(r"(?<![\w+])[\w+]+://(?:[^/\s\"'@]*@)?[^/\s\"']+")
# A package that no registry vouches for, or that runs code when it is installed.
_UNUSUAL = re.compile(
    r"git\+|\bgit(?:hub)?(?::| =)|\.git\b|\b(?:file|link):\S|\b(?:path|directory|editable) = "
    r"|hasInstallScript|requiresBuild"
)
_PUNCTUATION = re.compile(r"(?:\W|\[\[package\]\])*$")
_HEAD_CHARS = 400
_NAMES_PER_HOST = 3
_SUMMARISED = Label("lockfile lines", HideReason.PROSE)

# A name and a version.
Package = tuple[str, str]
_NO_PACKAGE = ("", "")


class _Side:
    """The lockfile before or after. Context counts, as a diff pairs unrelated entries."""

    def __init__(self, lines: list[str], file: FilePatch, sign: str) -> None:
        self.versions: dict[str, set[str]] = defaultdict(set)
        # For each changed line, the package whose entry it is in, and the line that names it.
        self.owners: dict[int, tuple[Package, int]] = {}
        owner = _NO_PACKAGE, -1
        for hunk in file.hunks:
            indexes = [at for at in hunk.body if lines[at][:1] in (" ", sign)]
            starts = dict(_entries(lines, indexes))
            is_continued = True
            for at in indexes:
                if at in starts:
                    owner, is_continued = (starts[at], at), False
                    self.versions[starts[at][0]].add(starts[at][1])
                if lines[at][0] == sign:
                    # Other entries may have begun between two hunks.
                    is_sure = not is_continued or owner[0][1] in lines[at]
                    self.owners[at] = owner if is_sure else (_NO_PACKAGE, at)


def _entries(lines: list[str], indexes: list[int]) -> Iterator[tuple[int, Package]]:
    """The line at which each package's entry starts."""
    name, start = "", -1
    for at in indexes:
        line = lines[at][1:_HEAD_CHARS].removesuffix("\r")
        if found := _NAME_AND_VERSION.match(line):
            package, number = filter(None, found.groups())
            yield at, (package, number)
        elif found := _VERSION.match(line):
            yield start if name else at, (name, found[1])
            name = ""
        elif found := _NAME.match(line):
            name, start = found[found.lastindex or 0], at


def summarise(draft: Draft, file: FilePatch) -> bool:
    """False if no package is seen to move."""
    lines = draft.lines
    before, after = _Side(lines, file, "-"), _Side(lines, file, "+")
    moves = _moves(before, after)
    if not moves or not (file.header and any(hunk.is_whole for hunk in file.hunks)):
        return False
    old, new = _hosts(lines, before), _hosts(lines, after)
    hosts = {"": old} if old == new else {" in removed lines": old, " in added lines": new}
    said = [*moves, *(f"[hosts{where}: {names}]" for where, names in hosts.items() if names)]
    last = next(at for at in reversed(file.header) if draft.shown[at] is not None)
    draft.restate(last, "\n".join([draft.shown[last] or "", *said]))
    draft.hide(file.body, _SUMMARISED)
    kept = {*_unexplained(lines, before, after), *_unexplained(lines, after, before)}
    for hunk in file.hunks:
        if own := kept.intersection(hunk.body):
            for index in (hunk.header, *own):
                draft.unhide([index])
    return True


def _moves(before: _Side, after: _Side) -> list[str]:
    kinds: dict[str, list[str]] = {"changed": [], "added": [], "removed": []}
    for name in sorted(filter(None, before.versions.keys() | after.versions.keys())):
        old = " and ".join(sorted(before.versions[name] - after.versions[name]))
        new = " and ".join(sorted(after.versions[name] - before.versions[name]))
        if old and new:
            kinds["changed"].append(f"{name} {old} -> {new}")
        elif old or new:
            kinds["removed" if old else "added"].append(f"{name} {old or new}")
    return [f"[packages {kind}: {', '.join(names)}]" for kind, names in kinds.items() if names]


def _hosts(lines: list[str], side: _Side) -> str:
    users: dict[str, dict[str, None]] = defaultdict(dict)
    for index, ((name, _), _) in side.owners.items():
        if "://" in lines[index]:
            for host in _HOST.findall(lines[index][:_HEAD_CHARS]):
                users[host][name] = None
    most = max(map(len, users.values()), default=0)
    parts = []
    for host, names in users.items():
        is_exception = len(names) < most and len(names) <= _NAMES_PER_HOST and all(names)
        parts.append(f"{host} ({', '.join(names)})" if is_exception else host)
    return ", ".join(parts)


def _unexplained(lines: list[str], side: _Side, other: _Side) -> Iterator[int]:
    """The changed lines that the summary does not account for, and those that name their entry."""
    on_other_side = {(package, lines[at][1:]) for at, (package, _) in other.owners.items()}
    for index, (package, start) in side.owners.items():
        (name, version), text = package, lines[index][1:]
        if name and version not in other.versions[name]:
            is_explained = not _UNUSUAL.search(text, 0, _HEAD_CHARS)
        else:
            is_only_moved = bool(name) and (package, text) in on_other_side
            is_explained = is_only_moved or bool(_PUNCTUATION.match(text))
        if not is_explained:
            yield from (index, start if name else index - 1)
