"""Search results under their files' names. Past the budget each file keeps its best matches."""

from collections import Counter, defaultdict
from itertools import groupby

from tinyjuice.base.types import ContentKind
from tinyjuice.compressors.search import hits as reader
from tinyjuice.compressors.search import query
from tinyjuice.compressors.search.hits import Hit
from tinyjuice.view import tokens
from tinyjuice.view.clipping import MINIFIED_LINE_CHARS
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import REPORT_BUDGET_FACTOR, Job

ORDER = 80
KINDS = (ContentKind.SEARCH,)
SWITCH = "search_enabled"

# Past the budget, a line gives way to other matches from this length on.
_WIDE_LINE_CHARS = 400
# A note about the folder that some files share has to save this many characters, and a short
# folder is not worth the reader's trouble however many files it has.
_MIN_FOLDER_SAVING, _SHORT_FOLDER_CHARS = 50, 6
# Equal lines that are shorter than this are not merged, since that saves nothing.
_MIN_MERGED_CHARS = 8
# A longer row would be clipped in a cut, which would lose its text and keep its numbers.
_MAX_MERGED = 40
_SAMPLE_HITS = 50
_SEPARATORS = ("", "--")


def compress(job: Job) -> Draft | None:
    if (shape := query.shape(job)) is None:
        return None
    lines = job.lines
    hits = reader.read(lines, shape)
    has_long_lines = max(map(len, lines), default=0) > MINIFIED_LINE_CHARS
    if len(hits) * 2 < len(lines) - sum(map(lines.count, _SEPARATORS)) - len(_titles(lines, hits)):
        hits = {}
    is_checkable = job.reading.is_sequence and not query.has_variable(job)
    if hits and is_checkable and _is_anothers(hits, query.terms(job)):
        return None
    if not has_long_lines and (not hits or _is_one_log(lines, hits)):
        return None
    if not hits and job.command is None and not job.hint.query:
        return None
    draft = Draft("search", lines)
    is_large = len(job.text) > job.budget * 20
    _write_hits(draft, hits, job)
    size = job.budget * 2 if is_large else tokens.estimate("\n".join(filter(None, draft.shown)))
    if has_long_lines or size > job.budget:
        _clip(draft, job, _WIDE_LINE_CHARS if hits and size > job.budget else MINIFIED_LINE_CHARS)
    if not hits:
        from tinyjuice.view import clues

        draft.ranking.budget = job.budget * REPORT_BUDGET_FACTOR
        clues.protect(draft)
        return draft
    _name_files(draft, hits)
    _drop_separators(draft, hits, job)
    if shape.columns:
        draft.preface(min(hits), "[line:column:text]", first=True)
    elif lines[min(hits)].lstrip().startswith("Line "):
        draft.preface(0, "[a match is shown as Line:text]", first=True)
    if all(hit.is_match for hit in hits.values()) and not (job.literal or is_large):
        _merge_equal_lines(draft, hits, job)
    draft.ranking.budget, draft.ranking.is_understood = job.budget, True
    if size * 2 > job.budget or (job.max_chars is not None and len(job.text) > job.max_chars):
        from tinyjuice.compressors.search import ranking

        ranking.rank(draft, hits, _titles(lines, hits), query.terms(job))
    return draft


def _titles(lines: list[str], hits: dict[int, Hit]) -> list[int]:
    """The lines above results that name no file themselves: `rg --heading` puts its name there."""
    starts = [at for at, hit in hits.items() if hit.path is None and at and at - 1 not in hits]
    return [at - 1 for at in starts if lines[at - 1] not in _SEPARATORS]


