"""Changing a host's files: planned in full before any write, atomic, backed up and reversible."""

import contextlib
import hashlib
import os
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tinyjuice.install.host import Edit, Scope, SettingsError
from tinyjuice.storage import files, paths

_BOM = "\ufeff"


@dataclass(frozen=True)
class Change:
    path: Path
    # None stands for no file.
    before: str | None
    after: str | None
    # Where `before` is kept, and a backup that has done its job.
    backup: Path | None = None
    spent_backup: Path | None = None


@contextlib.contextmanager
def naming(path: Path) -> Iterator[None]:
    """Give any error in here the file's name and line."""
    try:
        yield
    except SettingsError as error:
        raise SettingsError(f"{path}{f':{error.line}' if error.line else ''}: {error}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise SettingsError(f"{path}:{line}: not UTF-8 text; save it as UTF-8") from None
    except RecursionError:
        raise SettingsError(f"{path}: nested too deeply") from None
    except OSError as error:
        raise SettingsError(f"{path}: {error.strerror}") from None


def _read(path: Path) -> str | None:
    return path.read_bytes().decode() if path.exists() else None


def _plain(text: str | None) -> str:
    """Edits see no byte-order mark, and line feeds where every line ends in CRLF."""
    text = (text or "").removeprefix(_BOM)
    return text.replace("\r\n", "\n") if _is_crlf(text) else text


def _is_crlf(text: str) -> bool:
    return 0 < text.count("\r\n") == text.count("\n")


def _saved_like(original: str | None, text: str) -> str:
    original = original or ""
    text = text.replace("\n", "\r\n") if _is_crlf(original) else text
    return _BOM + text if original.startswith(_BOM) else text


def text_of(path: Path) -> str:
    return _plain(_read(path))


def _backup_path(path: Path, scope: Scope) -> Path:
    if scope is Scope.USER:
        return path.with_name(f"{path.name}.tinyjuice-backup")
    # Not in the repository, where a copy of an ignored file's secrets could be committed.
    place = hashlib.sha256(os.fsencode(path)).hexdigest()[:12]
    return Path(paths.state_dir(), "backups", f"{place}-{path.name}")


def plan_install(edit: Edit, scope: Scope) -> Change:
    with naming(edit.path):
        before, backup = _read(edit.path), _backup_path(edit.path, scope)
        old = _plain(before)
        if (new := edit.add(old)) == old:
            return Change(edit.path, before, before)
        is_first = before is not None and edit.remove(old) == old and not backup.exists()
        after = _saved_like(before, new) if new else None
        return _checked(Change(edit.path, before, after, backup if is_first else None))


def plan_uninstall(edit: Edit, scope: Scope) -> Change:
    with naming(edit.path):
        before, backup = _read(edit.path), _backup_path(edit.path, scope)
        old = _plain(before)
        if (new := edit.remove(old)) == old:
            return Change(edit.path, before, before)
        original = _read(backup)
        after = _saved_like(before, new) if new or edit.path.is_symlink() else None
        # Taking our part out cannot tell an empty table of the user's from one that we made.
        # Unless the file has changed since in some other way, the backup can.
        with contextlib.suppress(SettingsError):
            if original is not None and edit.remove(edit.add(_plain(original))) == new:
                after = original
        return _checked(Change(edit.path, before, after, spent_backup=backup))


def _checked(change: Change) -> Change:
    target = change.path.resolve()
    folder = next(parent for parent in target.parents if parent.exists())
    if not os.access(folder, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        raise SettingsError("it or its folder is read-only")
    return change


def apply(change: Change) -> None:
    with naming(change.path):
        if _read(change.path) != change.before:
            raise SettingsError("another program has just changed it; try again")
        target = change.path.resolve()  # so that a symbolic link stays one
        if change.backup and change.before is not None:
            files.write_atomic(str(change.backup), change.before.encode())
        if change.after is None:
            target.unlink()
        else:
            mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else _new_file_mode()
            target.parent.mkdir(parents=True, exist_ok=True)
            files.write_atomic(str(target), change.after.encode(), mode)
        if change.spent_backup:
            change.spent_backup.unlink(missing_ok=True)


def _new_file_mode() -> int:
    mask = os.umask(0)
    os.umask(mask)
    return 0o666 & ~mask
