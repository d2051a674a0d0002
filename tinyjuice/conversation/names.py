"""The index in a stub: names that the model could neither guess nor find elsewhere any more."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from tinyjuice.base.text import strip_colour

# An index takes at most this share of the text that it stands for.
ROOM = 1 / 8
_LONGEST_NAME = 90
# A longer path is given by its end.
_PATH_PARTS = 3

_WORD = re.compile(r"(?:https?://)?[\w@][\w./\\@+-]{3,}")
_IDENTIFIER = re.compile(r"\w{4,}")
_DEFINITION = re.compile(
    r"\b(?:def|class|func|fun|fn|function|type|struct|enum|interface|trait|module|record)"
    r" (?:\([^()\n]*\) )?(\w{3,})(?= ?[(<\[{:=]| (?:struct|interface|extends|implements))"
)
_FILE_NAME = re.compile(
    r"[\w-]\.(?:py|[cm]?[jt]sx?|go|rs|java|kt|cs|[ch]|cc|[ch]pp|rb|php|swift|sh|ps1|sql|md|txt"
    r"|json|ya?ml|toml|xml|html|s?css|vue|lock|csv|ini|cfg|conf|proto|tf|nix|log|png|svg|pdf)$"
)
# Words that are joined by an underscore or a capital, or to a number.
_UNGUESSABLE = re.compile(r"[^\W_]_+[^\W_]|[a-z][A-Z]|[A-Z]{2}[a-z]{2}|^(?=.*\d)\w{6,}")
# Amounts, addresses, colours and escapes, by which nobody would look for a text.
_VALUE = re.compile(r"\d.*|[uUx]?[0-9A-Fa-f]+")
# A commit, a CI run or a background task.
_ID = re.compile(r"(?=.*\d)(?=.*[a-f])[0-9a-f]{7,}|\d{8,}")
_MOST_IDS = 3
_TICKET = re.compile(r"[A-Z]{2,10}-\d+")


def indexes(gone: Sequence[str], staying: Iterable[str]) -> list[list[str]]:
    """The names to list for each text that goes. Each is listed once in a conversation."""
    known: set[str] = set()
    for word in set(_WORD.findall("\n".join(staying))):
        known.update(_IDENTIFIER.findall(word), _TICKET.findall(word), _ends_of(word))
    room = [int(len(text) * ROOM) for text in gone]
    listed: list[list[str]] = [[] for _ in gone]
    names_in: dict[str, list[str]] = {}
    # A name is best listed where it is defined, and otherwise where it was last seen.
    for find in (_DEFINITION.findall, lambda text: _by_frequency(text, names_in)):
        for at in reversed(range(len(gone))):
            for name in find(gone[at]):
                if name not in known and len(name) < room[at]:
                    known.update((name, *_ends_of(name)))
                    listed[at].append(name)
                    room[at] -= len(name) + 1
    return listed


def _by_frequency(text: str, names_in: dict[str, list[str]]) -> list[str]:
    """Paths and addresses first, then what the text mentions most."""
    counts: dict[str, int] = {}
    for word, count in Counter(_WORD.findall(strip_colour(text))).items():
        if (names := names_in.get(word)) is None:
            names = names_in[word] = _names_of(word.rstrip(".-"))
        for name in names:
            counts[name] = counts.get(name, 0) + count
    ids = set(filter(_ID.fullmatch, counts))
    # A lone id probably names what the call created. A list of many would be useless.
    wanted = [name for name in counts if name not in ids or len(ids) <= _MOST_IDS]
    return sorted(wanted, key=lambda name: ("." not in name, -counts[name]))


def _names_of(word: str) -> list[str]:
    if word.startswith("http") and "://" in word:
        names = [word]
    elif _FILE_NAME.search(word):
        names = _ends_of(word)[-1:]
    else:
        names = [*filter(_is_name, _IDENTIFIER.findall(word)), *_TICKET.findall(word)]
    return [name for name in names if len(name) <= _LONGEST_NAME]


def _is_name(word: str) -> bool:
    return bool(_UNGUESSABLE.search(word) and (_ID.fullmatch(word) or not _VALUE.fullmatch(word)))


def _ends_of(path: str) -> list[str]:
    """`c.py`, `b/c.py` and `…/a/b/c.py`: the spellings by which a path may be listed."""
    if "://" in (path := path.rstrip(".-")):
        return [path]
    parts = path.replace("\\", "/").split("/")
    ends = ["/".join(parts[-count:]) for count in range(1, min(len(parts), _PATH_PARTS) + 1)]
    return ends if len(parts) <= _PATH_PARTS else [*ends, f"…/{ends[-1]}"]
