"""Paths into JSON, in jq's notation: what a gap prints and `retrieve --path` reads."""

import json
import re
from collections.abc import Iterable

# A member's name, a position from 0, or the positions from `start` up to but without `stop`.
Step = str | int | slice

_NAME = r"[A-Za-z_][A-Za-z0-9_]*"
_STRING = r'"(?:[^"\\]|\\.)*"'
_NUMBER = r"-?[0-9]{1,12}"
# A bare name may be anything that cannot be taken for more of jq, so `.dist-tags` works here.
_STEP = (
    rf"\.(?P<name>[\w$@][\w$@-]*)|\.(?P<quoted>{_STRING})|\.?\[ *(?:(?P<key>{_STRING})"
    rf"|(?P<index>{_NUMBER})|(?P<start>{_NUMBER})? *: *(?P<stop>{_NUMBER})?) *\]"
)
# What ends a single-quoted word in a Unix shell or in PowerShell.
_SINGLE_QUOTES = "'‘’‚‛"


def spell(steps: Iterable[Step]) -> str:
    """`.items[10:200]`. The result is printable, and safe between a shell's single quotes."""
    path = "".join(map(_spell_step, steps))
    return path if path.startswith(".") else f".{path}"


def flag(steps: Iterable[Step]) -> str:
    """`--path '.items[10:200]'`, to be typed as it stands."""
    return f"--path '{spell(steps)}'"


def _spell_step(step: Step) -> str:
    if isinstance(step, slice):
        return f"[{step.start or 0}:{'' if step.stop is None else step.stop}]"
    if isinstance(step, int):
        return f"[{step}]"
    if re.fullmatch(_NAME, step):
        return f".{step}"
    return f"[{''.join(map(_escaped, json.dumps(step, ensure_ascii=False)))}]"


def _escaped(char: str) -> str:
    if char in _SINGLE_QUOTES:
        return f"\\u{ord(char):04x}"
    return char if char.isprintable() else json.dumps(char)[1:-1].replace("\x7f", "\\u007f")


def parse(path: str) -> list[Step]:
    """The steps of a path. Raises ValueError for any other part of jq's language."""
    # cmd.exe passes single quotes on, and so does a model that copies a gap into a tool's argument.
    text = path.strip().removeprefix("'").removesuffix("'")
    text = text if text.startswith((".", "[")) else f".{text}"
    steps: list[Step] = []
    pattern, at = re.compile(_STEP), 0
    while text != "." and at < len(text):
        found = pattern.match(text, at)
        try:
            if found is None:
                raise ValueError
            steps.append(_step(found))
        except ValueError:
            raise ValueError(
                f'{path!r} is not a path such as .items[10:200] or .versions["1.0.0"]: it cannot '
                f"be read from {text[at:]!r}. For filters, pipe the whole original into jq."
            ) from None
        at = found.end()
    return steps


def _step(found: re.Match[str]) -> Step:
    if quoted := found["quoted"] or found["key"]:
        return str(json.loads(quoted))
    if found["name"] or found["index"]:
        return found["name"] or int(found["index"])
    return slice(*(int(end) if end else None for end in found.group("start", "stop")))
