"""Views that a host can take only as a file in its own temporary folder.

Such a file is `ROOT/PROJECT/tinyjuice/NAME.txt`. While a root has any, a note in our cache names
it, so that any hook, `gc` and `--purge` can delete them.
"""

import contextlib
import os
import re
import time

from tinyjuice.storage import caches, files

# The host reads the file at once, unless the machine goes to sleep first.
KEPT_SECONDS = 3600
_FOLDER = "tinyjuice"
_ROOTS = caches.PathNotes("handed-over")


def put(project_folder: str, text: str) -> str:
    """Write a view under the host's folder for one project, and return its path."""
    root = os.path.dirname(os.path.abspath(project_folder))
    expire(KEPT_SECONDS, root)
    path = os.path.join(project_folder, _FOLDER, f"{os.urandom(8).hex()}.txt")
    files.write_atomic(path, text.encode(errors="replace"))
    with contextlib.suppress(OSError):  # without a note, the host's next view still deletes it
        _ROOTS.add(root)
    return path


def expire(seconds: int = KEPT_SECONDS, *more_roots: str) -> list[str]:
    """Delete the views that are this old. Returns those that could not be deleted."""
    refused = []
    for root in {*_ROOTS.read(), *more_roots}:
        for path in _views_under(root):
            try:
                if abs(time.time() - os.path.getmtime(path)) >= seconds:
                    files.remove(path)
            except FileNotFoundError:  # another hook was faster
                continue
            except OSError:
                refused.append(path)
        if not _views_under(root):
            _ROOTS.discard(root)
            with contextlib.suppress(OSError):  # it still notes another root
                os.rmdir(_ROOTS.folder)
    return refused


def _views_under(root: str) -> list[str]:
    folders = (os.path.join(root, project, _FOLDER) for project in files.names_in(root))
    return [
        os.path.join(folder, name)
        for folder in folders
        for name in files.names_in(folder)
        if re.fullmatch(r"[0-9a-f]{16}\.txt", files.name_behind(name))
    ]
