"""Chooses the rule for a command, by tokenjuice's clauses and scores."""

from typing import Any

from tinyjuice import shell
from tinyjuice.base.record import Record
from tinyjuice.rules import layers, readings
from tinyjuice.rules.layers import FALLBACK, IndexedRule
from tinyjuice.rules.readings import Reading
from tinyjuice.shell.stage import Stage
from tinyjuice.view.job import Job

# Hosts' names for one tool. A rule that lists any of them gets all.
SHELL_TOOLS = ("exec", "shell", "bash", "Bash")

_PRIORITY_POINTS = 1000
_POINTS_PER_ITEM = {
    # More than any built-in rule scores, so that it wins behind `npm test` too.
    "outputMatches": 500,
    "argv0": 100,
    "gitSubcommands": 60,
    "commandIncludes": 25,
    "commandIncludesAny": 20,
    "toolNames": 10,
}
_POINTS_PER_WORD = {"argvIncludes": 40, "argvIncludesAny": 35}


class Choice(Record):
    rule: IndexedRule
    # The reading that matched. None for the fallback and for a rule that was asked for by id.
    reading: Reading | None = None


def choose(rules: dict[str, IndexedRule], job: Job, classifier: str | None = None) -> Choice | None:
    """Raises LookupError for a `classifier` that is no rule's id."""
    if classifier is not None:
        if rule := rules.get(classifier) or layers.retired().get(classifier):
            return Choice(rule)
        raise LookupError(f"no rule has the id {classifier!r}")
    command, tool = job.command, job.hint.source_tool
    is_shell = bool(command) or tool in SHELL_TOOLS
    tools = {tool, *SHELL_TOOLS} if is_shell else {tool}
    candidates = [rule for rule in rules.values() if rule.id != FALLBACK]
    by_output = [rule for rule in candidates if "outputMatches" in rule.match]
    by_command = [rule for rule in candidates if "outputMatches" not in rule.match]
    if command:
        choices = _matching(by_command, readings.of(command), tools)
    else:
        named = [rule for rule in by_command if "toolNames" in rule.match]
        choices = _matching(named, [Reading("original", "")], tools)
    if by_output:
        from tinyjuice.rules import output_matches

        allowed = [rule for rule in by_output if is_shell or "toolNames" in rule.match]
        possible = _matching(allowed, readings.of_each_part(command or ""), tools)
        found = output_matches.first([choice.rule for choice in possible], job)
        choices += [choice for choice in possible if choice.rule is found]
    if choices:
        return max(choices, key=lambda choice: score(choice.rule))
    return Choice(rules[FALLBACK]) if command and FALLBACK in rules else None


def waiting_on_output(rules: dict[str, IndexedRule], command: str) -> list[IndexedRule]:
    """The rules with `outputMatches` whose other clauses hold for a shell command."""
    from tinyjuice.rules import output_matches

    if output_matches.is_read(command):
        return []
    by_output = [rule for rule in rules.values() if "outputMatches" in rule.match]
    possible = _matching(by_output, readings.of_each_part(command), {*SHELL_TOOLS})
    return [choice.rule for choice in possible]


def _matching(
    rules: list[IndexedRule], found: list[Reading], tools: set[str | None]
) -> list[Choice]:
    """Each rule whose clauses on the command hold, with its innermost reading. Best first."""
    choices: dict[str, Choice] = {}
    depths: dict[str, int] = {}
    for depth, reading in reversed(list(enumerate(found))):
        # In `python -m pytest`, the built-in rule for python gives way to any rule for pytest.
        is_claimed = any(choice.rule.match.keys() - {"toolNames"} for choice in choices.values())
        for rule in rules:
            match = rule.match
            if "argv0" in match and not (reading.argv and reading.argv[0] in match["argv0"]):
                continue
            is_outer = reading is not found[-1] and (is_claimed or "argv0" not in match)
            if rule.is_built_in and (is_outer or reading.is_indirect):
                continue
            if rule.id not in choices and _holds(match, reading, tools):
                choices[rule.id], depths[rule.id] = Choice(rule, reading), depth

    def order(choice: Choice) -> tuple[float, int, bool, str]:
        rule = choice.rule
        return -score(rule), -depths[rule.id], rule.is_built_in, rule.id.casefold()

    return sorted(choices.values(), key=order)


def score(rule: IndexedRule) -> float:
    match = rule.match
    items = sum(points * len(match.get(name, ())) for name, points in _POINTS_PER_ITEM.items())
    words = sum(
        points * len(group)
        for name, points in _POINTS_PER_WORD.items()
        for group in match.get(name, ())
    )
    return _PRIORITY_POINTS * rule.priority + items + words


def _holds(match: dict[str, Any], reading: Reading, tools: set[str | None]) -> bool:
    """Whether the clauses on the command hold. The caller has checked `argv0`."""
    argv = reading.argv
    if "toolNames" in match and tools.isdisjoint(match["toolNames"]):
        return False
    if "gitSubcommands" in match:
        arguments = shell.git_arguments(Stage(argv))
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
