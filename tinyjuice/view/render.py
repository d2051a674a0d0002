"""The one renderer: writes a draft as it stands, with a marker for every gap."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, compress, count, pairwise

from tinyjuice.view import markers, tokens
from tinyjuice.view.draft import Draft, View, Windows
from tinyjuice.view.labels import HideReason

# A gap has to save this many tokens more than its marker costs, for the doubt that it causes.
_DOUBT_TOKENS = 12
# A sliver, a gap of this few lines, breaks up the text for little, so it has to save more.
_SLIVER_LINES, _SLIVER_DOUBT_TOKENS = 3, 45
# A longer run is always worth its marker, even if it has few tokens, as a line of dashes does.
_SHORT_RUN_CHARS = 500


def fill_small_gaps(draft: Draft, spare: float) -> None:
    """Show whatever is not worth its marker, and grow by `spare` characters at most."""
    short = [run for _, run in _parts(draft) if 0 < len(run) <= markers.MARKER_CHARS]
    crossed = _crossed(draft) if short else b""
    for run in sorted(short, key=len):
        texts = [text for index in run if (text := draft.shown[index]) is not None]
        text = "\n".join(texts)
        if len(texts) < len(run) or len(text) > _SHORT_RUN_CHARS or _is_astray(draft, run, crossed):
            continue
        marker = _marker(draft, run)
        doubt = _SLIVER_DOUBT_TOKENS if run[-1] - run[0] < _SLIVER_LINES else _DOUBT_TOKENS
        # A user's rule is meant as it is written.
        if draft.hidden[run[0]].reason is HideReason.ASKED or len(text) - len(marker) > spare:
            doubt = 0
        if tokens.estimate(text) <= tokens.estimate(marker) + doubt:
            draft.unhide(run)
            spare -= len(text) - len(marker)


def _is_astray(draft: Draft, run: Sequence[int], crossed: bytes | bytearray) -> bool:
    """Whether these hidden lines, if shown, would seem to belong to something else."""
    first = run[0]
    if first not in draft.hidden or first in draft.owners:
        return True
    # What was cut for room stood in its right place before, whatever was folded around it.
    if crossed[first] and draft.hidden[first].reason is not HideReason.CUT:
        return True
    parents = {draft.ranking.parents.get(index, index) for index in run}.difference(run)
    return not all(map(draft.is_visible, parents))


def _crossed(draft: Draft) -> bytearray:
    """1 for each line that another was folded across. Shown, it would be out of its order."""
    crossed = bytearray(len(draft.lines))
    for into, others in draft.folds().items():
        first, last = min(into, *others), max(into, *others)
        crossed[first:last] = b"\1" * (last - first)
    return crossed


def render(draft: Draft) -> View:
    view, out, heading = View(), list[str](), None
    if draft.omissions:
        out.append(markers.left_out([_omission(draft, name, view) for name in draft.omissions]))
    owner: str | None = None
    folds = draft.folds() if draft.clips else {}
    for index, run in _parts(draft):
        if index in draft.prefaces:
            out.append(draft.prefaces[index])
            heading = None
        text = draft.shown[index]
        if text is None and not run:
            continue
        own = draft.headings.get(index) if draft.names_every_heading or not run else None
        if run and own and own != heading and markers.announces_rows(own):
            own = None  # it waits for the first row that is shown, since there may be none
        if own != heading:
            # A blank line ends a group, so that what follows is not read as part of it.
            out.append("" if own is None else markers.disarm(own))
            heading = own
        if not run and owner != (owner := draft.owners.get(index)) and owner:
            out.append(f"[from the failure of {owner}:]")
        if run:
            out.append(_marker(draft, run))
            view.markers.append((out[-1], run))
            view.gaps += filter(None, [draft.span(run)])
        elif text is not None and index in draft.clips:
            lines = sorted([index, *folds.get(index, ())])
            out.append(_clipped(text, draft.clips[index], _flag(draft, lines)))
            view.gaps += filter(None, [draft.span(lines)])
            view.lossy = True
        elif inner := draft.embedded.get(index):
            out.append(inner.body)
            view.gaps += inner.gaps
            view.lossy |= inner.lossy
            view.failed_claims += inner.failed_claims
        elif text is not None:
            out.append(markers.disarm(text))
    out += filter(None, [draft.prefaces.get(len(draft.lines))])
    view.body = markers.disarm_footers("\n".join(out))
    view.lossy = view.lossy or bool(view.markers or view.gaps or draft.omissions)
    return view


def _parts(draft: Draft) -> Iterator[tuple[int, Sequence[int]]]:
    """In order: each gap as its first line and all of its lines, and each other line alone."""
    hidden, headings, prefaces = draft.hidden, draft.headings, draft.prefaces
    orphans = {index for index, into in draft.folded_into.items() if into in hidden}
    splits_by_heading = bool(headings) and draft.names_every_heading
    # A gap may hold nearly every line, and an array takes a tenth of a list's memory.
    run, listed = array("I"), list[int]()
    may_end_gap = bytearray(b"\1") * (len(draft.shown) + 1)
    for index in () if splits_by_heading else hidden:
        may_end_gap[index] = index in prefaces
    for before, index in pairwise(chain([-1], compress(count(), may_end_gap))):
        if index > before + 1:
            run.extend(range(before + 1, index))
        if index == len(draft.shown):
            break
        text, is_hidden = draft.shown[index], index in hidden or index in orphans
        if not is_hidden and text is None and index not in prefaces:
            continue
        if run and not is_hidden and index in draft.listed and index not in prefaces:
            listed.append(index)
            continue
        if run and (
            not is_hidden
            or index in prefaces
            or (splits_by_heading and headings.get(index) != headings.get(run[0]))
        ):
            yield run[0], run
            yield from ((at, []) for at in listed)
            run, listed = array("I"), []
        if is_hidden:
            run.append(index)
        else:
            yield index, []
    if run:
        yield run[0], run
        yield from ((at, []) for at in listed)


def _omission(draft: Draft, name: str, view: View) -> str:
    """Its name and, if whole lines went with it, the range that holds them."""
    lines = sorted(index for index, own in draft.omitted.items() if own == name)
    view.gaps += filter(None, [draft.span(lines) if lines else None])
    return f"{name}, within {_flag(draft, lines)}" if lines else name


def _marker(draft: Draft, run: Sequence[int]) -> str:
    hidden = draft.hidden
    speakers = (at if at in hidden else draft.folded_into[at] for at in run)
    counts = Counter(map(hidden.__getitem__, speakers if draft.folded_into else run))
    size = run[-1] - run[0] + 1 if draft.origins is None else len(run)
    listed = sum(run[0] < at < run[-1] and draft.is_visible(at) for at in draft.listed)
    return markers.gap(counts, size, _flag(draft, run), listed)


def _flag(draft: Draft, indexes: Sequence[int]) -> str | None:
    located = draft.locate(indexes) if draft.locate else None
    return located or markers.lines_flag(draft.span(indexes))


def _clipped(text: str, windows: Windows, flag: str | None) -> str:
    parts, at = [], 0
    for start, stop in (*windows, (len(text), len(text))):
        if start > at:
            # One flag fetches the whole line, so only the first marker has it.
            parts.append(markers.cut_characters(start - at, flag))
            flag = None
        parts.append(markers.disarm(text[start:stop]))
        at = stop
    return "".join(parts)
