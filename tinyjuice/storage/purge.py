"""Deleting what tinyjuice keeps about past calls. A file that we did not write is never touched."""

import contextlib
import os
import shutil

from tinyjuice.storage import caches, files, ledger, memory, paths, store, sweep

# Each folder that we make in a cache, beside the store.
_CACHED = (memory.FOLDER, "reads", "policies", "rules", caches.NOTES)


def forget_repeats() -> None:
    """Clear the memory of what models were shown. Raises OSError if some of it stays."""
    for cache in caches.known():
        _remove_tree(os.path.join(cache, memory.FOLDER))


def everything() -> tuple[list[str], list[str]]:
    """Delete originals, the ledger and caches, but no settings, backups or records of trust.

    Returns the folders that were cleared, and a message for each that could not be.
    """
    known = caches.known()
    stores = dict.fromkeys([store.folder(), *map(store.folder_in, known)])
    trees = [os.path.join(cache, name) for cache in known for name in _CACHED]
    trees.append(os.path.dirname(ledger.folder()))
    cleared, problems = [], []
    for folder in filter(os.path.lexists, [*stores, *trees]):
        try:
            (_empty_store if folder in stores else _remove_tree)(folder)
            cleared.append(folder)
        except OSError as error:
            problems.append(f"cannot delete {error.filename or folder}: {error.strerror}")
    ccr_folders = [os.path.dirname(store.folder_in(cache)) for cache in known]
    for folder in (*stores, *ccr_folders, *known, paths.state_dir()):
        with contextlib.suppress(OSError):  # it holds something else
            os.rmdir(folder)
    return cleared, problems


def _empty_store(root: str) -> None:
    """File by file, since TINYJUICE_CCR_DIR may name a folder with other things in it."""
    refusals = []
    for name in sweep.Sweep(root, store.is_token, 0, 0).own_files():
        try:
            files.remove(os.path.join(root, name))
        except FileNotFoundError:
            continue
        except OSError as error:
            refusals.append(error)
    if refusals:
        raise refusals[0]


def _remove_tree(folder: str) -> None:
    with contextlib.suppress(FileNotFoundError):
        if os.path.islink(folder):
            os.unlink(folder)
        else:
            shutil.rmtree(folder)
