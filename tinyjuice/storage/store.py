"""The recovery store: originals under tokens derived from their content.

Format 1 is the folder `v1`, with one UTF-8 file per token. A file's age is its modification time.
"""

import contextlib
import hashlib
import os
import time
from collections.abc import Iterator, Sequence

from tinyjuice.base import limits
from tinyjuice.base.record import Record
from tinyjuice.storage import caches, files, paths, sweep

# Digits, because a tokenizer packs three into one token and only about one hex character.
TOKEN_DIGITS = 15
_LONGEST_TOKEN = 60

DEFAULT_MAX_BYTES = 512 * 1024 * 1024
DEFAULT_TTL_SECONDS = 30 * 24 * 3600
_TTL_VARIABLE = "TINYJUICE_CCR_TTL_SECS"

_IF_SANDBOXED = "If a sandbox is in use, it must allow reading that folder."
_RUN_AGAIN = (
    "Run the command again; to get all of its output, put `tinyjuice wrap --raw --` before it."
)


class MissingOriginalError(LookupError):
    pass


class Original(Record):
    token: str
    size: int
    stored_at: float


def _chosen_folder() -> str | None:
    root = os.environ.get("TINYJUICE_CCR_DIR")
    return os.path.join(os.path.expanduser(root), "v1") if root else None


def folder_in(cache: str) -> str:
    return os.path.join(cache, "ccr", "v1")


def folder() -> str:
    """Where this process stores."""
    return _chosen_folder() or folder_in(paths.cache_dir())


def folders() -> list[str]:
    """Where an original may be: `folder()`, then the stores of hooks with other environments."""
    return [folder()] if _chosen_folder() else list(map(folder_in, caches.known()))


def max_bytes() -> int:
    return limits.from_variable("TINYJUICE_CCR_MAX_BYTES", DEFAULT_MAX_BYTES)


def ttl_seconds() -> int:
    return limits.from_variable(_TTL_VARIABLE, DEFAULT_TTL_SECONDS)


def is_token(word: str) -> bool:
    return word.isascii() and word.isdigit() and TOKEN_DIGITS <= len(word) <= _LONGEST_TOKEN


def token_from(argument: object) -> str:
    """A model may give a tool the token as a number, which drops its leading zeros."""
    return str(argument).zfill(TOKEN_DIGITS) if type(argument) is int else str(argument).strip()


def _digest(data: bytes) -> str:
    number = int.from_bytes(hashlib.sha256(data).digest())
    return str(number % 10**_LONGEST_TOKEN).zfill(_LONGEST_TOKEN)


