"""`git log` in any format: a line for each commit's header, and the first commits first."""

import re
from itertools import pairwise
from typing import NamedTuple

from tinyjuice.view import tokens
from tinyjuice.view.draft import Draft
from tinyjuice.view.finish import may_be_cut
from tinyjuice.view.job import REPORT_BUDGET_FACTOR, Job
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

_HASH_CHARS = 8
# With fewer commits, the legend costs more than folding their headers saves.
_MIN_COMMITS = 3
# Commits are folded until their own text is this many characters for each token of the budget.
_NEAR_CHARS_PER_TOKEN = 24
_GRAPH = "*|/\\_ "
_COMMIT = re.compile(r"((?:[|/\\_ ]*\*[|/\\_.\- ]*)?)commit ([0-9a-f]{40,64})((?: \(.*\))?)$")
_HASH_FIRST = r"[*|/\\_ ]*[0-9a-f]{7,64}\b"
_FIELD = re.compile(r"(Merge|Author|Date|AuthorDate|Commit|CommitDate): +(\S.*)")
_WEEKDAY = "(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)"
_DATE = re.compile(_WEEKDAY + r" (\w{3} \d\d?) (\d\d:\d\d):\d\d (\d{4})( [-+]\d{4})?$")
_SHORTENED = (
    rf"(?<=commit [0-9a-f]{{{_HASH_CHARS}}})[0-9a-f]+"
    rf"|\b{_WEEKDAY}(?= \w{{3}} \d)|(?<=\d\d:\d\d):\d\d(?= \d{{4}})"
)
_FURTHER = Label("lines of the log", HideReason.CUT, "line of the log")


class _Header(NamedTuple):
    # From the `commit` line to the subject.
    span: range
    name: str
    fields: dict[str, str]
    subject: str
    # Where a graph's branches fork or join beside the header.
    turns: list[str]


class Log:
    """Folds the commits that start within `spans`."""

    def __init__(self, draft: Draft, job: Job, spans: list[range]) -> None:
        self._draft, self._job = draft, job
        lines = draft.lines
        # Each commit's lines, as far as they are within a span.
        self.commits: list[range] = []
        for span in spans:
            starts = [at for at in span if "commit " in lines[at] and _COMMIT.match(lines[at])]
            self.commits += [range(*pair) for pair in pairwise([*starts, span.stop])]
        self._has_headers = bool(self.commits)
        if spans and not self.commits and draft.compressor == "git" and job.reading.runs("git log"):
            hash_first = re.compile(_HASH_FIRST)
            starts = [at for at, line in enumerate(lines) if hash_first.match(line)]
            self.commits = [range(*pair) for pair in pairwise([*starts, len(lines)])]
        self._near_count = self._count_near()
        stop = len(lines)
        if self._near_count < len(self.commits):
            stop = self.commits[self._near_count].start
        # The lines that have a chance of being shown, and so are worth folding.
        near = (at for span in spans or [range(stop)] for at in span if at < stop)
        self.near = [at for at in near if at not in job.literal]
        if self._has_headers and len(self.commits) >= _MIN_COMMITS:
            self._fold()

    def _count_near(self) -> int:
        room, lines = self._job.budget * _NEAR_CHARS_PER_TOKEN, self._draft.lines
        for count, commit in enumerate(self.commits):
            if room < 0:
                return count
            room -= sum(map(len, lines[commit.start : commit.stop]))
        return len(self.commits)

    def _fold(self) -> None:
        draft = self._draft
        chosen = [*self.commits[: self._near_count], *self.commits[self._near_count :][-1:]]
        chosen = [commit for commit in chosen if commit.start not in self._job.literal]
        read = {commit: header for commit in chosen if (header := _header(draft.lines, commit))}
        if not read:
            return
        headers = list(read.values())
        authors = [header.fields["Author"] for header in headers]
        is_graph = draft.lines[headers[0].span.start][0] != "c"
        changes = sum(one != other for one, other in pairwise(authors))
        by_author = not is_graph and draft.compressor == "git" and changes * 2 < len(headers)
        zone, year = _shared_zone(headers), _shared_year(headers)
        for commit, header in read.items():
            first, *others = header.span
            draft.restate(first, _text(header, zone, year, by_author))
            for index in others:
                draft.fold(index, into=first)
            for index in range(header.span.stop, commit.stop):
                is_blank = not draft.lines[index].strip("| " if is_graph else None)
                if is_blank and index not in self._job.literal:
                    draft.drop(index)
            if by_author:
                draft.head(commit, f"Author: {header.fields['Author']}")
        draft.names_every_heading = False
        draft.preface(
            headers[0].span.start, _legend(len(self.commits), headers, year + zone, by_author)
        )
        has_weekdays = any(_DATE.match(_date_of(header)) for header in headers)
        draft.leave_out(f"ends of commit hashes{', weekdays, seconds' * has_weekdays}", _SHORTENED)

    def rank(self, may_cut: bool) -> bool:
        """Whether the log is so long that it may be cut."""
        draft, job, commits = self._draft, self._job, self.commits
        budget = job.budget if self._has_headers else job.budget * REPORT_BUDGET_FACTOR
        if not (commits and may_be_cut(job, budget)):
            return False
        draft.ranking.is_understood, draft.ranking.default_label = True, _FURTHER
        draft.ranking.budget = budget if may_cut else None
        draft.ranking.set_all(range(commits[0].start), Rank.ANSWER)
        # Where every subject has room, the subjects come before the rest of the messages.
        subjects = "\n".join(draft.shown[commit.start] or "" for commit in commits[:budget])
        subject_rank = Rank.NOTABLE if tokens.estimate(subjects) * 2 < budget else Rank.CONTEXT
        for count, commit in enumerate(commits):
            is_near = count < self._near_count
            draft.ranking.set_all(commit, Rank.SPARE)
            draft.ranking.attach_all(commit[1:], commit.start)
            if is_near:
                for index in commit:
                    draft.ranking.set(index, Rank.CONTEXT, distance=index)
                draft.ranking.set(commit.start, subject_rank)
        draft.ranking.promote(commits[-1].start, Rank.NOTABLE)
        if self._has_headers and commits[0].start not in draft.prefaces:
            draft.preface(commits[0].start, f"[{len(commits)} commits]")
        return True