def _is_anothers(hits: dict[int, Hit], terms: list[str]) -> bool:
    """A compiler beside a search prints `path:12:` too, but without the words that were sought."""
    matches = [hit.body for hit in hits.values() if hit.is_match]
    text = "\n".join(matches[:: len(matches) // _SAMPLE_HITS + 1]).lower()
    return bool(terms) and not any(term.lower() in text for term in terms)


def _is_one_log(lines: list[str], hits: dict[int, Hit]) -> bool:
    """The numbered lines of one log have more in common than a search's view can fold."""
    sample = list(hits.values())[:: len(hits) // _SAMPLE_HITS + 1]
    stamped = sum(hit.path is None and hit.body.lstrip("[")[:2].isdigit() for hit in sample)
    return stamped * 2 > len(sample) and not _titles(lines, hits)


def _write_hits(draft: Draft, hits: dict[int, Hit], job: Job) -> None:
    # Indentation stays in results with context, which are pieces of code, and in those with a
    # column number, which counts it.
    is_code = not all(hit.is_match for hit in hits.values())
    # It also stays where it is all that tells two lines of a file apart.
    spellings = Counter(
        (path, body.strip()) for path, body in {(one.path, one.body) for one in hits.values()}
    )
    for index, hit in hits.items():
        if index in job.literal and hit.path is None:
            continue
        is_exact = is_code or index in job.literal or ":" in hit.number
        is_exact = is_exact or spellings[hit.path, hit.body.strip()] > 1
        draft.restate(index, f"{hit.number}{hit.sign}{hit.body if is_exact else hit.body.strip()}")


def _clip(draft: Draft, job: Job, width: int) -> None:
    from tinyjuice.compressors.search import windows

    # With `-o` the agent chose its own window.
    if not any(stage.options.has("-o", "--only-matching") for stage, _ in query.searchers(job)):
        long = [at for at, text in enumerate(draft.shown) if text and len(text) > width]
        windows.clip(draft, long, query.terms(job))


def _name_files(draft: Draft, hits: dict[int, Hit]) -> None:
    """Each run of one file's lines gets a heading, without the folder that its neighbours share."""
    named = [(index, hit.path) for index, hit in hits.items() if hit.path]
    runs = [(path, [at for at, _ in run]) for path, run in groupby(named, lambda pair: pair[1])]
    root, was_short = _shared_folder([path for path, _ in runs]), False
    for is_under, group in groupby(runs, lambda run: run[0].startswith(root)):
        files = list(group)
        first = files[0][1][0]
        saving = (len(files) - 1) * (len(root) - _SHORT_FOLDER_CHARS)
        is_short = is_under and saving >= _MIN_FOLDER_SAVING
        if is_short:
            draft.preface(first, f"[the next {len(files)} files are in {root}]")
        elif was_short:
            draft.preface(first, "[whole paths from here]")
        was_short = is_short
        for path, indexes in files:
            draft.head(indexes, path[len(root) :] if is_short else path)


def _shared_folder(paths: list[str]) -> str:
    """The folder that saves most by being written once."""
    folders = Counter(path[: max(path.rfind("/"), path.rfind("\\")) + 1] for path in paths)
    counts: Counter[str] = Counter()
    for folder, count in folders.items():
        counts.update({folder[: at + 1]: count for at, char in enumerate(folder) if char in "/\\"})
    return max(counts, key=lambda folder: (counts[folder] - 1) * len(folder), default="")


def _drop_separators(draft: Draft, hits: dict[int, Hit], job: Job) -> None:
    for index in [at + 1 for at in hits if at + 1 not in hits and at + 1 < len(draft.lines)]:
        line, before, after = draft.lines[index], hits[index - 1], hits.get(index + 1)
        if line not in _SEPARATORS or (line and not after):
            continue
        # Line numbers, or a new file's name, already show the break.
        is_plain = after and (after.number or before.path != after.path)
        if (is_plain or (not line and before.path)) and not (line and job.literal):
            draft.drop(index)
        elif after and index + 1 in draft.headings and before.path == after.path:
            draft.head([index], draft.headings[index + 1])


def _merge_equal_lines(draft: Draft, hits: dict[int, Hit], job: Job) -> None:
    """`12,45,78:text` for a file that has the same text on three lines."""
    if job.reading.asks_for_order:
        return
    equal: dict[tuple[object, ...], list[int]] = defaultdict(list)
    for position, (index, hit) in enumerate(hits.items()):
        line, has_column, _ = hit.number.partition(":")
        if hit.number and len(hit.body.strip()) >= _MIN_MERGED_CHARS and index not in draft.clips:
            # Only within one unbroken run, which is one file's part of one command's result.
            equal[index - position, hit.path, has_column and line, hit.body].append(index)
    draft.allow_moves(hits)
    for indexes in (indexes for indexes in equal.values() if len(indexes) > 1):
        for start in range(0, len(indexes), _MAX_MERGED):
            first, *others = row = indexes[start : start + _MAX_MERGED]
            numbers = ",".join(hits[index].number for index in row)
            text = (draft.shown[first] or "").removeprefix(hits[first].number)
            draft.restate(first, numbers + text)
            for index in others:
                draft.fold(index, into=first)
