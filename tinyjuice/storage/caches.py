"""Every cache folder of this user's.

A hook and the agent's shell may have different values of XDG_CACHE_HOME. So a hook that uses
another cache than the usual one writes its path into a file in the usual cache's `moved/v1`, where
`retrieve` can find it.
"""

import contextlib
import hashlib
import os

from tinyjuice.storage import files, paths

NOTES = "moved"


def _notes_folder() -> str:
    return os.path.join(paths.usual_cache_dir(), NOTES, "v1")


def _note_of(cache: str) -> str:
    return os.path.join(_notes_folder(), hashlib.sha256(os.fsencode(cache)).hexdigest()[:16])


def announce() -> None:
    cache = paths.cache_dir()
    if cache != paths.usual_cache_dir() and not os.path.exists(_note_of(cache)):
        files.write_atomic(_note_of(cache), os.fsencode(cache))
        forget_deleted()


def announced() -> list[str]:
    found = []
    with contextlib.suppress(OSError):
        for name in sorted(os.listdir(_notes_folder())):
            note = os.path.join(_notes_folder(), name)
            with contextlib.suppress(OSError):
                # `gc` deletes files in these folders, so a path counts only if its hash fits.
                if _note_of(cache := os.fsdecode(files.read(note))) == note:
                    found.append(cache)
    return found


def forget_deleted() -> None:
    for cache in announced():
        if not os.path.isdir(cache):
            with contextlib.suppress(OSError):
                files.remove(_note_of(cache))


def known() -> list[str]:
    """Every cache folder, this process's own first. They need not exist."""
    found = [paths.cache_dir(), paths.usual_cache_dir(), *paths.former_cache_dirs(), *announced()]
    return list(dict.fromkeys(found))
