"""Reading the diagnostics of compilers and linters, in the four layouts that most of them use."""

import re
from collections.abc import Iterator

from tinyjuice.compressors.log.sheet import Sheet, indent_of, is_library, is_underline
from tinyjuice.view.draft import Rank

_PLACE_FIRST = re.compile(
    r"(?P<tag>\s{0,8}|\[(?:ERROR|WARN\w*)\] |[ew]: |ERROR: )"
    r"(?P<path>(?:[A-Z]:|file:)?[^\s:(\[]{1,300})"
    r"(?P<at>:\d+(?P<column>:\d+)?|\(\d+,\d+\)|:\[\d+,\d+\])(?:: | - | )(?P<message>\S.*)"
)
_SEVERITY = re.compile(
    r"(?:fatal )?[Ee]rror\b|[Ww]arning\b|note:|\w+Warning: |\[?[A-Z]{1,4}\d{3,5}\b|[CWEF]: |  req"
)
_ARROW = re.compile(r"\s*(?:-->|┌─) (?P<path>\S+?)(?P<at>:\d+:\d+)$")
_UNDER_FILE = re.compile(r"\s+(?P<at>\d+:\d+)\s+(?P<message>(?:error|warning|info|✖|⚠)\s.*)")
_SHELLCHECK = re.compile(r"In (?P<path>.+) line (?P<at>\d+):$")
_GUTTER = re.compile(r"\s*(?:>? ?\d+ +|\+\+\+ )?\|")
_ANNOTATED = re.compile(r"\d* *[|│]|\d+ +[-+~](?: |$)|[-+](?: |$)|--> |::: |\.\.\.")
_LEAD_IN = re.compile(
    r"In file included from |\s+(?:inlined )?from \S.*[,:]$|\S+: (?:In|At) \w.*:$"
    r"|\S+:\d+:\d+: +(?:recursively )?required (?:from|by) "
)
_BOILERPLATE = ("for further information", "#[warn(", "#[deny(", "#[allow(", "implied by `-")
_WRAPPED_LINES = 4
_NOTES = 3
_DETAIL_LINES = 12


class Diagnostic:
    def __init__(self, head: int, path: str, at: str, message: str, is_error: bool) -> None:
        # The line that shows it, and all the lines that belong to it.
        self.head = head
        self.lines = range(head, head + 1)
        self.path = path
        # Line and column as the tool spells them after a path: `:3:14` or `(3,14)`.
        self.at = at
        self.message = message
        self.is_error = is_error
        # What is shown for the head, if not the line itself.
        self.title: str | None = None
        # Lines that complete the message, and lines that illustrate it.
        self.details: list[int] = []
        self.source: list[int] = []
        # Set where the file is named once, above its diagnostics.
        self.is_under_file = False


def read(sheet: Sheet) -> Iterator[Diagnostic]:
    end, lead_in, file_line = 0, None, 0
    for index, line in sheet.unclaimed():
        if index < end:
            continue
        if ("from " in line or ": In " in line or ": At " in line or "required " in line) and (
            _LEAD_IN.match(line)
        ):
            lead_in = index if lead_in is None or sheet.claimed[index - 1] else lead_in
            continue
        found: list[Diagnostic] = []
        following = sheet.line(index + 1)
        if ("--> " in following or "┌─ " in following) and (arrow := _ARROW.match(following)):
            found = [_arrowed(sheet, index, arrow)]
        elif line[0] == " " and (row := _UNDER_FILE.match(line)):
            found = [_under_file(sheet, index, row, file_line)]
        elif place := _place_first(line):
            found = [_with_body(sheet, index, place, None if sheet.claimed[index - 1] else lead_in)]
        elif line[0] == "I" and (place := _SHELLCHECK.match(line)):
            found = _shellcheck(sheet, index, place)
        elif line[0] != " ":
            file_line = index
        lead_in = None
        if found:
            end = found[-1].lines.stop
            yield from found


def _place_first(line: str) -> re.Match[str] | None:
    found = _PLACE_FIRST.match(line)
    if not found or not any(mark in found["path"] for mark in "./"):
        return None
    if not any(map(str.isalpha, found["path"])) or found["path"][:4].isdigit():
        return None  # an address or a date
    # Without one of these it is as likely a line from grep.
    has_column = found["at"][-1] in ")]" or found["column"]
    is_spaced = line[found.end("at")] == ":" and has_column
    return found if is_spaced or found["tag"].strip() or _SEVERITY.match(found["message"]) else None


