"""Every cache folder of this user's.

A hook and the agent's shell may have different values of XDG_CACHE_HOME. So a hook that uses
another cache than the usual one writes its path into a file in the usual cache's `moved/v1`, where
`retrieve` can find it.
"""

import contextlib
import os

from tinyjuice.storage import files, paths

NOTES = "moved"


class PathNotes:
    """A set of paths that any process can find: a file for each, in a folder of the usual cache."""

    def __init__(self, *names: str) -> None:
        self._names = names

    @property
    def folder(self) -> str:
        return os.path.join(paths.usual_cache_dir(), *self._names)

    def add(self, path: str) -> bool:
        """Returns whether it is new. Raises OSError."""
        if is_new := not os.path.exists(self._note_of(path)):
            files.write_atomic(self._note_of(path), os.fsencode(path))
        return is_new

    def discard(self, path: str) -> None:
        with contextlib.suppress(OSError):
            files.remove(self._note_of(path))

    def read(self) -> list[str]:
        found = []
        for name in files.names_in(self.folder):
            note = os.path.join(self.folder, name)
            with contextlib.suppress(OSError):
                # We delete files in these folders, so a path counts only if its hash fits.
                if self._note_of(path := os.fsdecode(files.read(note))) == note:
                    found.append(path)
        return found

    def _note_of(self, path: str) -> str:
        return os.path.join(self.folder, files.digest(os.fsencode(path), 16))


_MOVED = PathNotes(NOTES, "v1")


def announce() -> None:
    if paths.cache_dir() != paths.usual_cache_dir() and _MOVED.add(paths.cache_dir()):
        forget_deleted()


def announced() -> list[str]:
    return _MOVED.read()


def forget_deleted() -> None:
    for cache in announced():
        if not os.path.isdir(cache):
            _MOVED.discard(cache)


def known() -> list[str]:
    """Every cache folder, this process's own first. They need not exist."""
    found = [paths.cache_dir(), paths.usual_cache_dir(), *paths.former_cache_dirs(), *announced()]
    return list(dict.fromkeys(found))
