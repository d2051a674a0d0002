"""Findings that start with their place: gcc, clang, javac, tsc, go, mypy, MSVC and most linters."""

import re

from tinyjuice.compressors.log import findings, steps
from tinyjuice.compressors.log.findings import Diagnostic, Remark
from tinyjuice.compressors.log.library_paths import is_library
from tinyjuice.compressors.log.sheet import Sheet, is_underline

ORDER = 490
MARKS = (*(f"{end}: " for end in "0123456789)"), ") : ", " - error ", ":[", ".kt:", " MD0")

_PLACE = re.compile(
    r"(?P<tag>\[(?:ERROR|WARN\w*)\] +|[ew]: |ERROR: |\s{0,12}+)"
    r"(?P<path>[A-Za-z]:[\\/][^:]{1,300}?\.\w+|(?:file:)?/[^:(]{1,300}+|[^\s:(\[]{1,300}+)"
    r"(?P<at>:\d+(?P<column>:\d+)?|\(\d+(?:,\d+){0,3}\)|:\[\d+(?:,\d+)?\])"
    r"(?P<joint> ?: +| - | )(?P<message>\S.*)"
)
_SEVERITY = re.compile(
    r"(?:fatal )?[Ee]rror\b|[Ww]arning\b|note:|\w+Warning: |\[?[A-Z]{1,4}\d{3,5}\b|[CWEF]: "
)
_WARNING = re.compile(r"(?i)\[?(?:\w*warn|w: |note:|info|remark|style|performance)")
# Only a warning has a flag of gcc's or a category of javac's, whatever the language.
_FLAGGED = re.compile(r"[^:\s]+ ?:(?:.*\[-W(?!error)[\w+=-]+\]$| ?\[[a-z-]+\] )")
_GUTTER = re.compile(r"\s*(?:>? ?\d+ +|\+\+\+ )?\|")
# Where gcc was when it found something. The second and third forms hold in any language.
_LEAD_IN = re.compile(
    r"\s+inlined from \S.*[,:]$|(?:[^\W\d][^:]{5,40}|\s+\w+) \S+\.\w+:\d+(?::\d+)?[,:]$"
    r"|\S+\.\w+ ?: [^\W\d].*[‘«»„].*:$|\S*[./]\S*: (?:In|At) \w.*:$"
    r"|\*{13} Module \S+$|In file included from \S+[,:]$|\s+from \S+[,:]$"
    r"|\S+:\d+:\d+:   (?:recursively )?(?:required (?:from|by)|in .constexpr. expansion) "
)
_WRAPPED_LINES = 4
_DETAIL_LINES = 12
_SCOPE_CHARS = 120
# `tsc --pretty` gives a related place a paragraph of its own.
_RELATED = re.compile(r"  \S+:\d+:\d+$")


def claim(sheet: Sheet) -> None:
    steps.let_findings_pass(sheet, r"\d+ warnings?(?: and \d+ errors?)? generated\.")
    found: list[Diagnostic] = []
    end, lead_in, last_bulk = 0, range(0), -2
    for index, line in sheet.unclaimed():
        if index < end:
            continue
        if index == last_bulk + 1 and _GUTTER.match(line):
            findings.rank_bulk(sheet, last_bulk := index, is_error=False)
        elif _is_lead_in(steps.untagged(line)):
            lead_in = range(lead_in.start if lead_in.stop == index else index, index + 1)
        elif place := _place(sheet, index):
            if findings.is_bulk(found, is_error := not _is_warning(place)):
                findings.rank_bulk(sheet, last_bulk := index, is_error)
                continue
            start = lead_in.start if lead_in and lead_in.stop == index else index
            found.append(_read(sheet, start, index, place))
            end = found[-1].lines.stop
    findings.report(sheet, found)


def _line(sheet: Sheet, index: int) -> str:
    return steps.untagged(sheet.line(index))


def _is_lead_in(line: str) -> bool:
    may_be = line.endswith((":", ",")) or ":   " in line or line[:2] == "**"
    return may_be and bool(_LEAD_IN.match(line))


def _place(sheet: Sheet, index: int) -> re.Match[str] | None:
    found = _PLACE.match(_line(sheet, index))
    if not found or not ("." in found["path"] or "/" in found["path"]):
        return None
    if not any(map(str.isalpha, found["path"])) or found["path"][:4].isdigit():
        return None  # an address or a date
    # Without one of these it is as likely a line from grep, or a log's.
    has_column = found["at"][-1] in ")]" or found["column"]
    is_sure = (":" in found["joint"] and has_column) or found["tag"].strip()
    if is_sure or _SEVERITY.match(found["message"]) or _line(sheet, index + 2).strip() == "^":
        return found
    return None


