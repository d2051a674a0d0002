"""The entries of a listing as a tree of folders."""

from collections import Counter
from collections.abc import Iterator

from tinyjuice.compressors.listing.entries import ListedPath, extension, parent_of


class Folder:
    def __init__(self, path: str) -> None:
        self.path = path
        self.children: list[Folder] = []
        self.files: list[ListedPath] = []
        # Lines that name the folder itself.
        self.titles: list[int] = []

    def walk(self) -> Iterator["Folder"]:
        pending = [self]
        while pending:
            folder = pending.pop()
            yield folder
            pending.extend(reversed(folder.children))

    def name_of(self, child: "Folder") -> str:
        return child.path[len(self.path) :]

    def uniformity(self) -> float:
        """From 0 to 1: how far the files below share one extension and repeat their names."""
        names = [name for folder in self.walk() for _, _, name in folder.files]
        if not names:
            return 0
        commonest = max(Counter(map(extension, names)).values())
        return (commonest + len(names) - len(set(names))) / (2 * len(names))


def build(found: list[ListedPath]) -> Folder:
    """A folder that holds nothing but one other folder is merged with it."""
    by_path = {"": Folder("")}

    def folder_at(path: str) -> Folder:
        if path not in by_path:
            by_path[path] = Folder(path)
            folder_at(parent_of(path)).children.append(by_path[path])
        return by_path[path]

    for _, path, _ in found:
        folder_at(path)
    for entry in found:
        index, path, name = entry
        if itself := by_path.get(f"{path}{name.rstrip('/')}/" if name else path):
            itself.titles.append(index)
        else:
            by_path[path].files.append(entry)
    top = by_path[""]
    # `folder_at` refers to itself, so it would keep the whole tree alive.
    by_path.clear()
    for folder in top.walk():
        while len(folder.children) == 1 and not folder.files:
            (only,) = folder.children
            folder.path, folder.children, folder.files = only.path, only.children, only.files
            folder.titles += only.titles
    return top
