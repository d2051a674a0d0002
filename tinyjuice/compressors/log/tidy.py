"""Decoration and repetition, in output of any layout."""

from tinyjuice.compressors.log.sheet import SOURCE, Sheet, is_underline
from tinyjuice.view import markers
from tinyjuice.view.draft import Draft, Rank

_RULE_CHARS = "=-_*#~─━═⎯┈!"
_BORDER_CHARS = f"{_RULE_CHARS}+|:│┌┬┐├┼┤└┴┘╭╮╰╯ "
_MIN_RULE = 8
_REPEAT_LINES = 3
_MIN_REPEAT_CHARS = 160
_LINE_CHARS = 500
_FAILURE_CHARS = 1_500
_TOTALS_CHARS = 12_000


def trim_code_frames(sheet: Sheet) -> None:
    """Of the numbered source that JavaScript tools quote, keep the line that they point at."""
    frame: list[int] = []
    for index, line in [*sheet.unclaimed(), (-1, "")]:
        gutter, bar, _ = line.partition("|")
        is_quoted = bar and (not gutter.strip() or gutter.strip("> ").isdigit())
        if frame and not (is_quoted and index == frame[-1] + 1):
            _trim_code_frame(sheet, frame)
            frame = []
        if is_quoted:
            frame.append(index)


def _trim_code_frame(sheet: Sheet, frame: list[int]) -> None:
    pointed = [index - 1 for index in frame[1:] if is_underline(sheet.lines[index])]
    if not pointed or frame[0] == 0:
        return
    above = next((at for at in range(frame[0] - 1, -1, -1) if sheet.lines[at]), None)
    if above is not None and sheet.draft.is_visible(above):
        sheet.append(above, (" ".join(sheet.excerpt(at, _LINE_CHARS).split()) for at in pointed))
        sheet.hide(frame, SOURCE)


def fold_rules(sheet: Sheet) -> None:
    """Drop lines of dashes and the borders of tables, and shorten those around a title."""
    for index, line in sheet.unclaimed():
        text = line.lstrip()
        if len(text) < _MIN_RULE or text[0] not in _BORDER_CHARS:
            continue
        if not text.strip(_BORDER_CHARS) and len(text) - text.count(" ") >= _MIN_RULE:
            sheet.fold(index)
        elif text[0] in _RULE_CHARS and text[:3] == text[-1] * 3:
            title = sheet.shown(index).strip(text[0] + " ")
            if "\n" not in title and len(text) - len(title) >= _MIN_RULE:
                sheet.draft.shown[index] = f"{text[:2]} {title} {text[:2]}"


def fold_repeats(sheet: Sheet) -> None:
    """Count a line that follows itself, and hide runs of lines that were shown before."""
    visible: list[int] = []
    counts: dict[int, int] = {}
    shown = sheet.draft.shown
    for index in sheet.visible():
        previous = visible[-1] if visible else -1
        is_next = visible and index == previous + counts.get(previous, 1)
        if is_next and shown[index] == shown[previous] and len(sheet.lines[index].strip()) > 15:
            counts[previous] = counts.get(previous, 1) + 1
            sheet.fold(index, previous)
        else:
            visible.append(index)
    for index, count in counts.items():
        shown[index] = f"{shown[index]} [×{count}]"
    # In a CI log the earlier copy may not be chosen, so the choice deals with repeats itself.
    if not sheet.is_ci:
        _hide_repeated_runs(sheet, visible)


def _hide_repeated_runs(sheet: Sheet, visible: list[int]) -> None:
    texts = [sheet.shown(index).strip() for index in visible]
    first_at: dict[tuple[str, ...], int] = {}
    position = 0
    while position + _REPEAT_LINES <= len(texts):
        earlier = first_at.setdefault(tuple(texts[position : position + _REPEAT_LINES]), position)
        length = 0
        while (
            earlier + length < position
            and position + length < len(texts)
            and texts[earlier + length] == texts[position + length]
        ):
            length += 1
        if sum(map(len, texts[position : position + length])) >= _MIN_REPEAT_CHARS:
            repeats, ranks = visible[position : position + length], sheet.draft.ranks
            for twin, index in zip(visible[earlier : earlier + length], repeats, strict=True):
                ranks[twin] = max(ranks[twin], ranks[index])
            sheet.hide(repeats, markers.uncounted("as above"))
        position += length or 1


def finish(sheet: Sheet) -> Draft:
    """Clip long lines, and drop blank ones, which would split gaps, except inside a message."""
    draft = sheet.draft
    is_tight = sheet.is_past(sheet.budget)
    for index, text in enumerate(draft.shown):
        if text == "":
            if all(sheet.line(at) and draft.is_visible(at) for at in (index - 1, index + 1)):
                draft.ranks[index] = min(*draft.ranks[index - 1 : index + 2 : 2], Rank.NOTABLE)
            else:
                draft.fold(index)
        elif is_tight and text and len(text) > _LINE_CHARS and draft.is_visible(index):
            rank = draft.ranks[index]
            limit = _FAILURE_CHARS if rank >= Rank.NOTABLE else _LINE_CHARS
            sheet.clip(index, _TOTALS_CHARS if rank >= Rank.TOTALS else limit)
    return draft
