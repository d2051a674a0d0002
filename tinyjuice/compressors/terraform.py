"""Plans, applies and destroys of Terraform and OpenTofu, also behind Terragrunt's prefixes."""

import re
from typing import NamedTuple

from tinyjuice.view import failures, labels
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import REPORT_BUDGET_FACTOR, Job
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

ORDER = 20
MARKS = (
    "will perform the following actions",
    ": Refreshing state...",
    ": Creating...",
    ": Modifying...",
    ": Destroying...",
)

_PREFIX = r"\d\d:\d\d:\d\d\.\d+ [A-Z]+ +(?:\[([^]]+)\] )?(?:terraform|tofu):(?: |$)"
_ADDRESS = r'(?:[^ "]|"[^"]*")+(?: \(deposed(?: object)? \w+\))?'
_HEADER = re.compile(rf" {{1,2}}# ({_ADDRESS}) ((?:will|must|is|has) .*)")
_ID = r"(?: \[\w+=.*\])?"
_LOOK = re.compile(
    rf"{_ADDRESS}: (?:Refreshing state\.\.\.|Reading\.\.\.|Read complete after \w+){_ID}"
)
_UNDER_WAY = (
    rf"({_ADDRESS}): (?:Still )?([Cc]reat|[Mm]odif|[Dd]estr|read)(?:ing|ying|oying)\.\.\."
    r"(?: \[.*\])?"
)
_DONE = re.compile(
    rf"({_ADDRESS}): (Creat|Modif|Destr|Read)(?:ion|ications|uction)? complete after \w+{_ID}"
)
_BOILERPLATE = re.compile(
    r"(?:Terraform|OpenTofu) used the selected providers to generate the following execution"
    r"(?: plan\..*)?|plan\. Resource actions are indicated with the following symbols:"
    r"|Note: You didn't use the -out option to save this plan, so \w+ can't(?: guarantee.*)?"
    r'|guarantee to take exactly these actions if you run "\w+ apply" now\.'
    r"|  \+ create|  ~ update in-place(?: \(current -> planned\))?|  - destroy|─{20,}"
    r"|-/\+ destroy and then create replacement|\+/- create replacement and then destroy"
    r"| <= read \(data resources\)"
)
_VERDICTS = ("Plan: ", "Apply complete!", "Destroy complete!", "No changes.")
_COUNT_OF_UNCHANGED = re.compile(r" +# \(\d+ unchanged (?:attribute|block)s? hidden\)")
_UNSIGNED = re.compile(r'( +)(?:[\w-]+|"[^"]*") += (.*)')
# A resource's own attributes stand this far in.
_ATTRIBUTE_INDENT = 8
_COMMENTS = ("  # ", " # ")
_END = "    }"
_FORCES = "# forces replacement"
_NAMED_IN_SUMMARY = 25
# The headers of so many fill a view, so the attributes of further ones are not read.
_READ_RESOURCES = 1_000

_LOOKS = Label("lines of refreshing", HideReason.ROUTINE, "line of refreshing")
_ADVICE = Label("lines of legend or advice", HideReason.DETAIL, "line of legend or advice")
_FINISHED = Label("finished steps", HideReason.CUT)


class _Action(NamedTuple):
    # Past the budget, the lowest is named longest.
    urgency: int
    cut_label: Label


def _action(urgency: int, verb: str) -> _Action:
    return _Action(urgency, Label(f"resources {verb}", HideReason.CUT, f"resource {verb}"))


_DESTROY, _REPLACE = _action(1, "to destroy"), _action(2, "to replace")
_UPDATE, _CREATE = _action(3, "to update"), _action(4, "to create")
_OTHER = _action(5, "with other news")
_WARNING_URGENCY = 6


class _Resource(NamedTuple):
    name: str
    action: _Action
    # From its header to the blank line after its closing brace.
    lines: range


