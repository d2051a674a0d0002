"""Views that a host can take only as a file in its own temporary folder.

Such a file is `ROOT/PROJECT/tinyjuice/NAME.txt`. While a root has any, a note in our cache names
it, so that any hook, `gc` and `--purge` can delete them.
"""

import contextlib
import hashlib
import os
import re
import time

from tinyjuice.storage import files, paths

# The host reads the file at once. The rest of the hour is for a machine that went to sleep.
KEPT_SECONDS = 3600
_FOLDER = "tinyjuice"


def _notes_folder() -> str:
    return os.path.join(paths.usual_cache_dir(), "handed-over")


def _note_of(root: str) -> str:
    return os.path.join(_notes_folder(), hashlib.sha256(os.fsencode(root)).hexdigest()[:16])


def put(project_folder: str, text: str) -> str:
    """Write a view under the host's folder for one project, and return its path."""
    root = os.path.dirname(os.path.abspath(project_folder))
    expire(KEPT_SECONDS, root)
    path = os.path.join(project_folder, _FOLDER, f"{os.urandom(8).hex()}.txt")
    files.write_atomic(path, text.encode(errors="replace"))
    with contextlib.suppress(OSError):  # without a note, the host's next view still deletes it
        if not os.path.exists(_note_of(root)):
            files.write_atomic(_note_of(root), os.fsencode(root))
    return path


def expire(seconds: int = KEPT_SECONDS, *more_roots: str) -> list[str]:
    """Delete the views that are this old. Returns those that could not be deleted."""
    refused = []
    for root in {*_noted_roots(), *more_roots}:
        for path in _views_under(root):
            try:
                if abs(time.time() - os.path.getmtime(path)) >= seconds:
                    files.remove(path)
            except FileNotFoundError:  # another hook was faster
                continue
            except OSError:
                refused.append(path)
        if not _views_under(root):
            with contextlib.suppress(OSError):
                files.remove(_note_of(root))
                os.rmdir(_notes_folder())
    return refused


def _noted_roots() -> list[str]:
    roots = []
    for name in _names_in(_notes_folder()):
        with contextlib.suppress(OSError):
            roots.append(os.fsdecode(files.read(os.path.join(_notes_folder(), name))))
    return roots


def _views_under(root: str) -> list[str]:
    folders = (os.path.join(root, project, _FOLDER) for project in _names_in(root))
    return [
        os.path.join(folder, name)
        for folder in folders
        for name in _names_in(folder)
        if re.fullmatch(r"[0-9a-f]{16}\.txt", files.name_behind(name))
    ]


def _names_in(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except (OSError, ValueError):
        return []
