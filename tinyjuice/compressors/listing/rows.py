"""How a folder's names are written: `folder/: name name`, indented under the shared root."""

import os

from tinyjuice.base import limits
from tinyjuice.compressors.listing.entries import quoted
from tinyjuice.view import tokens
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job

# Short enough that a cut never has to clip a row.
ROW_CHARS = 300
_MOST_NAMES_PER_TOKEN = 2
# The density of tokens is estimated from about this many lines.
_SAMPLE_LINES = 20_000


def is_ranked(job: Job) -> bool:
    """Whether the first or last names are the answer, as they are not in alphabetical order."""
    ordering = [stage for stage in job.reading.commands if stage.asks_for_order]
    return any(not stage.runs("sort") or stage.options.names - {"-u"} for stage in ordering)


def is_surely_too_long(job: Job) -> bool:
    return len(job.lines) > job.budget * _MOST_NAMES_PER_TOKEN


def size_and_cap(draft: Draft, job: Job) -> tuple[int, int]:
    """The tokens of a draft, and how many like them surely fit the host's cap."""
    texts = list(filter(None, draft.shown))
    some = "\n".join(texts[:: len(texts) // _SAMPLE_LINES + 1])
    length = max(sum(map(len, texts)) + len(texts) - 1, 0)
    size, chars = tokens.estimate(some) * length // max(len(some), 1), length + length // 8 + 1
    cap = limits.MAX_INPUT_BYTES if job.max_chars is None else job.max_chars
    return size, size * cap // chars


def shared_root(folders: list[str]) -> str:
    """The prefix to say once, or "" where that would save nothing."""
    prefix = os.path.commonprefix(folders)  # noqa: RUF071 - cut back to a slash below
    root = prefix[: prefix.rfind("/") + 1]
    return root if len(folders) > 1 and len(root) > 1 else ""


def heading(root: str) -> str:
    return "" if root == "./" else quoted(root)


def row(folder: str, root: str, names: list[str]) -> str:
    indent, path = " " if heading(root) else "", folder[len(root) :]
    if len(names) == 1:
        return indent + quoted(path + names[0])
    label = quoted(path) or ("./" if root else "")
    if not names:
        return indent + label
    return f"{indent}{label}{': ' if label else ''}{' '.join(map(quoted, names))}"
