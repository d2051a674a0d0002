"""Reads path lists, `ls`, `ls -R` and `tree` as folders and names."""

import sys

from tinyjuice.view.job import Job

# The line's index, its folder with a closing slash (or ""), and its name ("" in a folder's title).
ListedPath = tuple[int, str, str]

_MAX_PATH_CHARS = 4096
_MAX_NAME_CHARS = 255
_MAX_DEPTH = 64
_BRANCHES = ("├── ", "└── ", "|-- ", "`-- ")
_TREE_INDENT = "│| \xa0"
_NOT_A_FIRST_CHARACTER = "-=#*>+<{(\"' \t"


def read(job: Job) -> list[ListedPath]:
    """The lines that name files. Any other line, such as an error, is left out."""
    reading, is_listed = job.reading, job.command is not None
    if is_tree(job):
        # Dependency trees are drawn in the same way, but their nodes are not paths.
        return _tree(job.lines, spaces=is_listed) if reading.runs("tree") or not is_listed else []
    entries = _paths(job.lines, only_names=is_listed and not reading.is_sequence)
    if is_listed and not reading.is_sequence:
        return entries
    # Where others may have printed too, a bare word such as `KEEP` is as likely a heading.
    return [entry for entry in entries if entry[1] or extension(entry[2])]


def is_tree(job: Job) -> bool:
    return any(branch in job.text for branch in _BRANCHES)


def extension(name: str) -> str:
    stem, _, suffix = name.rpartition(".")
    return f".{suffix}" if stem and suffix.isalnum() and not suffix.isdigit() else ""


def parent_of(path: str) -> str:
    return path[: path.rfind("/", 0, -1) + 1]


def quoted(name: str) -> str:
    """Spaces separate the names in a row, so a name that has one is put in quotes."""
    if " " not in name and '"' not in name and not name.startswith("[…"):
        return name
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


def as_folder(path: str) -> str:
    return path if path.endswith("/") else f"{path}/"


def _paths(lines: list[str], only_names: bool) -> list[ListedPath]:
    entries: list[ListedPath] = []
    section = ""
    for index, line in enumerate(lines):
        if not line:
            section = ""
        elif is_title(lines, index, only_names):
            section = as_folder(line[:-1])
            entries.append((index, section, ""))
        elif _is_path(line, spaces=only_names) and not (section and "/" in line[:-1]):
            # The entries of one folder share its path's memory.
            folder = sys.intern(parent_of(line))
            entries.append((index, section or folder, line[len(folder) :]))
        elif not line.startswith("ls: "):
            # Another command or folder may have begun, and its lines are not in this one.
            section = ""
    return entries


def is_title(lines: list[str], index: int, spaces: bool) -> bool:
    """Whether a line heads one folder's part of the output of `ls`."""
    starts_section = index == 0 or not lines[index - 1] or lines[index - 1].startswith("ls: ")
    # A filter may have taken the blank lines.
    starts_section = starts_section or (spaces and "/" in lines[index])
    return starts_section and lines[index].endswith(":") and _is_path(lines[index][:-1], spaces)


def _is_path(line: str, spaces: bool) -> bool:
    if not 0 < len(line) <= _MAX_PATH_CHARS or line[0] in _NOT_A_FIRST_CHARACTER:
        return False
    if ":" in line or "\t" in line or line.count("/") > _MAX_DEPTH:
        return False
    if len(line) - line.rfind("/") > _MAX_NAME_CHARS + 1:
        return False
    if " " not in line:
        return line == "." or bool(line.strip("._~"))
    if "  " in line or line.startswith(("[", "...", "…", "total ")):
        return False
    return spaces or ("/" in line.partition(" ")[0] and bool(extension(line)))


def _tree(lines: list[str], spaces: bool) -> list[ListedPath]:
    entries: list[ListedPath] = []
    # The folder of each depth down to the last name, which may turn out to be a folder itself.
    trail: list[str] = []
    for index, line in enumerate(lines):
        branch = line.lstrip(_TREE_INDENT)
        start = len(line) - len(branch) - branch.startswith("-- ")
        if start < 0 or not line.startswith(_BRANCHES, start):
            trail = []
            continue
        if not trail and index and _is_path(lines[index - 1], spaces):
            trail = [as_folder(lines[index - 1])]
            entries.append((index - 1, trail[0], ""))
        depth, name = start // 4, line[start + 4 :]
        own_name = name.partition(" -> ")[0]
        # Columns (`tree -h`), whole paths (`tree -f`) or a cut-off top would give wrong paths.
        if not name or "/" in own_name[:-1] or "]  " in name or (" " in own_name and not spaces):
            return []
        if depth >= min(len(trail), _MAX_DEPTH) or len(trail[depth]) > _MAX_PATH_CHARS:
            return []
        trail[depth + 1 :] = [as_folder(trail[depth] + own_name)]
        entries.append((index, trail[depth], name))
    return entries
