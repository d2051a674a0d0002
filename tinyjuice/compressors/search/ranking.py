"""Which results stay past the budget: files take turns, each with its best matches first."""

from collections import Counter, defaultdict

from tinyjuice.compressors.declarations import is_declaration
from tinyjuice.compressors.search.hits import Hit
from tinyjuice.view.draft import Draft
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

_MATCHES = Label("matches", HideReason.CUT, "match")
_CONTEXT = Label("context lines", HideReason.CUT)
_HEAD_CHARS = 400
# A term is rare if the commonest one has this many times its matches.
_RARITY = 10
# A file shows this many lines in a turn, so that it has one gap and not one after each line.
_TURN_LINES = 3


def rank(draft: Draft, hits: dict[int, Hit], titles: list[int], terms: list[str]) -> None:
    # What is no result is an error, a total or another command's output.
    draft.ranking.set_all(range(len(draft.lines)), Rank.ANSWER)
    rare = _rare(terms, hits)
    for index in titles:
        draft.ranking.set(index, Rank.HEADING)
    for indexes in _files(draft, hits, set(titles)):
        matches = [index for index in indexes if hits[index].is_match]
        draft.ranking.label_all(indexes, _CONTEXT)
        draft.ranking.label_all(matches, _MATCHES)
        best = 0
        for place, index in enumerate(matches):
            body = hits[index].body[:_HEAD_CHARS]
            if is_declaration(body) or (rare and any(term in body.lower() for term in rare)):
                draft.ranking.set(index, Rank.NOTABLE, best // _TURN_LINES)
                best += 1
            else:
                draft.ranking.set(index, Rank.CONTEXT, place)
        if len(matches) < len(indexes):
            _rank_context(draft, hits, indexes)


def _rare(terms: list[str], hits: dict[int, Hit]) -> list[str]:
    """Of several things that a search looks for, those that few results have say most."""
    if len(terms) < 2:
        return []
    text = "\n".join(hit.body[:_HEAD_CHARS] for hit in hits.values() if hit.is_match).lower()
    counts = Counter({term.lower(): text.count(term.lower()) for term in terms})
    most = max(counts.values())
    return [term for term, count in counts.items() if 0 < count * _RARITY <= most]


def _files(draft: Draft, hits: dict[int, Hit], titles: set[int]) -> list[list[int]]:
    files: dict[str | int | None, list[int]] = defaultdict(list)
    title = None
    for index, hit in hits.items():
        title = index - 1 if index - 1 in titles else title
        files[hit.path or title].append(index)
        if title is not None:
            draft.ranking.attach(index, title)
    return list(files.values())


def _rank_context(draft: Draft, hits: dict[int, Hit], indexes: list[int]) -> None:
    """Context stays after every match, and nearest first."""
    away = dict.fromkeys((index for index in indexes if not hits[index].is_match), len(draft.lines))
    for order in (indexes, indexes[::-1]):
        match = None
        for index in order:
            if index not in away:
                match = index
            elif match is not None and abs(index - match) < away[index]:
                away[index] = abs(index - match)
                draft.ranking.attach(index, draft.folded_into.get(match, match))
    for index, steps in away.items():
        draft.ranking.set(index, Rank.ORDINARY, steps)
