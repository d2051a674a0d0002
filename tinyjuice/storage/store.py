"""The recovery store: originals under tokens derived from their content.

Format 1 is the folder `v1`, with one UTF-8 file per token. A file's age is its modification time.
"""

import contextlib
import hashlib
import os
import time

from tinyjuice.record import Record
from tinyjuice.storage import files, paths

# Digits, because a tokenizer packs three into one token and only about one hex character.
TOKEN_DIGITS = 15
_LONGEST_TOKEN = 60

DEFAULT_MAX_BYTES = 512 * 1024 * 1024
DEFAULT_TTL_SECONDS = 30 * 24 * 3600
_DAY = 24 * 3600
_ABANDONED_WRITE_SECONDS = 3600

# The tally file grows in step with what is written, so one append tells
# a hook when the slack that the last sweep left under the cap is used up.
_SLACK = 0.1
_TALLY_FULL = 10_000


class MalformedTokenError(ValueError):
    pass


class MissingOriginalError(LookupError):
    pass


class Entry(Record):
    token: str
    size: int
    stored_at: float


def folder() -> str:
    root = os.environ.get("TINYJUICE_CCR_DIR") or os.path.join(paths.cache_dir(), "ccr")
    return os.path.join(os.path.expanduser(root), "v1")


def _setting(name: str, default: int) -> int:
    value = os.environ.get(name, "").strip()
    return int(value) if value.isdecimal() else default


def max_bytes() -> int:
    return _setting("TINYJUICE_CCR_MAX_BYTES", DEFAULT_MAX_BYTES)


def ttl_seconds() -> int:
    return _setting("TINYJUICE_CCR_TTL_SECS", DEFAULT_TTL_SECONDS)


def is_token(word: str) -> bool:
    return word.isascii() and word.isdigit() and TOKEN_DIGITS <= len(word) <= _LONGEST_TOKEN


def _digest(data: bytes) -> str:
    number = int.from_bytes(hashlib.sha256(data).digest())
    return str(number % 10**_LONGEST_TOKEN).zfill(_LONGEST_TOKEN)


def _read_intact(path: str, token: str) -> bytes | None:
    try:
        with open(path, "rb") as file:
            data = file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return data if _digest(data).startswith(token) else None


def put(text: str) -> str:
    """Store `text` and return its token. Raises OSError if it could not be kept."""
    data = text.encode("utf-8", "surrogatepass")
    cap = max_bytes()
    if 0 < cap < len(data):
        raise OSError(f"{len(data)} bytes are more than the store's cap of {cap}")
    root, digest = folder(), _digest(data)
    for length in range(TOKEN_DIGITS, _LONGEST_TOKEN + 1):
        token = digest[:length]
        path = os.path.join(root, token)
        if _read_intact(path, token) in (None, data):
            break
    # Written again even if present: a fresh file is what tells a running sweep to spare it.
    files.write_atomic(path, data)
    if _sweep_is_due(root, len(data), cap):
        sweep(ttl_seconds(), int(cap * (1 - _SLACK)), spare=token)
    return token


def get(token: str) -> str:
    """The exact text that was stored. Never writes."""
    if not is_token(token):
        raise MalformedTokenError(
            f"{token[:80]!r} is not a token. Copy the {TOKEN_DIGITS} digits that end the view's "
            "footer, or list the tokens with `tinyjuice ls`."
        )
    path = os.path.join(folder(), token)
    data = _read_intact(path, token)
    if data is None:
        state = "is damaged" if os.path.exists(path) else "has expired or was never stored here"
        raise MissingOriginalError(
            f"The original for {token} {state}. Run the command again; to get all of its output, "
            "put `tinyjuice wrap --raw --` before it."
        )
    return data.decode("utf-8", "surrogatepass")


def _scan() -> list[tuple[str, os.stat_result]]:
    found = []
    with contextlib.suppress(FileNotFoundError), os.scandir(folder()) as listing:
        for item in listing:
            with contextlib.suppress(FileNotFoundError):
                found.append((item.name, item.stat()))
    return sorted(found, key=lambda pair: pair[1].st_mtime_ns)


def entries() -> list[Entry]:
    """Every original, oldest first."""
    return [Entry(name, stat.st_size, stat.st_mtime) for name, stat in _scan() if is_token(name)]


def _sweep_is_due(root: str, written: int, cap: int) -> bool:
    share = written / (cap * _SLACK) if cap else 0
    marks = min(int(share * _TALLY_FULL) + 1, _TALLY_FULL)
    tally, stamp = os.path.join(root, "tally"), os.path.join(root, "swept")
    full = files.append(tally, b"." * marks) >= _TALLY_FULL
    if not full and os.path.exists(stamp) and time.time() - os.path.getmtime(stamp) < _DAY:
        return False
    files.write_atomic(tally, b"")
    files.write_atomic(stamp, b"")
    return True


def sweep(ttl: int, cap: int, spare: str = "") -> list[Entry]:
    """Remove what is older than `ttl` seconds, then the oldest above `cap`. 0 means no bound."""
    root, now, found = folder(), time.time(), _scan()
    total = sum(stat.st_size for name, stat in found if is_token(name))
    removed = []
    for name, stat in found:
        path, age = os.path.join(root, name), now - stat.st_mtime
        if name.endswith(".tmp") and age > _ABANDONED_WRITE_SECONDS:
            _remove_unless_renewed(path, stat)
        elif is_token(name) and name != spare and (0 < ttl < age or 0 < cap < total):
            total -= stat.st_size
            if _remove_unless_renewed(path, stat):
                removed.append(Entry(name, stat.st_size, stat.st_mtime))
    return removed


def _remove_unless_renewed(path: str, seen: os.stat_result) -> bool:
    """A hook may have stored the same text since the scan, and its footer must stay good."""
    aside = files.temporary_name(path)
    try:
        os.rename(path, aside)
        if os.stat(aside).st_mtime_ns != seen.st_mtime_ns:
            os.replace(aside, path)
            return False
        os.unlink(aside)
    except FileNotFoundError:  # another sweep took it
        return False
    return True
