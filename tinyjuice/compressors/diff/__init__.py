"""Diffs: headers and every changed line, with long context and generated files folded."""

import os
import re
from itertools import pairwise

from tinyjuice.compressors import git
from tinyjuice.compressors.diff import generated, patch
from tinyjuice.compressors.diff.patch import FilePatch, Hunk
from tinyjuice.view import clipping
from tinyjuice.view.draft import Draft, Rank
from tinyjuice.view.job import Job
from tinyjuice.view.labels import CUT, Grounds, Label

# Context that stays beside each change: little of git's default three lines, more if asked for.
_CONTEXT, _WIDE_CONTEXT = 1, 3
# Hiding less context than this is not worth a marker in the way of the reader.
_MIN_GAP_CHARS = 60
_SHORT_LOCKFILE_CHANGE = 12
_MINIFIED_LINE_CHARS = 2000
_WINDOW_CHARS = 160
_MARKER_CHARS = 45
_MINIFIABLE = (".js", ".mjs", ".cjs", ".css", ".map")


def compress(job: Job) -> Draft | None:
    patches = patch.read(job.lines)
    hunks = [hunk for file in patches for hunk in file.hunks]
    # A word diff marks its changes inside lines, perhaps by colour alone.
    is_word_diff = re.search("--(?:color-words|word-diff)", job.command or "")
    if not patches or is_word_diff or any(len(h.body) > 1 and not h.changed for h in hunks[:-1]):
        return None
    draft = Draft("diff", job.lines)
    git.fold_diffstat(draft, range(patches[0].header.start))
    for file in patches:
        _fold_header(draft, file)
        if not _summarise_lockfile(draft, file):
            for hunk in file.hunks:
                _collapse_context(draft, hunk)
                _clip_minified(draft, file, hunk)
    if job.max_chars is not None:
        _fit(draft, patches, job.max_chars)
    return draft


def _fold_header(draft: Draft, file: FilePatch) -> None:
    first, *rest = file.header
    for index in file.header:
        draft.ranks[index] = Rank.TOTALS
    if draft.lines[first].startswith("--- "):
        return
    for index in rest:
        if draft.lines[index].startswith(("--- a/", "+++ b/")):
            draft.fold(index, into=first)


def _collapse_context(draft: Draft, hunk: Hunk) -> None:
    for index in (hunk.header, *hunk.changed):
        draft.ranks[index] = Rank.NOTABLE
    if not hunk.is_whole:
        return
    start, stop = hunk.body.start, hunk.body.stop
    is_wide = max(hunk.changed[0] - start, stop - hunk.changed[-1] - 2) > 3
    margin = _WIDE_CONTEXT if is_wide else _CONTEXT
    edges = [start - 1 - margin, *hunk.changed, stop + margin]
    for before, after in pairwise(edges):
        run = range(before + margin + 1, after - margin)
        if sum(len(draft.lines[index].strip()) for index in run) >= _MIN_GAP_CHARS:
            draft.hide(run, Label("unchanged lines", Grounds.PROSE))


def _summarise_lockfile(draft: Draft, file: FilePatch) -> bool:
    changed = sum(len(hunk.changed) for hunk in file.hunks)
    if changed <= _SHORT_LOCKFILE_CHANGE or not generated.is_lockfile(file.path):
        return False
    moves = generated.moved_packages(draft.lines, file)
    if not moves:
        return False
    first = file.header.start
    draft.shown[first] = "\n".join([f"{draft.shown[first]} {_counts(draft, file)}", *moves])
    draft.hide(range(file.header.stop, file.span.stop), Label("lockfile lines", Grounds.PROSE))
    return True


def _clip_minified(draft: Draft, file: FilePatch, hunk: Hunk) -> None:
    """Of a bundle's long lines, show where the old and the new one first differ."""
    if not file.path.endswith(_MINIFIABLE):
        return
    limit = _WINDOW_CHARS * 2 if generated.is_bundle(file.path) else _MINIFIED_LINE_CHARS
    long = [index for index in hunk.body if len(draft.lines[index]) > limit]
    old, new = ([i for i in long if draft.lines[i][0] == sign] for sign in "-+")
    partner = dict(zip(old, new, strict=False)) | dict(zip(new, old, strict=False))
    for index in long:
        other = draft.lines[partner[index]][1:] if index in partner else ""
        same = os.path.commonprefix([draft.lines[index][1:], other])  # noqa: RUF071
        if windows := clipping.ends(draft.lines[index], _WINDOW_CHARS, len(same)):
            draft.clips[index] = windows


def _counts(draft: Draft, file: FilePatch) -> str:
    signs = [draft.lines[index].lstrip(" ")[0] for hunk in file.hunks for index in hunk.changed]
    return f"[+{signs.count('+')} -{signs.count('-')}]"


def _fit(draft: Draft, patches: list[FilePatch], cap: int) -> None:
    """Past the host's cap, every file keeps its name and counts; small files are shown first."""

    def size(index: int) -> int:
        if index in draft.hidden:
            return 0 if index - 1 in draft.hidden else _MARKER_CHARS
        if index in draft.clips:
            return _WINDOW_CHARS + _MARKER_CHARS
        return len(text) + 1 if (text := draft.shown[index]) is not None else 0

    sizes = [size(index) for index in range(len(draft.lines))]
    if sum(sizes) <= cap:
        return
    bodies = [range(file.header.stop, file.span.stop) for file in patches]
    room = cap - sum(sizes) + sum(sizes[index] for body in bodies for index in body)
    room -= len(patches) * (_MARKER_CHARS + len(" (+000 -000)"))
    for file in patches:
        first = file.header.start
        if "\n" not in (name := draft.shown[first] or ""):
            draft.shown[first] = f"{name} {_counts(draft, file)}"
    for body in sorted(bodies, key=lambda body: sum(sizes[index] for index in body)):
        for index in body:
            room -= sizes[index]
            if room < 0:
                draft.hide(range(index, body.stop), CUT)
                break
