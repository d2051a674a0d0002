"""Ranks the lines that report a failure, and those around them, by what is new in each.

A cause is told from its echoes without knowing the tool or the language: it is the first line of
its kind. So the first failure of a kind outranks the second of any, and beside a failure that
repeats, a line of a kind not yet seen outranks the rest.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from tinyjuice.view import failures, labels
from tinyjuice.view.draft import Draft
from tinyjuice.view.labels import HideReason
from tinyjuice.view.ranking import Rank

_KIND_CHARS = 300
# Kinds of this many words, with the sign that opens them, are compared while there are few.
_SENTENCE, _MOST_KINDS = range(5, 20), 2_000
# Failures of one kind may each name another victim, so this many have room of their own.
_PER_KIND = 10
# Of lines that only use a failure's words and differ only in numbers, this many are ranked.
_MENTIONS_PER_FORM = 3
# Text that has more of them than this is about errors, and reports none by them.
_MOST_MENTIONS = 500
# This many more causes are worth one more line that explains the first.
_CAUSES_PER_STEP = 5
# Beside a failure, a line's distance grows by one with each kind of line before it, and a little
# with its length. Past the farthest, it is ranked like any other line.
_LONG_LINE_CHARS, _FARTHEST = 150, 24
_LIST_LINES = 10
# What is added to the distance of a line that may well belong to something else.
_STRAY_DISTANCE = 12
# How far a walk from a failure goes: in all, through routine lines, and from a repeated failure.
_MOST_LINES_AWAY, _ROUTINE_LINES = 60, 3
_LINES_AFTER_AN_ECHO, _LINES_BEFORE_AN_ECHO = 40, 6
# Output with no more kinds of line than this is bulk, and each kind is worth an example.
# Only so many lines are searched for one.
_KINDS_IN_BULK, _MOST_BULK_LINES = 40, 30_000
# A shorter word may be in two failures by chance.
_NAME_CHARS = 8
# A build of many modules prints totals for each, and only the last ones are its own.
_CLOSING_TOTALS = 6


def kind_of(line: str) -> str:
    """A line's plain words, without the numbers, paths and names that vary from case to case."""
    line = line[:_KIND_CHARS].strip()
    words = []
    for word in line.split():
        bare = word.strip(",.;:!?()[]")
        if not bare.isascii():
            words.append("".join(filter(str.isalpha, bare)))
        elif bare.isalpha():
            if bare[1:].islower() or bare.isupper() or word[-1] == ":":
                words.append(bare)
        elif word[-1] == ":" and bare.replace(".", "").isalpha():
            words.append(bare)
    sign = "" if line[:1].isalnum() else line[:1]
    return " ".join([sign, *filter(None, words)])


class Seen:
    """The lines met so far. Lines of one *form* differ only in digits. A kind has many forms."""

    def __init__(self) -> None:
        self._texts: set[str] = set()
        self._lines_by_kind: Counter[str] = Counter()
        self._forms_by_kind: Counter[str] = Counter()
        self._lines_by_form: Counter[bytes] = Counter()
        # Each form's kind, and how many forms of that kind came before it.
        self._forms: dict[bytes, tuple[str, int]] = {}
        # By each of its spellings with one word blanked, a kind.
        self._sentences: dict[str, str] = {}

    def add(self, line: str) -> int:
        """How many lines of its kind came before."""
        if (form := _form(line)) not in self._forms:
            kind = self._kind(line)
            self._forms[form] = kind, self._forms_by_kind[kind]
            self._forms_by_kind[kind] += 1
        kind = self._forms[form][0]
        self._texts.add(line.strip())
        self._lines_by_form[form] += 1
        self._lines_by_kind[kind] += 1
        return self._lines_by_kind[kind] - 1

    def _kind(self, line: str) -> str:
        """A sentence that differs from an earlier one in a single word is of that one's kind."""
        kind, known = kind_of(line), self._forms_by_kind
        words = kind.split(" ")
        if kind in known or len(words) not in _SENTENCE or len(known) > _MOST_KINDS:
            return kind
        blanked = [" ".join([*words[:at], "", *words[at + 1 :]]) for at in range(2, len(words))]
        kind = next(filter(None, map(self._sentences.get, blanked)), kind)
        self._sentences |= dict.fromkeys(blanked, kind)
        return kind

    def has(self, line: str) -> bool:
        return line.strip() in self._texts

    def of_form(self, line: str) -> int:
        return self._lines_by_form.get(_form(line), 0)

    def of_kind(self, line: str) -> int:
        """How many lines are of the kind of this one, which was added."""
        return self._lines_by_kind[self._forms[_form(line)][0]]

    def staleness(self, line: str) -> int:
        """0 for the first line of a kind. Copies of other forms do not count against a new one."""
        return self._forms[form := _form(line)][1] + self._lines_by_form[form] - 1


