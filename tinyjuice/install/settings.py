"""Changing a host's files: planned in full before any write, atomic, backed up and reversible."""

import contextlib
import errno
import os
import stat
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tinyjuice.install.host import Edit, Scope, SettingsError
from tinyjuice.storage import files, paths

_BOM = "\ufeff"
_MARK = ".made-by-tinyjuice"


@dataclass(frozen=True)
class Change:
    path: Path
    # None stands for no file.
    before: str | None
    after: str | None
    # Where to save `before`.
    backup: Path | None = None
    # A backup to delete, because our part has been taken out.
    spent_backup: Path | None = None
    # Empty files to write, one for each folder that this change creates. See `_mark_of`.
    marks: tuple[Path, ...] = ()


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
    """The text as edits see it: without a byte-order mark, and with LF if all lines end in CRLF."""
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


def own_file(path: Path, signature: str, content: Callable[[], str]) -> Edit:
    """The edit for a file that is all ours, as the signature in its content shows."""

    def add(text: str) -> str:
        if text.strip() and signature not in text:
            raise SettingsError("tinyjuice did not write this file; rename or remove it")
        return content()

    is_code = path.suffix in (".js", ".py", ".sh", "")
    return Edit(path, add, lambda text: "" if signature in text else text, not is_code)


def _backup_path(path: Path, scope: Scope) -> Path:
    if scope is Scope.USER:
        return path.with_name(f"{path.name}.tinyjuice-backup")
    # Not in the repository, where a copy of an ignored file's secrets could be committed.
    place = files.digest(os.fsencode(path), 12)
    return Path(paths.state_dir(), "backups", f"{place}-{path.name}")


def _mark_of(folder: Path, scope: Scope) -> Path:
    """An empty file that tells uninstall that install created this folder."""
    return folder / _MARK if scope is Scope.USER else _backup_path(folder / _MARK, scope)


def plan_install(edit: Edit, scope: Scope) -> Change:
    with naming(edit.path):
        before, backup = _read(edit.path), _backup_path(edit.path, scope)
        old = _plain(before)
        if (new := edit.add(old)) == old:
            return Change(edit.path, before, before)
        is_first = before is not None and edit.remove(old) == old and not backup.exists()
        after = _saved_like(before, new) if new else None
        marks = tuple(_mark_of(one, scope) for one in edit.path.parents if not os.path.lexists(one))
        return _checked(Change(edit.path, before, after, backup if is_first else None, marks=marks))


def plan_uninstall(edit: Edit, scope: Scope) -> Change:
    with naming(edit.path):
        before, backup = _read(edit.path), _backup_path(edit.path, scope)
        old = _plain(before)
        if (new := edit.remove(old)) == old:
            return Change(edit.path, before, before)
        original = _read(backup)
        after = _saved_like(before, new) if new or edit.path.is_symlink() else None
        # Removing our part also drops tables left empty, which may have been the user's. So if
        # nothing else has changed since the install, restore the backup byte for byte.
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
        try:
            _write(target, change.after)
        except OSError as error:
            if change.backup:
                change.backup.unlink(missing_ok=True)
            # Writing in place instead could leave the host half a file.
            if isinstance(error, PermissionError) or error.errno == errno.EBUSY:
                message = (
                    "cannot be replaced, so it is unchanged. If a program has it open, close that"
                )
                raise SettingsError(f"{message} and try again") from None
            raise
        for mark in change.marks:
            files.write_atomic(str(mark), b"")
        if change.spent_backup:
            change.spent_backup.unlink(missing_ok=True)


def _write(target: Path, text: str | None) -> None:
    if text is None:
        files.remove(str(target))
    else:
        mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else _new_file_mode()
        target.parent.mkdir(parents=True, exist_ok=True)
        files.write_atomic(str(target), text.encode(), mode)


def remove_made_folders(edited: list[Path], scope: Scope) -> list[Path]:
    """Remove the folders that install made for these files, unless they now hold something."""
    removed = []
    for folder in sorted({parent for path in edited for parent in path.parents}, reverse=True):
        with contextlib.suppress(OSError):
            _mark_of(folder, scope).unlink()
            folder.rmdir()
            removed.append(folder)
    return removed


def _new_file_mode() -> int:
    mask = os.umask(0)
    os.umask(mask)
    return 0o666 & ~mask
