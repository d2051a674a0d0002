"""Chooses the rule for a command, by tokenjuice's clauses and scores."""

from typing import Any

from tinyjuice import shell
from tinyjuice.base.record import Record
from tinyjuice.rules import readings
from tinyjuice.rules.layers import FALLBACK, Entry
from tinyjuice.rules.readings import Reading
from tinyjuice.shell.lexer import Simple

# Hosts' names for one tool. A rule that lists any of them gets all.
SHELL_TOOLS = ("exec", "shell", "bash", "Bash")

_PRIORITY_POINTS = 1000
_POINTS_PER_ITEM = {
    "argv0": 100,
    "gitSubcommands": 60,
    "commandIncludes": 25,
    "commandIncludesAny": 20,
    "toolNames": 10,
}
_POINTS_PER_WORD = {"argvIncludes": 40, "argvIncludesAny": 35}


class Choice(Record):
    entry: Entry
    # The reading that matched. None for the fallback and for a rule that was asked for by id.
    reading: Reading | None = None


def choose(
    entries: dict[str, Entry], command: str | None, tool: str | None, classifier: str | None = None
) -> Choice | None:
    """Raises LookupError for a `classifier` that is no rule's id."""
    if classifier is not None:
        if classifier not in entries:
            raise LookupError(f"no rule has the id {classifier!r}")
        return Choice(entries[classifier])
    tools = {tool, *SHELL_TOOLS} if command or tool in SHELL_TOOLS else {tool}
    rules = [entry for entry in entries.values() if entry.id != FALLBACK]
    if not command:
        named = [entry for entry in rules if "toolNames" in entry.match]
        return _best(named, [Reading("original", "")], tools)
    best = _best(rules, readings.of(command), tools)
    return best or (Choice(entries[FALLBACK]) if FALLBACK in entries else None)


def _best(rules: list[Entry], found: list[Reading], tools: set[str | None]) -> Choice | None:
    candidates: list[Choice] = []
    for reading in reversed(found):
        # In `python -m pytest`, the built-in rule for python gives way to any rule for pytest.
        is_claimed = any(choice.entry.match.keys() - {"toolNames"} for choice in candidates)
        for entry in rules:
            match = entry.match
            if "argv0" in match and not (reading.argv and reading.argv[0] in match["argv0"]):
                continue
            is_outer = reading is not found[-1] and (is_claimed or "argv0" not in match)
            if entry.is_built_in and (is_outer or reading.is_indirect):
                continue
            if _holds(match, reading, tools):
                candidates.append(Choice(entry, reading))

    def order(choice: Choice) -> tuple[float, int, bool, str]:
        depth = next(at for at, reading in enumerate(found) if reading is choice.reading)
        return -score(choice.entry), -depth, choice.entry.is_built_in, choice.entry.id.casefold()

    return min(candidates, key=order, default=None)


def score(entry: Entry) -> float:
    match = entry.match
    items = sum(points * len(match.get(name, ())) for name, points in _POINTS_PER_ITEM.items())
    words = sum(
        points * len(group)
        for name, points in _POINTS_PER_WORD.items()
        for group in match.get(name, ())
    )
    return _PRIORITY_POINTS * entry.priority + items + words


def _holds(match: dict[str, Any], reading: Reading, tools: set[str | None]) -> bool:
    """All of `match` but `argv0`, which rules out most rules sooner."""
    argv = reading.argv
    if "toolNames" in match and tools.isdisjoint(match["toolNames"]):
        return False
    if "gitSubcommands" in match:
        arguments = shell.git_arguments(Simple(argv))
        if not (arguments and arguments[0] in match["gitSubcommands"]):
            return False
    words = set(argv)
    return (
        all(map(words.issuperset, match.get("argvIncludes", ())))
        and any(map(words.issuperset, match.get("argvIncludesAny", [()])))
        and all(_includes(reading.text, part) for part in match.get("commandIncludes", ()))
        and any(_includes(reading.text, part) for part in match.get("commandIncludesAny", [""]))
    )


def _is_word(char: str) -> bool:
    return char.isascii() and (char.isalnum() or char == "_")


def _includes(text: str, part: str) -> bool:
    """Whether `part` occurs in `text` without either of its ends splitting a word."""
    at = text.find(part)
    while at >= 0:
        end = at + len(part)
        splits_start = _is_word(part[:1]) and _is_word(text[max(at - 1, 0) : at])
        if not splits_start and not (_is_word(part[-1:]) and _is_word(text[end : end + 1])):
            return True
        at = text.find(part, at + 1)
    return False