def compress(job: Job) -> Draft | None:
    lines, units = _without_prefixes(job.lines)
    draft = Draft("terraform", job.lines)
    resources = _resources(lines, units)
    starts = [*(resource.lines.start for resource in resources), len(lines)]
    stops = [0, *(resource.lines.stop for resource in resources)]
    rest = [at for stop, start in zip(stops, starts, strict=True) for at in range(stop, start)]
    unexplained = _read_steps(draft, lines, units, rest, has_plan=bool(resources))
    is_mostly_other = sum(bool(lines[index]) for index in unexplained) * 3 > len(lines) * 2
    if is_mostly_other and not job.reading.runs("terraform", "tofu", "terragrunt"):
        return None
    _rank_messages(draft, lines, unexplained)
    for place, resource in enumerate(sorted(resources, key=lambda one: one.action.urgency)):
        header, body = resource.lines[0], resource.lines[1:]
        draft.keep(header, Rank.TOTALS, resource.action.urgency)
        draft.ranking.label(header, resource.action.cut_label)
        if place >= _READ_RESOURCES:
            draft.ranking.set_all(body, Rank.SPARE)
            draft.ranking.attach_all(body, header)
            continue
        _rank_body(draft, lines, resource, place)
        if resource.action in (_UPDATE, _REPLACE):
            _drop_unchanged(draft, lines, resource.lines, job.literal)
    if summary := _summary(resources):
        draft.preface(0, summary)
    draft.ranking.budget, draft.ranking.is_understood = job.budget * REPORT_BUDGET_FACTOR, True
    return draft


def _without_prefixes(lines: list[str]) -> tuple[list[str], list[str]]:
    """Each line as the tool printed it, and the Terragrunt unit that it came from, if any."""
    bare, units = lines.copy(), [""] * len(lines)
    for index, line in enumerate(lines):
        if line[2:3] == ":" and (match := re.match(_PREFIX, line)):
            bare[index], units[index] = line[match.end() :], match[1] or ""
    return bare, units


def _resources(lines: list[str], units: list[str]) -> list[_Resource]:
    found = []
    for start, line in enumerate(lines):
        if line.startswith(_COMMENTS) and (header := _HEADER.fullmatch(line)):
            stop = start + 1
            while stop < len(lines) and units[stop] == units[start] and _is_inside(lines[stop]):
                stop += 1
                if lines[stop - 1] == _END:
                    stop += lines[stop : stop + 1] == [""]
                    break
            name = f"{header[1]} in {units[start]}" if units[start] else header[1]
            found.append(_Resource(name, _action_of(header[2]), range(start, stop)))
    return found


def _is_inside(line: str) -> bool:
    if line.startswith(_COMMENTS):
        return line.lstrip().startswith("# (")
    return not line or line.startswith((" ", "-/+ ", "+/- "))


def _action_of(said: str) -> _Action:
    if "be replaced" in said:
        return _REPLACE
    by_words = {"will be destroyed": _DESTROY, "will be created": _CREATE}
    return _UPDATE if said.startswith("will be updated") else by_words.get(said, _OTHER)


def _read_steps(
    draft: Draft, lines: list[str], units: list[str], among: list[int], has_plan: bool
) -> list[int]:
    """Claim the lines of progress and of advice. Returns the others."""
    unexplained = []
    under_way: dict[tuple[str, str, str], list[int]] = {}
    for index in among:
        line = lines[index]
        if done := _DONE.fullmatch(line):
            for earlier in under_way.pop((units[index], done[1], done[2].lower()), ()):
                draft.drop(earlier)
                draft.leave_out(
                    "the start and the waits of finished steps", f"^(?:{_PREFIX})?{_UNDER_WAY}$"
                )
        if _LOOK.fullmatch(line):
            draft.hide([index], _LOOKS)
        elif done:
            # With a saved plan, nothing else names the resource.
            urgency = (_DESTROY if done[2] == "Destr" else _CREATE).urgency
            draft.ranking.set(index, Rank.NOTABLE if has_plan else Rank.TOTALS, urgency)
            draft.ranking.label(index, _FINISHED)
        elif "..." in line and (step := re.fullmatch(_UNDER_WAY, line)):
            under_way.setdefault((units[index], step[1], step[2].lower()), []).append(index)
        elif _BOILERPLATE.fullmatch(line):
            draft.hide([index], _ADVICE)
        elif not line and index - 1 in draft.hidden:
            draft.hide([index], labels.OTHER)
        else:
            unexplained.append(index)
    for steps in under_way.values():
        # These never finished, so they say what hung or failed.
        draft.keep(steps[0], Rank.ANSWER)
        draft.keep(steps[-1], Rank.TOTALS)
    return unexplained