def _read_intact(path: str, token: str) -> bytes | None:
    try:
        data = files.read(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    return data if _digest(data).startswith(token) else None


def put(text: str) -> str:
    """Store `text` and return its token. Raises OSError if it could not be kept."""
    return put_all([text])[0]


def put_all(texts: Sequence[str]) -> list[str]:
    """As `put`, for several. If together they pass the cap, only the last is sure to stay."""
    root, cap = folder(), max_bytes()
    encoded = [text.encode("utf-8", "surrogatepass") for text in texts]
    tokens = [_write(root, cap, data) for data in encoded]
    # The originals are stored, so a failure in the housekeeping below must not discard a view.
    with contextlib.suppress(OSError):
        if not _chosen_folder():
            caches.announce()
    with contextlib.suppress(OSError):
        _own_sweep(root, "".join(tokens[-1:])).after_writing(sum(map(len, encoded)))
    return tokens


def _write(root: str, cap: int, data: bytes) -> str:
    if 0 < cap < len(data):
        raise OSError(f"{len(data)} bytes are more than the store's cap of {cap}")
    digest = _digest(data)
    for length in range(TOKEN_DIGITS, _LONGEST_TOKEN + 1):
        token = digest[:length]
        path = os.path.join(root, token)
        if (present := _read_intact(path, token)) in (None, data):
            break
    try:
        # Write it even if it is present: a running sweep spares a file whose time has changed.
        files.write_atomic(path, data)
    except PermissionError:
        if present is None:
            raise
        os.utime(path)  # on Windows, a file that is being read cannot be replaced
    return token


def probe() -> None:
    """Raises OSError if this process could not store an original."""
    path = files.temporary_name(os.path.join(folder(), "probe"))
    files.write_atomic(path, b"probe")
    os.unlink(path)


def _own_sweep(root: str, spare: str = "") -> sweep.Sweep:
    return sweep.Sweep(root, is_token, ttl_seconds(), max_bytes(), spare)


def sweep_if_due() -> None:
    """Do a hook's share of removing what has expired, in every store. Never raises OSError."""
    own = [folder(), *map(folder_in, paths.former_cache_dirs())]
    for root in filter(os.path.isdir, folders()):
        with contextlib.suppress(OSError):
            if root in own:
                _own_sweep(root).advance()
            # The store of a hook with another environment is held to that hook's age limit.
            elif ttl := sweep.noted_ttl(root, 0):
                sweep.Sweep(root, is_token, ttl, 0).advance()


def _ttl_in(root: str) -> int:
    """The variable may be set for the hooks and not for the agent's shell, so a store notes it."""
    return limits.from_variable(_TTL_VARIABLE, sweep.noted_ttl(root, DEFAULT_TTL_SECONDS))


def _stat_if_live(root: str, token: str, ttl: int) -> os.stat_result | None:
    """An expired original counts as gone, even before a sweep has removed it."""
    try:
        stat = os.stat(os.path.join(root, token))
    except (FileNotFoundError, NotADirectoryError):
        return None
    return None if 0 < ttl < time.time() - stat.st_mtime else stat


def _check(token: str) -> None:
    if not is_token(token):
        raise ValueError(
            f"{token[:80]!r} is not a token. Copy the {TOKEN_DIGITS} digits that end the view's "
            "footer, or list the tokens with `tinyjuice ls`."
        )


def get(token: str) -> str:
    """The exact text that was stored. Never writes. Raises OSError if the store is closed to us."""
    _check(token)
    refusal: OSError | None = None
    for root in folders():
        try:
            is_live = _stat_if_live(root, token, _ttl_in(root))
            data = _read_intact(os.path.join(root, token), token) if is_live else None
        except OSError as error:
            why = f"The store in {root} cannot be read from here ({error.strerror})."
            refusal = refusal or type(error)(f"{why} {_IF_SANDBOXED} {_RUN_AGAIN}")
            continue
        if data is not None:
            return data.decode("utf-8", "surrogatepass")
    raise refusal or MissingOriginalError(f"{_why_missing(token)} {_RUN_AGAIN}")


def _why_missing(token: str) -> str:
    if holds(token):
        return f"The original for {token} is damaged."
    # A sandbox may hide a folder by showing an empty one in its place.
    unseen = [root for root in folders() if not os.path.isdir(root)]
    if unseen != folders():
        announced = set(map(folder_in, caches.announced()))
        unseen = [root for root in unseen if root in announced]
    if not unseen:
        return f"The original for {token} has expired or was never stored here."
    return (
        f"The original for {token} was not found, and no store can be seen in {unseen[0]}: it is "
        f"hidden from this command, was deleted, or was never made. {_IF_SANDBOXED}"
    )


def _live_paths(token: str) -> Iterator[str]:
    for root in folders():
        with contextlib.suppress(OSError):
            if _stat_if_live(root, token, _ttl_in(root)):
                yield os.path.join(root, token)


def holds(token: str) -> bool:
    return any(_live_paths(token))


def renew(token: str) -> int:
    """Count an original's age from now. Returns its size, or 0 if it is not there."""
    for path in _live_paths(token) if is_token(token) else ():
        with contextlib.suppress(OSError):
            os.utime(path)
            return os.path.getsize(path)
    return 0


def remove(token: str) -> bool:
    """Delete every copy of an original. Returns whether there was one."""
    _check(token)
    found = False
    for root in folders():
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            files.remove(os.path.join(root, token))
            found = True
    return found


def entries() -> list[Original]:
    """Every original, oldest first."""
    found = []
    for root in folders():
        ttl = _ttl_in(root)
        with contextlib.suppress(FileNotFoundError):
            for token in filter(is_token, os.listdir(root)):
                if stat := _stat_if_live(root, token, ttl):
                    found.append((stat.st_mtime, token, stat.st_size))
    latest = {token: Original(token, size, when) for when, token, size in sorted(found)}
    return sorted(latest.values(), key=lambda entry: entry.stored_at)


def shrink(ttl: int, cap: int) -> list[int]:
    """Sweep each store to the end, now. Returns the sizes of the originals that went."""
    return [size for root in folders() for size in sweep.Sweep(root, is_token, ttl, cap).finish()]
