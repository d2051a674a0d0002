"""Whether exit status 0 means that a command's work succeeded.

A pipeline has the status of its last stage and a list that of its last step, so `make | tail`,
`make || true` and `make; echo` all exit with 0 after a failure.
"""

from collections.abc import Iterator

from tinyjuice.shell.lexer import Script
from tinyjuice.shell.stage import Stage


def unheeded(script: Script) -> Iterator[Stage]:
    """The stages, as typed, whose failure would leave the script's status 0."""
    options: set[str] = set()
    last = len(script.pipelines) - 1
    for at, pipeline in enumerate(script.pipelines):
        if pipeline[0].typed_name == "set":
            options = _after_set(options, pipeline[0].argv[1:])
        joiner, rest = script.joiners[at], script.joiners[at:last]
        is_chained = all(one == "&&" for one in rest) and script.joiners[last] != "&"
        is_heeded = is_chained or (joiner == ";" and "errexit" in options)
        if script.has_conditions or not is_heeded:
            yield from pipeline
        elif "pipefail" not in options:
            yield from pipeline[:-1]


def _after_set(options: set[str], words: tuple[str, ...]) -> set[str]:
    if any(word.startswith("+") for word in words):
        return set()
    has_letter = any(word[:1] == "-" and word[1:].isalpha() and "e" in word for word in words)
    return {*options, *words, *["errexit"] * has_letter}
