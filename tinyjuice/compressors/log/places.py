"""Spells the places at which one thing was found, each file and a long folder named once."""

from collections.abc import Iterable

from tinyjuice.compressors.log.library_paths import is_library
from tinyjuice.compressors.log.sheet import Sheet

_FOLDER = "[dir]"
# A shorter folder, or one that is seldom repeated, is not worth the reader's trouble.
_MIN_FOLDER_CHARS, _MIN_SAVED_CHARS = 20, 200

# A path, then line and column as the tool spells them after it: `:3:14` or `(3,14)`.
Place = tuple[str, str]


def listed(places: Iterable[Place]) -> str:
    """`src/a.c:3:1 9:5; src/b.c:7:2`."""
    by_path: dict[str, list[str]] = {}
    joint = " "
    for path, at in places:
        if at.count(":") != 2 or " " in at:
            joint = ", "  # a bare number or a name needs more than a space to stand apart
        spelled = by_path.setdefault(path, [])
        spelled.append(path + at if path and not spelled else _bare(at))
    return "; ".join(map(joint.join, by_path.values()))


def also(places: list[Place], own_path: str, instead_of: str = "") -> str:
    """The further places of something that is shown for `own_path`.

    With `instead_of`, each place ends in the name that it has for that one.
    """
    notes, unit = [f"with its own words for {instead_of}"] if instead_of else [], ""
    folder = own_path[: max(own_path.rfind("/"), own_path.rfind("\\")) + 1]
    if all(path == own_path for path, _ in places):
        places = [("", at) for _, at in places]
        unit = " line" * _bare(places[0][1]).partition(" ")[0].isdigit()
    elif len(folder) >= _MIN_FOLDER_CHARS and all(path.startswith(folder) for path, _ in places):
        places = [(path.removeprefix(folder), at) for path, at in places]
        notes.append("in the same folder")
    opening = ", ".join(["also", *notes, "at"]) if notes else "also at"
    return f"[{opening}{unit}] {listed(places)}"


def _bare(at: str) -> str:
    number, bracket, name = at[1:].partition(")")
    return number + name if at[0] == "(" and bracket and number.isdigit() else at.removeprefix(":")


def name_folder_once(sheet: Sheet, paths: Iterable[str], indexes: list[int]) -> None:
    """Write `[dir]` in these lines for the folder that holds all of the project's `paths`."""
    draft = sheet.draft
    own = {path for path in set(paths) if not is_library(path)}
    if not own or draft.prefaces or sheet.is_ci or sheet.has(_FOLDER):
        return
    first, last = min(own), max(own)
    ends = (at for at, char in enumerate(first) if char in "/\\")
    end = max((end for end in ends if first[: end + 1] == last[: end + 1]), default=0)
    folder, short = first[: end + 1], _FOLDER + first[end : end + 1]
    exact = {draft.folded_into.get(index, index) for index in sheet.job.literal}
    lines = [at for at in indexes if at not in exact and folder in sheet.shown(at)]
    repeats = sum(sheet.shown(at).count(folder) for at in lines) - 1
    if end >= _MIN_FOLDER_CHARS and repeats * (end - len(_FOLDER)) >= _MIN_SAVED_CHARS:
        draft.preface(lines[0], f"{_FOLDER} = {first[:end]}")
        for index in lines:
            draft.restate(index, sheet.shown(index).replace(folder, short))