def _with_body(sheet: Sheet, head: int, place: re.Match[str], lead_in: int | None) -> Diagnostic:
    message = sheet.shown(head)[place.start("message") :]
    opening = f"{place['tag']}{message[:40]}".lower()
    is_error = not any(word in opening for word in ("warn", "note:", "w: ", "info"))
    found = Diagnostic(head, place["path"], place["at"], message, is_error)
    end = _wrapped_end(sheet, head)
    if end > head + 1:
        rest = " ".join(sheet.lines[head + 1 : end])
        found.message, found.title = f"{message} {rest}", f"{sheet.shown(head)} {rest}"
    depth, notes, in_note = indent_of(sheet.lines[head]), 0, False
    index = end
    while index < len(sheet.lines) and not sheet.claimed[index]:
        line, following = sheet.lines[index], sheet.line(index + 1)
        if not line:
            if not (following.lstrip()[:1].isdigit() and is_underline(sheet.line(index + 2))):
                break
        elif is_underline(line):
            pass
        elif ": note: " in line and (
            place["column"] or line.startswith(place["path"] + place["at"])
        ):
            # Under a template error come pages of overloads that the library offers.
            in_note = True
            if is_error and notes < _NOTES * (1 if place["column"] else 4) and _is_useful(line):
                found.details.append(index)
                notes += 1
        elif _place_first(line):
            break
        elif _LEAD_IN.match(line):
            if not _leads_to_note(sheet, index):
                break
        elif _GUTTER.match(line) or is_underline(following):
            if not in_note:
                found.source.append(index)
        elif indent_of(line) > depth and len(found.details) < _DETAIL_LINES:
            (found.source if "Warning: " in message else found.details).append(index)
        elif place["tag"].strip() and line.startswith(place["tag"] + "  "):
            found.details.append(index)
        else:
            break
        index += 1
        end = index if line else end
    start = head if lead_in is None else lead_in
    if is_error and is_library(found.path):
        found.details += [
            at for at in range(start, head) if "required from here" in sheet.lines[at]
        ]
    found.lines = range(start, end)
    return found


def _is_useful(note: str) -> bool:
    return not is_library(note) and ": note:   " not in note.replace("note:     ", "")


def _leads_to_note(sheet: Sheet, index: int) -> bool:
    for below in range(index + 1, index + 20):
        if not _LEAD_IN.match(sheet.line(below)):
            return ": note: " in sheet.line(below)
    return False


def _wrapped_end(sheet: Sheet, head: int) -> int:
    """`mypy --pretty` wraps a message, and then quotes the source with an underline."""
    for index in range(head + 1, head + 2 + _WRAPPED_LINES):
        line = sheet.line(index)
        if line[:4] == "    " and is_underline(sheet.line(index + 1)):
            return index
        if not line or line[0] == " " or _PLACE_FIRST.match(line):
            break
    return head + 1


def _arrowed(sheet: Sheet, head: int, arrow: re.Match[str]) -> Diagnostic:
    """rustc, clippy and ruff: a message, an arrow to its place, then annotated source."""
    message = sheet.shown(head)
    found = Diagnostic(head, arrow["path"], arrow["at"], message, "warn" not in message[:12])
    found.title = f"{message}\n --> {found.path}{found.at}"
    is_compile_error, in_advice = message.lstrip().startswith("error["), False
    end = head + 2
    while line := sheet.line(end):
        text = line.lstrip()
        is_advice = text.startswith(("help:", "note:", "= ", "info:"))
        is_wrapped = in_advice and indent_of(line) > indent_of(message) + 4
        if not (is_advice or is_wrapped or _ANNOTATED.match(text)) or sheet.claimed[end]:
            break
        in_advice = in_advice or is_advice
        label = text.lstrip("|^-_/ ") if text[0] == "|" else ""
        if any(words in line for words in _BOILERPLATE) or not text.strip("|^-+~_/. "):
            pass
        elif is_compile_error:
            (found.details if label and not in_advice else found.source).append(end)
        elif is_advice or (not in_advice and (label or text.startswith(found.at.split(":")[1]))):
            found.source.append(end)
        end += 1
    found.lines = range(head, end)
    return found


def _under_file(sheet: Sheet, head: int, row: re.Match[str], file_line: int) -> Diagnostic:
    """ESLint's stylish layout, which pads its columns with spaces."""
    message = " ".join(sheet.shown(head)[row.start("message") :].split())
    is_error = message.startswith(("error", "✖"))
    found = Diagnostic(head, sheet.lines[file_line], f":{row['at']}", message, is_error)
    found.title, found.is_under_file = f" {row['at']} {message}", True
    if not sheet.claimed[file_line]:
        sheet.show(file_line, Rank.FAILURE + 1)
    return found


def _shellcheck(sheet: Sheet, start: int, place: re.Match[str]) -> list[Diagnostic]:
    """A place, the source line, a line for each finding, and perhaps a suggestion."""
    found: list[Diagnostic] = []
    index = start + 2
    while sheet.line(index).lstrip()[:1] == "^" and " SC" in sheet.lines[index]:
        message = sheet.shown(index).lstrip(" \t^-")
        one = Diagnostic(index, place["path"], f":{place['at']}", message, "(error)" in message)
        one.title = f"{one.path}{one.at}: {message}"
        found.append(one)
        index += 1
    if found:
        if sheet.line(index + 1).startswith("Did you mean:"):
            index += 2
            while sheet.line(index):
                index += 1
        found[0].source = [start + 1]
        found[0].lines = range(start, found[0].lines.stop)
        found[-1].lines = range(found[-1].lines.start, index)
    return found
