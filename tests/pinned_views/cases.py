"""The recorded cases as tool calls, for tests and benchmarks. README.md describes their files."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tests.support import call_of
from tinyjuice.base.call import ToolCall

FOLDER = Path(__file__).parent
SEPARATOR = "--- output ---\n"

_CALL_TEXTS = ("command", "tool", "path", "mime", "query")
_CALL_NUMBERS = ("exit_code", "max_chars")
_LISTS = ("env", "after", "must_keep", "must_not_keep", "in_order", "must_match", "must_not_match")
_SWITCHES = ("session", "exact", "counts_lines")


@dataclass(frozen=True)
class Case:
    # TOOL/CASE
    name: str
    call: ToolCall
    why: str = ""
    # NAME=VALUE, for a policy other than the default.
    env: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    must_keep: tuple[str, ...] = ()
    must_not_keep: tuple[str, ...] = ()
    in_order: tuple[str, ...] = ()
    must_match: tuple[str, ...] = ()
    must_not_match: tuple[str, ...] = ()
    exact: bool = False
    counts_lines: bool = False
    max_view: int | None = None

    @property
    def calls(self):
        """The session's calls in order. The last is the case's own."""
        folder = self.name.partition("/")[0]
        earlier = [load(f"{folder}/{name}").call for name in self.after]
        return [call.with_reader(context=self.call.reader.context) for call in earlier] + [
            self.call
        ]

    @property
    def view_file(self):
        return FOLDER / f"{self.name}.view"


@cache
def names():
    return sorted(f"{path.parent.name}/{path.stem}" for path in FOLDER.glob("*/*.in"))


def all_cases():
    return [load(name) for name in names()]


@cache
def load(name):
    return parse(name, (FOLDER / f"{name}.in").read_bytes().decode())


def parse(name, text):
    header, separator, output = text.partition(SEPARATOR)
    if not separator:
        raise ValueError(f"{name}: no line {SEPARATOR.strip()!r} ends the header")
    fields = {}
    for line in filter(None, header.split("\n")):
        key, _, value = line.partition(": ")
        value = json.loads(value) if value.startswith('"') else value
        if key in _LISTS and value:
            fields[key] = (*fields.get(key, ()), value)
        elif key in fields:
            raise ValueError(f"{name}: `{key}` is given twice")
        elif key in (*_CALL_TEXTS, "why"):
            fields[key] = value
        elif key in (*_CALL_NUMBERS, "max_view"):
            fields[key] = int(value)
        elif key in _SWITCHES and value == "yes":
            fields[key] = True
        else:
            raise ValueError(f"{name}: cannot read the header line {line!r}")
    context = name if fields.pop("session", False) or "after" in fields else None
    of_call = {key: fields.pop(key) for key in (*_CALL_TEXTS, *_CALL_NUMBERS) if key in fields}
    return Case(
        name,
        call_of(output, context=context, **of_call),
        **fields,
    )
