"""What the two kinds of snapshot share: the roles of a page's parts, and their worth in a cut."""

import re
from typing import NamedTuple

from tinyjuice.base.text import indent_of
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import Job
from tinyjuice.view.markers import MARKER_CHARS
from tinyjuice.view.ranking import Rank

# A click on anything inside one of these is a click on it.
CLICKED_WHOLE = frozenset(
    ("link", "button", "option", "tab", "menuitem", "checkbox", "radio", "switch")
)
_CONTROLS = CLICKED_WHOLE | {
    *("textbox", "searchbox", "combobox", "listbox", "spinbutton", "slider", "treeitem"),
    *("menuitemcheckbox", "menuitemradio"),
}
_MESSAGES = ("alert", "alertdialog", "dialog", "status")


class Row(NamedTuple):
    """One line of the view."""

    text: str
    # The original's lines that it speaks for, in order.
    indexes: list[int]
    # The roles of the elements in it.
    roles: list[str]


def write(draft: Draft, job: Job, rows: list[Row]) -> None:
    for text, (first, *others), _ in rows:
        draft.restate(first, text)
        for index in others:
            draft.fold(index, first)
    _rank(draft, rows, job.max_chars or 0)


def keep_messages(draft: Draft, start: int) -> None:
    """Rank the alerts and dialogs, with what they hold, among lines from `start` on."""
    opens_message = re.compile(rf" *(?:- '?|uid=\S+ )(?:{'|'.join(_MESSAGES)})\b").match
    head = None
    for index, line in enumerate(draft.lines[start:], start):
        if head is not None and indent_of(line) > indent_of(draft.lines[head]):
            draft.ranking.attach(index, head)
        else:
            head = index if opens_message(line) else None
        if head is not None:
            draft.ranking.set(index, Rank.ANSWER, index)


def _rank(draft: Draft, rows: list[Row], cap: int) -> None:
    """Messages, controls and headings outlast text, and links do if there is room for them all."""
    with_control = [row for row in rows if not _CONTROLS.isdisjoint(row.roles)]
    has_room = sum(len(row.text) + MARKER_CHARS for row in with_control) < cap
    controls = _CONTROLS if has_room else _CONTROLS - {"link"}
    # The rows that hold this one: the depth and the line of each, and whether it is in a message.
    above: list[tuple[int, int, bool]] = []
    for text, (index, *_), roles in rows:
        depth = indent_of(text)
        while above and above[-1][0] >= depth:
            above.pop()
        is_message = any(role in _MESSAGES for role in roles) or bool(above and above[-1][2])
        if above:
            draft.ranking.attach(index, above[-1][1])
        above.append((depth, index, is_message))
        if is_message:
            rank = Rank.ANSWER
        elif "columnheader" in roles or not controls.isdisjoint(roles):
            rank = Rank.NOTABLE
        else:
            rank = Rank.CONTEXT if "heading" in roles else Rank.ORDINARY
        draft.ranking.set(index, rank, distance=index)
