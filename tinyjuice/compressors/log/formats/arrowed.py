"""rustc, clippy and ruff: a message, an arrow to its place, annotated source, and then advice."""

import re

from tinyjuice.compressors.log import findings
from tinyjuice.compressors.log.findings import Diagnostic, Remark
from tinyjuice.compressors.log.sheet import Sheet

ORDER = 460
MARKS = ("--> ", "┌─ ")

_ARROW = re.compile(r"\s*(?:-->|┌─) (?P<path>\S+?)(?P<at>:\d+:\d+)$")
_ANNOTATED = re.compile(r"\d* *[|│]|\d+ +[-+~](?: |$)|[-+](?: |$)|--> |::: |\.\.\.")
_ADVICE = ("help:", "note:", "= ", "info:")
_SUGGESTED = re.compile(r"\d+ +[+~] ")
_BOILERPLATE = re.compile(
    r"= help: (?:for further information visit \S+|to override `[^`]+` add `[^`]+`)"
)
# Only a lint's first finding names it.
_LINT_NAME = re.compile(r"= note: `.*`\)? (?:on by default|implied by `[^`]+`)")
_DRAWING = "|│^-+~_/. "


def claim(sheet: Sheet) -> None:
    found: list[Diagnostic] = []
    end = 0
    for index, line in sheet.unclaimed():
        following = sheet.line(index + 1)
        if index >= end and ("--> " in following or "┌─ " in following):
            arrow = _ARROW.match(following)
            if not arrow or sheet.claimed[index + 1]:
                continue
            if findings.is_bulk(found, is_error := _is_error(line)):
                findings.rank_bulk(sheet, index, is_error)
                end = index + 1
                while (below := sheet.line(end)) and _is_body(below.lstrip()):
                    findings.rank_bulk(sheet, end, is_error=False)
                    end += 1
            else:
                found.append(_read(sheet, index, arrow))
                end = found[-1].lines.stop
    findings.report(sheet, found)


def _is_error(message: str) -> bool:
    return not message.lstrip().startswith("warn")


def _is_body(text: str) -> bool:
    return text.startswith(_ADVICE) or bool(_ANNOTATED.match(text))


def _read(sheet: Sheet, head: int, arrow: re.Match[str]) -> Diagnostic:
    message = sheet.shown(head)
    opening = message.lstrip()
    found = Diagnostic(Remark(head, message, arrow["path"], arrow["at"]), _is_error(message))
    found.title, found.titled = f"{message}\n --> {arrow['path']}{arrow['at']}", (head + 1,)
    # ruff's advice is a sentence that stands alone. rustc's may be just `try`, and then code.
    needs_code = opening.startswith(("error", "warning"))
    own_line = f"{arrow['at'].split(':')[1]} "
    depth = len(message) - len(opening)
    end, in_advice = head + 2, False
    while (line := sheet.line(end)) and not sheet.claimed[end]:
        text = line.lstrip()
        if text.startswith(_ADVICE):
            in_advice = True
            if _LINT_NAME.fullmatch(text):
                found.advice.append(end)
            elif not _BOILERPLATE.fullmatch(text):
                found.details.append(Remark(end, sheet.shown(end)))
        elif not _ANNOTATED.match(text):
            if not (in_advice and len(line) - len(text) > depth + 4):
                break
            found.details.append(Remark(end, sheet.shown(end)))
        elif not text.strip(_DRAWING):
            pass
        elif text[0] in "|│" or text.startswith(("-->", ":::")):
            found.details.append(Remark(end, sheet.shown(end).lstrip(_DRAWING)))
        elif in_advice:
            if needs_code and (_SUGGESTED.match(text) or _is_marked(sheet.line(end + 1), "+~")):
                found.advice.append(end)
            elif needs_code and _is_marked(sheet.line(end + 1), "^-"):
                found.source.append(end)
            elif needs_code and text.lstrip("0123456789 ")[:1] == "-":
                found.advice.append(end)
        elif text.startswith(own_line) or _is_marked(sheet.line(end + 1), "^-"):
            found.source.append(end)
        end += 1
    found.lines = range(head, end)
    return found


def _is_marked(below: str, signs: str) -> bool:
    """Whether a line of annotations points at the source above it with one of `signs`."""
    text = below.lstrip()
    return text[:1] in ("|", "│") and text.lstrip("|│_ ")[:1] in tuple(signs)
