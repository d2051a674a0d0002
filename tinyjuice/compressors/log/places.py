"""Spells the places at which one thing was found, each file named once."""

from collections.abc import Iterable

_MIN_FOLDER_CHARS = 20

# A path, then line and column as the tool spells them after it: `:3:14` or `(3,14)`.
Place = tuple[str, str]


def listed(places: Iterable[Place], folder: str = "") -> str:
    """`src/a.c:3:1, 9:5; src/b.c:7:2`, each path less `folder`."""
    by_path: dict[str, list[str]] = {}
    for path, at in places:
        by_path.setdefault(path.removeprefix(folder), []).append(at)
    return "; ".join(
        ", ".join(
            path + at if path and not count else at.removeprefix(":")
            for count, at in enumerate(ats)
        )
        for path, ats in by_path.items()
    )


def also(places: list[Place], own_path: str, instead_of: str = "") -> str:
    """The further places of something that is shown for `own_path`.

    With `instead_of`, each place ends in the name that it has for that one.
    """
    paths = {path for path, _ in places}
    folder = _shared_folder(paths)
    notes = [f"with another name for {instead_of}"] if instead_of else []
    notes += [f"under {folder}"] if folder else []
    opening = ", ".join(["also", *notes, "at"]) if notes else "also at"
    if paths == {own_path}:
        places = [("", at) for _, at in places]
        opening += " line" * places[0][1].partition(" ")[0][1:].isdigit()
    return f"[{opening}] {listed(places, folder)}"


def _shared_folder(paths: set[str]) -> str:
    """The folder that all are in, if naming it once is worth the reader's trouble."""
    first, last = min(paths), max(paths)
    ends = (at + 1 for at, char in enumerate(first) if char in "/\\")
    end = max((end for end in ends if first[:end] == last[:end]), default=0)
    return first[:end] if len(paths) > 1 and end >= _MIN_FOLDER_CHARS else ""
