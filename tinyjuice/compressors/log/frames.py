"""The frames of stack traces in many languages, and which of them are worth showing."""

import re

from tinyjuice.base.text import indent_of
from tinyjuice.compressors.log.library_paths import is_library
from tinyjuice.compressors.log.sheet import Sheet

_PYTHON = r'\s*File "[^"]+", line \d+(?:,? in \S+)?'
# Each with a mark that the line has: JavaScript, the JVM and .NET; Ruby; vitest; PHP, gdb and the
# sanitizers; Dart; Rust without debugging symbols.
_ONE_LINE = (
    ("at ", r"\s+at (?:\S.*(?:\)|:\d+|:line \d+|\])(?: \{| ~?\[\S*\])?|<anonymous>)"),
    (":in ", r"\s*(?:from |# )?\S+:\d+:in [`'].*'"),
    ("❯ ", r"\s*❯ (?:\S+ ){0,3}\S+:\d+:\d+"),
    ("#", r"\s*#\d+ +(?:0x.*|/.*|\{main\}|.* \((?:dart|package|file):\S+\))"),
    ("  ", r"\s*(?:(?:package|dart):\S+(?: \d+:\d+)?|\S+\.dart \d+:\d+)  +\S+(?: \S+)?"),
    ("::", r"\s+\d+: +(?:0x[0-9a-f]+ - )?[\w<].*::.*"),
)
_RUST = r"\s*\d+: +(?:0x[0-9a-f]+ - )?[\w<].*"
_GO_PLACE = r"\s+\S+\.(?:go|s):\d+(?: \+0x[0-9a-f]+)?(?: fp=.*)?"
_RUNTIME_LIST = (
    "(node:| node:|(internal/|(<anonymous>)|(native)|(index |<internal:|(ext:| ext:|unittest/case"
    "|_testmain.go|: std::|: core::|: alloc::|: __rust|package:matcher|package:test_api| dart:"
    "|(dart:| as core::ops::|package:flutter_test|//jsr.io/@std/|/rustc/"
    "| - core[| - std[| - alloc[| - <unknown>|/sysdeps/|./nptl/"
)
_RUNTIME = _RUNTIME_LIST.split("|")
_GO_RUNTIME = r"/src/(?:runtime|testing|reflect|net/http|sync|internal/poll)/\S+\.(?:go|s):"
# A library with one of these in its name only reports a check that the test made.
_CHECKERS = ("assert", "expect", "unit", "jest", "chai", "vitest", "opentest", "rspec", "matcher")
# A test's own frame on the JVM, whose package is the project's however it is called.
_JVM_TEST = r"at (?:app//)?(\w+\.\w+\.\w+\.).*\(\w+(?:Tests?|IT|Spec|Suite)\.\w+:\d+\)"
_PACKAGE_LIST = (
    "java javax jdk sun kotlin kotlinx scala junit System Microsoft Xunit NUnit reactor org.junit "
    "org.springframework org.apache org.gradle org.hibernate org.eclipse org.testng org.mockito "
    "org.assertj org.opentest4j org.hamcrest com.sun com.fasterxml com.google io.netty worker.org"
)
_PACKAGES = tuple(f"at {name}." for name in _PACKAGE_LIST.split())
# Frames of the project that a trace shows at each of its ends.
_END_FRAMES = 10
INNER_FRAMES = 3


class Frame:
    def __init__(self, sheet: Sheet, lines: range, is_python: bool = False) -> None:
        self.lines = lines
        self.is_python = is_python
        # Under a Python frame stands its source, which says nothing of whose it is.
        text = " ".join(sheet.lines[lines.start : lines.start + 1 if is_python else lines.stop])
        self.text = text.lstrip().replace("app//", "")
        self.is_runtime = any(map(f" {self.text}".__contains__, _RUNTIME)) or bool(
            "/src/" in text and re.search(_GO_RUNTIME, text)
        )
        # .NET gives a line only for code that was built with its symbols at hand.
        is_built_here = ":line " in text and " in /_/" not in text
        has_library_package = self.text.startswith(_PACKAGES) and not is_built_here
        self.is_library = (
            self.is_runtime or has_library_package or is_library(text) or _is_go_standard(self.text)
        )


def _is_go_standard(frame: str) -> bool:
    """`net/url.Parse(…) /usr/local/go/src/net/url/url.go:8`: any other package has a domain."""
    package = frame.partition(".")[0]
    return ".go:" in frame and package != "main" and f"go/src/{package}/" in frame


def trace_at(sheet: Sheet, index: int, stop: int) -> list[Frame]:
    """The frames that follow each other from this line on, if any."""
    frames = []
    while index < stop and not sheet.claimed[index] and (frame := _frame_at(sheet, index, stop)):
        frames.append(frame)
        index = frame.lines.stop
    if frames and all(frame.is_library for frame in frames):
        tests = (re.match(_JVM_TEST, frame.text) for frame in frames if "junit" not in frame.text)
        own = tuple(f"at {test[1]}" for test in tests if test)
        for frame in frames:
            frame.is_library = not frame.text.startswith(own)
    return frames


def _frame_at(sheet: Sheet, index: int, stop: int) -> Frame | None:
    line = sheet.lines[index]
    if not line:
        return None
    following = sheet.lines[index + 1] if index + 1 < stop else ""
    if 'File "' in line and re.fullmatch(_PYTHON, line):
        end = index + 1
        while end < stop and indent_of(sheet.lines[end]) > indent_of(line):
            if sheet.lines[end].lstrip().startswith('File "'):
                break
            end += 1
        return Frame(sheet, range(index, end), is_python=True)
    if following[:1] in ("\t", " ") and line[-1] != ":":
        is_go_call = line[-1] == ")" or "created by " in line
        has_place = ".go:" in following or ".s:" in following
        if is_go_call and has_place and re.fullmatch(_GO_PLACE, following):
            return Frame(sheet, range(index, index + 2))
        if (
            ": " in line.lstrip()[:6]
            and following.lstrip()[:3] == "at "
            and re.fullmatch(_RUST, line)
        ):
            return Frame(sheet, range(index, index + 2))
    if any(mark in line and re.fullmatch(form, line) for mark, form in _ONE_LINE):
        return Frame(sheet, range(index, index + 1))
    return None


def wanted(frames: list[Frame]) -> list[Frame]:
    """Of frames with the innermost first, those to show: the project's, and the one that raised.

    The first of them is the project's nearest to the fault.
    """
    own = [frame for frame in frames if not frame.is_library]
    if not own:
        return frames[:INNER_FRAMES]
    raiser = next(frame for frame in frames if not frame.is_runtime)
    is_told = raiser is own[0] or any(map(raiser.text.lower().__contains__, _CHECKERS))
    return own[:_END_FRAMES] + own[_END_FRAMES:][-_END_FRAMES:] + [raiser] * (not is_told)