def _header(lines: list[str], commit: range) -> _Header | None:
    """None if it has a line that we do not know, or no subject."""
    found = _COMMIT.match(lines[commit.start])
    if not found:
        return None
    width, fields, turns = len(found[1]), dict[str, str](), []
    for index in commit[1:]:
        graph, text = lines[index][:width], lines[index][width:]
        if graph.strip(_GRAPH):
            return None
        turns += [graph.rstrip()] if graph.strip("| ") else []
        if (field := _FIELD.match(text)) and field[1] not in fields:
            fields[field[1]] = field[2]
        elif text.startswith("    ") and text.strip() and "Author" in fields:
            name = f"{found[1]}{found[2][:_HASH_CHARS]}{found[3]}"
            return _Header(range(commit.start, index + 1), name, fields, text[4:], turns)
        elif text.strip():
            return None
    return None


def _date_of(header: _Header) -> str:
    return header.fields.get("Date") or header.fields.get("AuthorDate", "")


def _shared_zone(headers: list[_Header]) -> str:
    (zone, *others) = {_date_of(header)[-6:] for header in headers}
    return zone if not others and re.match(r" [-+]\d{4}", zone) else ""


def _shared_year(headers: list[_Header]) -> str:
    dates = (
        _DATE.match(date) for one in headers for key, date in one.fields.items() if "Date" in key
    )
    years = {found[3] if found else "" for found in dates}
    return f" {min(years)}" if len(years) == 1 and min(years) else ""


def _short(date: str, zone: str, year: str) -> str:
    if found := _DATE.match(date):
        date = f"{found[1]}{'' if year else f' {found[3]}'} {found[2]}{found[4] or ''}"
    return date.removesuffix(zone)


def _text(header: _Header, zone: str, year: str, by_author: bool) -> str:
    fields, date = header.fields, _date_of(header)
    author = "" if by_author else f"{fields['Author']}:"
    parts = [header.name, _short(date, zone, year), author, header.subject]
    if "Merge" in fields:
        parts.append(f"(Merge: {fields['Merge']})")
    if fields.get("Commit", fields["Author"]) != fields["Author"]:
        parts.append(f"(Commit: {fields['Commit']})")
    if fields.get("CommitDate", date) != date:
        parts.append(f"(CommitDate: {_short(fields['CommitDate'], zone, year)})")
    return "\n".join([" ".join(filter(None, parts)), *header.turns])


def _legend(count: int, headers: list[_Header], zone: str, by_author: bool) -> str:
    keys = {key for header in headers for key in header.fields}
    dates = [
        f"{key}{f' ({zone.strip()})' if zone else ''}"
        for key in ("Date", "AuthorDate")
        if key in keys
    ]
    columns = ", ".join(["commit", *dates, *([] if by_author else ["Author"]), "subject"])
    said = f"{count} commits as: {columns}{', under their Author' if by_author else ''}"
    if others := [key for key in ("Commit", "CommitDate") if key in keys]:
        said += f"; {' and '.join(others)} only where not the author's"
    return f"[{said}]"