def _rank_messages(draft: Draft, lines: list[str], among: list[int]) -> None:
    """A diagnostic lasts from its title to its box's end or, with no box, to the next thing."""
    title, distance = None, 0
    reported = failures.scan([lines[index] for index in among])
    for place, index in enumerate(among):
        line = lines[index]
        text = line.removeprefix("│ ")
        if text.startswith(("Error: ", "Warning: ")):
            title, distance = index, 0 if text[0] == "E" else _WARNING_URGENCY
        elif line.startswith(("╷", *_VERDICTS)) or among[place - 1] != index - 1:
            title = None
        if title is not None:
            draft.keep(index, Rank.TOTALS, distance)
            if title != index:
                draft.ranking.attach(index, title)
            title = None if line == "╵" else title
        elif line.startswith(_VERDICTS):
            draft.keep(index, Rank.TOTALS)
        elif place in reported:
            draft.keep(index, Rank.FAILURE)
        else:
            # Outputs, and whatever else ran, stay if they are short.
            draft.keep(index, Rank.NOTABLE, min(place, len(among) - place))


def _rank_body(draft: Draft, lines: list[str], resource: _Resource, order: int) -> None:
    """Every header outlasts the attributes, and those go a whole resource at a time."""
    header, action = resource.lines[0], resource.action
    rank = Rank.FILLER if action is _DESTROY else Rank.CONTEXT
    # The lines that open what this one stands in, each with the column of its name.
    above = [(-1, header)]
    for index in resource.lines[1:]:
        line = lines[index]
        column = len(line) - len(line.lstrip(" -+~/<="))
        while line and above[-1][0] >= column:
            above.pop()
        draft.ranking.attach(index, above[-1][1])
        if line:
            above.append((column, index))
        if line.endswith(_FORCES) or (action is not _OTHER and line.startswith("  # (")):
            draft.keep(index, Rank.TOTALS, action.urgency)
        else:
            draft.ranking.set(index, rank, order)
        draft.ranking.label(index, labels.CUT)


def _drop_unchanged(draft: Draft, lines: list[str], span: range, literal: frozenset[int]) -> None:
    """A nested value stays, as the `name` that says which of several blocks is changing must."""
    unchanged: list[int] = []
    in_text = False
    index = span.start
    while (index := index + 1) < span.stop:
        line = lines[index]
        if in_text:
            in_text = line.split()[:1] != ["EOT"]
        elif _COUNT_OF_UNCHANGED.fullmatch(line):
            unchanged.append(index)
        elif value := _unchanged_value(lines, index, span.stop):
            unchanged += value
            index = value[-1]
        else:
            in_text = "<<-EOT" in line
    unchanged = [index for index in unchanged if index not in literal]
    for index in unchanged:
        draft.drop(index)
    if unchanged:
        draft.leave_out(
            "unchanged attributes", rf"^(?:{_PREFIX})? {{{_ATTRIBUTE_INDENT},}}[^-+~ ].*"
        )


def _unchanged_value(lines: list[str], start: int, stop: int) -> range | None:
    """The lines of a resource's own attribute, if none of them has a sign of change."""
    match = _UNSIGNED.fullmatch(lines[start])
    if not match or len(match[1]) != _ATTRIBUTE_INDENT or "<<-EOT" in match[2]:
        return None
    end = start
    if match[2].endswith(("{", "[", "(")):
        closing = tuple(match[1] + bracket for bracket in "}])")
        end = next((at for at in range(start, stop) if lines[at].startswith(closing)), stop - 1)
    value = range(start, end + 1)
    is_same = all(
        lines[at].startswith(match[1])
        and lines[at].lstrip()[:1] not in "-+~"
        and _FORCES not in lines[at]
        for at in value
    )
    return value if is_same else None


def _summary(resources: list[_Resource]) -> str:
    """Empty where there is nothing for destructive changes to be lost among."""
    parts = []
    for action, verb in ((_DESTROY, "destroys"), (_REPLACE, "replaces")):
        names = [resource.name for resource in resources if resource.action is action]
        if len(names) > _NAMED_IN_SUMMARY:
            parts.append(f"{verb} {len(names)} resources")
        elif names:
            parts.append(f"{verb} {', '.join(names)}")
    is_mixed = len({resource.action for resource in resources}) > 1
    return f"[the plan {'; '.join(parts)}]" if parts and is_mixed else ""