def _remark(sheet: Sheet, index: int, place: re.Match[str]) -> Remark:
    shown = sheet.shown(index)
    start = len(sheet.lines[index]) - len(place.string)
    text = shown[:start].strip() + place["tag"].strip() + shown[start + place.start("message") :]
    return Remark(index, text, place["path"], place["at"])


def _is_warning(place: re.Match[str]) -> bool:
    tag, message = place["tag"].strip(), place["message"]
    if tag:
        return bool(_WARNING.match(place["tag"])) and not message.startswith("error")
    if message.startswith(("error", "fatal")):
        return False
    return bool(_WARNING.match(message) or _FLAGGED.match(message) or "[Warning/" in message)


def _read(sheet: Sheet, start: int, head: int, place: re.Match[str]) -> Diagnostic:
    found = Diagnostic(_remark(sheet, head, place), not _is_warning(place))
    end = _wrapped_end(sheet, head)
    if end > head + 1:
        found.titled = tuple(range(head + 1, end))
        rest = " ".join(map(sheet.shown, found.titled))
        found.head.text += f" {rest}"
        found.title = f"{sheet.shown(head)} {rest}"
    for index in range(start, head):
        # A template's error is in the code that used it, which only these lines name.
        line = _line(sheet, index)
        if ":   " in line and not is_library(line.partition(":   ")[0]):
            found.details.append(Remark(index, line))
    path, _, scope = _line(sheet, head - 1).partition(": ")
    if start < head and path == place["path"] and len(scope) <= _SCOPE_CHARS:
        found.scope = Remark(head - 1, scope.rstrip(" :"))
    if sheet.line(head - 1) == place["path"] and not sheet.claimed[head - 1]:
        # Pyright names a file above its findings, and again in each.
        start, found.titled = head - 1, (*found.titled, head - 1)
    found.lines = range(start, _read_body(sheet, found, end, place))
    return found


def _read_body(sheet: Sheet, found: Diagnostic, index: int, place: re.Match[str]) -> int:
    """Sort the lines under a finding into source and details. Returns where they end."""
    tag, depth = place["tag"].strip(), _indent(place.string)
    # MSBuild ends a finding with its project, and indents all else that it says.
    may_go_on = not place["message"].endswith("proj]")
    end, in_note, is_ours, loose = index, False, True, 0

    def body(at: int) -> str:
        return _line(sheet, at).removeprefix(tag)

    while index < len(sheet.lines) and not sheet.claimed[index]:
        line, following = body(index), body(index + 1)
        other = _place(sheet, index) if ":" in line and not _is_lead_in(line) else None
        if not line:
            if _RELATED.match(following):
                in_note = True
            elif not (following.lstrip()[:1].isdigit() and _is_underline(body(index + 2))):
                break
        elif _is_underline(line):
            # With no column in the place, only this says where in the line.
            if not (in_note or place["column"]) and _is_native(place):
                found.source.append(index)
        elif other:
            if not other["message"].startswith("note:") or not _belongs(other, place):
                break
            in_note = True
            # Under a template error come pages of overloads that the library offers.
            if not other["message"].startswith("note:   "):
                is_ours = not is_library(other["path"])
            if is_ours and not is_library(other["path"]):
                found.details.append(_remark(sheet, index, other))
        elif _is_lead_in(line):
            if not _leads_to_note(sheet, index):
                break
        elif _GUTTER.match(line) or _is_underline(following):
            if not in_note and line.strip(" |"):
                found.source.append(index)
        elif _indent(line) > depth + bool(tag) and loose < _DETAIL_LINES and may_go_on:
            loose += 1
            found.details.append(Remark(index, sheet.shown(index)))
        else:
            break
        index += 1
        end = index if line else end
    return end


def _belongs(note: re.Match[str], place: re.Match[str]) -> bool:
    """mypy's notes about another line are findings of their own."""
    is_same = (note["path"], note["at"]) == (place["path"], place["at"])
    return is_same or ((place["at"][-1] == ")" or bool(place["column"])) and _is_native(place))


def _is_native(place: re.Match[str]) -> bool:
    return not place["path"].endswith((".py", ".pyi"))


def _leads_to_note(sheet: Sheet, index: int) -> bool:
    below = (_line(sheet, at) for at in range(index + 1, index + 20))
    return ": note: " in next((line for line in below if not _is_lead_in(line)), "")


def _wrapped_end(sheet: Sheet, head: int) -> int:
    """`mypy --pretty` wraps a message, and then quotes the source with an underline."""
    if ".py" in sheet.lines[head]:
        for index in range(head + 1, head + 2 + _WRAPPED_LINES):
            line = sheet.line(index)
            if line[:4] == "    " and _is_underline(sheet.line(index + 1)):
                return index
            if not line or line[0] == " " or sheet.claimed[index] or _PLACE.match(line):
                break
    return head + 1


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_underline(line: str) -> bool:
    """mypy ends one that is too long with dots."""
    return is_underline(line.removesuffix("..."))
