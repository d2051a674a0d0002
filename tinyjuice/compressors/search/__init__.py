"""Search results, grouped by file. Past the budget each file keeps its best matches."""

import re
from collections import Counter, defaultdict

from tinyjuice import shell
from tinyjuice.compressors.search import hits as reader
from tinyjuice.compressors.search import query
from tinyjuice.compressors.search.hits import Hit
from tinyjuice.view import tokens
from tinyjuice.view.draft import Clip, Draft, Rank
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
    if not has_context:
        _merge_equal_lines(draft, hits, files)

    shown = "\n".join(text[:_LONG_LINE_CHARS] for text in draft.shown if text is not None)
    may_pass_cap = job.max_chars is not None and len(job.text) > job.max_chars
    if may_pass_cap or tokens.estimate(shown) > job.budget:
        _rank(draft, hits, files, terms)
        draft.budget, draft.cut_label = job.budget, "more" if has_context else "more matches"
    elif not shell.read(job.command or "").is_sequence and len(hits) == len(job.lines):
        _gather_scattered(draft, files)
    return draft


def _write_hits(draft: Draft, hits: dict[int, Hit], terms: list[str], has_context: bool) -> None:
    for index, hit in hits.items():
        # With context a result is a piece of code, and its indentation is part of it.
        body = hit.body if has_context else hit.body.strip()
        if len(body) > _LONG_LINE_CHARS:
            lowered = body.lower()
            found = [(len(term), lowered.find(term)) for term in terms if term in lowered]
            around = max(found)[1] if found else 0
            draft.clips[index] = Clip(_WINDOW_CHARS, around, lead=len(hit.number) + 1)
        draft.shown[index] = f"{hit.number}{':' if hit.is_match else '-'}{body}"


def _name_files(draft: Draft, files: Files) -> None:
    root = _shared_folder([path for path in files if path])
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
                draft.fold(index)
            elif index + 1 in draft.headings:
                draft.headings[index] = draft.headings[index + 1]
        elif (after and line == after.path) or (not line and before and before.path):
            draft.fold(index)
        else:  # an error, or what another command printed
            draft.ranks[index] = Rank.NOTABLE + 5


def _merge_equal_lines(draft: Draft, hits: dict[int, Hit], files: Files) -> None:
    """`12,45,78:text` for a file that has the same text on three lines."""
    for indexes in files.values():
        equal: dict[tuple[int, str], list[int]] = defaultdict(list)
        for position, index in enumerate(indexes):
            if hits[index].number and len(hits[index].body) <= _LONG_LINE_CHARS:
                # Only within one unbroken run, which is one command's result.
                equal[index - position, hits[index].body.strip()].append(index)
        for (_, body), (first, *others) in equal.items():
            if others:
                numbers = ",".join(hits[index].number for index in (first, *others))
                draft.shown[first] = f"{numbers}:{body}"
                for index in others:
                    draft.fold(index, into=first)


def _gather_scattered(draft: Draft, files: Files) -> None:
    """Move a file's later results up to its first ones, as sorted or parallel output needs."""
    for indexes in files.values():
        if indexes[-1] - indexes[0] >= len(indexes):
            texts = [draft.shown[index] for index in indexes]
            draft.shown[indexes[0]] = "\n".join(text for text in texts if text is not None)
            for index in indexes[1:]:
                draft.fold(index, into=indexes[0])


def _rank(draft: Draft, hits: dict[int, Hit], files: Files, terms: list[str]) -> None:
    """Definitions first, then every file's best match, then every file's second best, and so on."""
    definition = re.compile(_DEFINITION)
    bodies = {i: hit.body[:_LONG_LINE_CHARS].lower() for i, hit in hits.items() if hit.is_match}
    words = {index: set(re.findall(r"\w{3,}", body)) for index, body in bodies.items()}
    spread = Counter(word for found in words.values() for word in found)
    term_spread = {term: sum(term in body for body in bodies.values()) for term in terms}

    def score(index: int) -> float:
        if terms:  # a term that few results have says most
            return sum(1 / term_spread[term] for term in terms if term in bodies[index])
        return sum(1 / spread[word] for word in words[index])

    for indexes in files.values():
        matches = [index for index in indexes if index in bodies and draft.is_visible(index)]
        for place, index in enumerate(sorted(matches, key=score, reverse=True)):
            lift = Rank.NOTABLE + 4 if definition.match(bodies[index]) else Rank.NOTABLE - 1
            step = min(place, 4) if lift > Rank.NOTABLE else _depth(place)
            draft.ranks[index] = lift - step
        _rank_context(draft, hits, indexes)


def _depth(place: int) -> int:
    """Ranks are few, so places far down a file's list share them."""
    return min(place, 10 + place // 4, 25)


def _rank_context(draft: Draft, hits: dict[int, Hit], indexes: list[int]) -> None:
    """Context follows the nearest match, and gives way before it."""
    for index in indexes:
        if not hits[index].is_match:
            draft.ranks[index] = 0
    for order in (indexes, indexes[::-1]):
        rank = 0
        for index in order:
            if hits[index].is_match:
                rank = draft.ranks[index] - 8
            else:
                rank -= 1
                draft.ranks[index] = max(draft.ranks[index], rank)