def _form(line: str) -> bytes:
    return line[:_KIND_CHARS].encode("utf-8", "replace").translate(None, b"0123456789")


def protect(draft: Draft) -> None:
    """Rank the failures and totals of output that no format reads."""
    Clues(draft, draft.lines).rank_reports()


def rank(draft: Draft) -> None:
    """The same, with the lines that may explain those failures."""
    clues = Clues(draft, draft.lines)
    clues.rank_reports()
    clues.rank_surroundings()


class Clues:
    def __init__(
        self,
        draft: Draft,
        texts: Sequence[str],
        seen: Seen | None = None,
        printed: Collection[int] = (),
        walls: Collection[int] = (),
    ) -> None:
        """`texts` has "" for each line that is not to be ranked.

        `seen` has the failures that a format has read, and `printed` the lines that they own.
        No line explains a failure on the other side of one of the `walls`.
        """
        self._draft, self._texts, self._printed, self._walls = draft, texts, printed, walls
        # Beside failures that a format has read, a stray error is likely a passing test's.
        self._handicap = int(seen is not None)
        self._seen = seen or Seen()
        # The first report of each kind with its distance, and all later reports.
        self._causes: dict[int, int] = {}
        self._echoes: dict[int, int | None] = {}
        self._mentions: dict[int, int] = {}
        # For each line that was met beside a failure, how many of its kind came before it.
        self._earlier: dict[int, int] = {}

    def rank_reports(self, per_form: int = _PER_KIND) -> None:
        """`per_form` is how many failures count as different if only their numbers are."""
        draft, seen, texts, ranks = self._draft, self._seen, self._texts, self._draft.ranking.ranks
        causes, mentions, names = list[int](), list[int](), _Names()
        for index, strength in failures.scan(texts).items():
            line, is_report = texts[index], strength is failures.Strength.REPORT
            if not is_report and len(mentions) >= _MOST_MENTIONS:
                continue
            most = per_form if is_report else min(per_form, _MENTIONS_PER_FORM)
            earlier = 1
            is_copy = seen.of_form(line) >= most or seen.has(line)
            if not is_copy:
                seen.add(line)
                earlier = seen.staleness(line)
                is_minor = names.follows_on(line, is_report) or ranks[index] is Rank.SPARE
                is_copy = is_minor and earlier > 0
            self._earlier[index] = earlier
            if not is_report:
                mentions += [index] if earlier < _PER_KIND and not is_copy else []
            elif is_copy:
                self._echoes[index] = None
                draft.ranking.label(index, labels.CUT_FAILURES)
            elif earlier:
                self._echoes[index] = distance = 1 + earlier
                rank = Rank.FAILURE if earlier < _PER_KIND else Rank.REPEATED_FAILURE
                draft.keep(index, rank, distance)
            else:
                causes.append(index)
        self._rank_causes(causes)
        self._rank_mentions(mentions)
        self._rank_totals()

    def _rank_causes(self, causes: list[int]) -> None:
        # A program logs many errors that it survives. The one that ends it has no timestamp.
        order = sorted(
            _from_both_ends(causes),
            key=lambda at: at not in self._printed and failures.is_logged(self._texts[at]),
        )
        for place, index in enumerate(order):
            handicap = 0 if index in self._printed else self._handicap
            self._causes[index] = handicap * _STRAY_DISTANCE + place // 2
            self._draft.keep(index, Rank.FAILURE, handicap + place // _CAUSES_PER_STEP)

    def _rank_mentions(self, mentions: list[int]) -> None:
        def worth(index: int) -> tuple[int, bool]:
            return self._earlier[index], index not in self._printed

        for place, index in enumerate(sorted(_from_both_ends(mentions), key=worth)):
            distance = (index not in self._printed) + place // 2 + self._earlier[index] * 2
            self._mentions[index] = distance
            self._draft.keep(index, Rank.EXPLANATION, distance)

    def _rank_totals(self) -> None:
        ranking = self._draft.ranking
        texts = list(self._texts)
        for index in self._printed:
            texts[index] = ""
        for index in failures.totals(texts):
            self._draft.keep(index, Rank.TOTALS)
        later_ones = Seen()
        for later, index in enumerate(reversed(ranking.with_rank(Rank.TOTALS))):
            line = self._draft.shown[index] or ""
            is_repeated = later_ones.of_form(line)
            later_ones.add(line)
            if later >= _CLOSING_TOTALS and (is_repeated or failures.is_totals(line)):
                is_bad = failures.is_failure(line)
                ranking.set(index, Rank.FAILURE if is_bad else Rank.CONTEXT, later)

    def rank_surroundings(self, known: Sequence[int] = ()) -> None:
        """Rank what stands beside each report, and beside the `known` failures of a format."""
        anchors = {index: 2 + place for place, index in enumerate(known)} | self._causes
        for index, distance in sorted(anchors.items(), key=lambda item: item[1]):
            self.rank_beside(index, 1, distance)
            self.rank_beside(index, -1, distance, pace=3)
        for index in self._causes:
            self._rank_place(index, 1)
            self._rank_place(index, -1)
        for index, distance in self._mentions.items():
            self.rank_beside(index, 1, distance + _STRAY_DISTANCE // 2, pace=4)
            if index and self._texts[index - 1].endswith(":"):
                self._draft.ranking.promote(index - 1, Rank.EXPLANATION, distance + 1)
        news = list(filter(self._is_news, sorted(self._printed)[:_MOST_BULK_LINES]))
        for index, own in self._echoes.items():
            if index in self._printed or len(news) > _MOST_KINDS:
                continue
            for at in filter(self._is_news, self._away_from(index, 1, _LINES_AFTER_AN_ECHO)):
                self._draft.ranking.attach(at, index, replace=False)
                news.append(at)
            news += filter(self._is_news, self._away_from(index, -1, _LINES_BEFORE_AN_ECHO))
            if own and own <= _PER_KIND:
                self._rank_particulars(index, own)
        news += self._news_amid_bulk() if known or self._walls else ()
        # A few new lines amid repeats are telling. Where there are many, each says less.
        order = sorted(
            _from_both_ends(set(news)), key=lambda at: self._seen.of_kind(self._texts[at]) > 1
        )
        for place, index in enumerate(order[: _FARTHEST * 3]):
            self._draft.ranking.promote(
                index, Rank.EXPLANATION, place // 3 if index in self._printed else 2 + place // 2
            )

    def rank_beside(self, anchor: int, step: int, distance: int, pace: float = 1) -> None:
        """Rank the lines on one side of `anchor`. Each new kind is `pace` further than the last."""
        if distance >= _FARTHEST:
            return
        near, away, ranking = Seen(), distance + 1.0, self._draft.ranking
        for index in self._away_from(anchor, step, _MOST_LINES_AWAY):
            if away > _FARTHEST:
                return
            line = self._texts[index]
            is_stale = index not in self._earlier and self._seen.has(line)
            self._is_news(index)
            is_counting = near.of_form(line) > 2
            own = away + min(len(line) // _LONG_LINE_CHARS, 3) + is_stale * _STRAY_DISTANCE
            if own <= _FARTHEST and not is_counting and ranking.ranks[index] is not Rank.SPARE:
                ranking.promote(index, Rank.EXPLANATION, round(own))
            # A short list is taken whole, and a long one soon uses up the reach.
            if any(map(str.isalnum, line)):
                away += pace / 2 + alike / _LIST_LINES if (alike := near.add(line)) else pace

    def _rank_place(self, cause: int, step: int) -> None:
        """A format ranks a stack by how many came before it. A cause's own goes with the cause."""
        ranking, texts = self._draft.ranking, self._texts
        for at in range(cause + step, cause + step * _MOST_LINES_AWAY, step):
            if not 0 <= at < len(texts) or texts[at] or not self._draft.shown[at]:
                return
            if ranking.ranks[at] is Rank.EXPLANATION:
                ranking.promote(at, Rank.EXPLANATION, ranking.distances.get(cause, 0) + 1)
                return

    def _rank_particulars(self, index: int, distance: int) -> None:
        """The lines under a further failure that say how it differs: its values or its place."""
        for at in range(index + 1, min(index + 1 + _LINES_BEFORE_AN_ECHO, len(self._texts))):
            if not self._texts[at].startswith((" ", "\t")):
                return
            self._draft.ranking.promote(at, Rank.EXPLANATION, distance + at - index)

    def _away_from(self, anchor: int, step: int, reach: int) -> Iterator[int]:
        """The lines on one side, up to the next report or a stretch in which all went well."""
        texts, hidden, routine = self._texts, self._draft.hidden, 0
        for index in range(anchor + step, min(max(anchor + step * reach, -1), len(texts)), step):
            if index in self._causes or index in self._echoes or routine > _ROUTINE_LINES:
                return
            if index in self._walls:
                return
            if label := hidden.get(index):
                routine += label.reason is HideReason.ROUTINE
            elif texts[index] and not failures.is_all_right(texts[index]):
                yield index

    def _is_news(self, index: int) -> bool:
        """Whether a line is the first of its kind, and is not ranked as a failure already."""
        if not self._texts[index] or index in self._causes or index in self._mentions:
            return False
        if index not in self._earlier:
            self._earlier[index] = self._seen.add(self._texts[index])
        return not self._earlier[index]

    def _news_amid_bulk(self) -> list[int]:
        """If the rest is nearly all repeats, its lines that stand alone, however far they are."""
        found = []
        for index in filter(self._is_news, self._draft.visible()[-_MOST_BULK_LINES:]):
            found.append(index)
            if len(found) > _KINDS_IN_BULK:
                return []
        lone = (index for index in found if self._seen.of_kind(self._texts[index]) == 1)
        return [index for index in lone if not failures.is_all_right(self._texts[index])]


class _Names:
    """Tells a failure from the follow-on errors that name the same test or file again."""

    def __init__(self) -> None:
        self._met: set[str] = set()
        self._latest: list[str] = []

    def follows_on(self, line: str, is_report: bool) -> bool:
        if (follows := any(name in line for name in self._latest)) or not is_report:
            return follows
        words = (word.strip("'\",:;()[]") for word in line[:_KIND_CHARS].split())
        names = {word for word in words if len(word) >= _NAME_CHARS and "/" in word}
        self._latest = list(names - self._met)
        self._met |= names
        return False


def _from_both_ends(indexes: Iterable[int]) -> list[int]:
    """The last, the first, the last but one and so on: a cause ends a run or comes first."""
    ordered = sorted(indexes)
    return [ordered[-1 - at // 2 if at % 2 == 0 else at // 2] for at in range(len(ordered))]
