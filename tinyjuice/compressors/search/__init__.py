"""Search results, grouped by file. Past the budget each file keeps its best matches."""

from collections import Counter, defaultdict

from tinyjuice.compressors.search import hits as reader
from tinyjuice.compressors.search import query
from tinyjuice.compressors.search.hits import Hit
from tinyjuice.view import clipping
from tinyjuice.view.draft import Draft, Rank
from tinyjuice.view.job import Job

# No one wrote a longer line by hand: it is minified or data, and only the match in it matters.
_LONG_LINE_CHARS = 700
_WINDOW_CHARS = 200
_ROOT = "…"
_DEFINITION = (
    r"\s*(?:(?:export|default|pub(?:\(\w+\))?|public|private|protected|static|final|abstract|async)"
    r"\s+){0,4}(?:def|class|func|fn|fun|function|type|struct|enum|trait|interface|impl|module"
    r"|#define)\s"
)

Files = dict[str | None, list[int]]


def compress(job: Job) -> Draft | None:
    hits = reader.read(job.lines)
    if len(hits) * 2 < sum(1 for line in job.lines if line and line != "--") or not hits:
        return None
    draft, terms = Draft("search", job.lines), query.terms(job)
    files: Files = defaultdict(list)
    for index, hit in hits.items():
        files[hit.path].append(index)
    has_context = not all(hit.is_match for hit in hits.values())
    _write_hits(draft, hits, terms, has_context)
    _name_files(draft, files)
    _tidy_other_lines(draft, hits)
    draft.budget = job.budget
    return draft


def _write_hits(draft: Draft, hits: dict[int, Hit], terms: list[str], has_context: bool) -> None:
    for index, hit in hits.items():
        # With context a result is a piece of code, and its indentation is part of it.
        body = hit.body if has_context else hit.body.strip()
        if len(body) > _LONG_LINE_CHARS:
            lowered = body.lower()
            found = [(len(term), lowered.find(term)) for term in terms if term in lowered]
            around = max(found)[1] if found else 0
            if windows := clipping.ends(body, _WINDOW_CHARS, around):
                draft.clips[index] = windows
        draft.shown[index] = f"{hit.number}{':' if hit.is_match else '-'}{body}"


def _name_files(draft: Draft, files: Files) -> None:
    root = ""
    for path, indexes in files.items():
        if path:
            under_root = root and path.startswith(f"{root}/")
            name = f"{_ROOT}{path[len(root) :]}" if under_root else path
            draft.headings |= dict.fromkeys(indexes, name)
    if root:
        first = min(ids[0] for path, ids in files.items() if path and path.startswith(f"{root}/"))
        draft.prefaces[first] = f"{_ROOT} = {root}"


def _shared_folder(paths: list[str]) -> str:
    """The folder that saves most by being written once, if any is worth a legend."""
    counts = Counter(path[:at] for path in paths for at, char in enumerate(path) if char == "/")
    saving, folder = max((((n - 1) * (len(f) - 4), f) for f, n in counts.items()), default=(0, ""))
    return folder if saving > 30 else ""


def _tidy_other_lines(draft: Draft, hits: dict[int, Hit]) -> None:
    lines = draft.lines
    for index, line in enumerate(lines):
        if index in hits:
            continue
        before, after = hits.get(index - 1), hits.get(index + 1)
        if line == "--" and before and after:
            # Line numbers, or a new file's name, already show the break.
            if after.number or before.path != after.path:
                draft.drop(index)
            elif index + 1 in draft.headings:
                draft.headings[index] = draft.headings[index + 1]
        elif not line and before and before.path:
            draft.drop(index)
        else:  # an error, or what another command printed
            draft.ranks[index] = Rank.NOTABLE
