"""Kubernetes objects in YAML, as kubectl, Helm and Kustomize print them.

Past the budget every object is still named. A typical one of each kind is shown whole, and of the
others what sets them apart.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tinyjuice.compressors.kubernetes_fields import LAST_APPLIED, MANAGED_FIELDS
from tinyjuice.view import failures
from tinyjuice.view.draft import Draft
from tinyjuice.view.job import REPORT_BUDGET_FACTOR, Job
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

ORDER = 30
MARKS = ("apiVersion: ",)

_OPENINGS = ("apiVersion: ", "- apiVersion: ")
_MANAGED = f"/metadata/{MANAGED_FIELDS}"
_APPLIED = f"/metadata/annotations/{LAST_APPLIED}"
_COMMENT = "#"
_IDENTITY = ("/kind", "/metadata/name", "/metadata/generateName", "/metadata/namespace")
# These differ in every object, and say nothing about it.
_SERIALS = ("uid", "resourceVersion", "creationTimestamp", "containerID", "imageID")
_HEALTH = ("phase", "reason", "message", "ready")
# Later objects could not be shown anyway, so they are only named, and searched for odd lines.
_COMPARED_OBJECTS = 400

_MANAGED_LINES = Label(f"lines of {MANAGED_FIELDS}", HideReason.PROSE, f"line of {MANAGED_FIELDS}")
_APPLIED_LINES = Label(
    "lines of last-applied-configuration", HideReason.PROSE, "line of last-applied-configuration"
)
_NAMES = Label("lines that name objects", HideReason.CUT, "line that names an object")
# Objects are compared field by field here, which says more than comparing lines by their looks.
_OTHER_LINES = Label("lines", HideReason.PROSE)
_UNCOMPARED_LINES = Label("lines", HideReason.CUT)


class _Fields(NamedTuple):
    name: str
    # For each line, the path of its key and its text, both without the object's name.
    by_line: dict[int, tuple[str, str]]


class _Object(NamedTuple):
    kind: str
    lines: range
    # How far in its own keys stand: 2 as an item of a list, else 0.
    margin: int


def compress(job: Job) -> Draft | None:
    objects = list(_objects(job.lines))
    if sum(len(one.lines) for one in objects) * 2 < len(job.lines) or not objects:
        return None
    draft = Draft("kubernetes", job.lines)
    draft.ranking.budget, draft.ranking.default_label, draft.ranking.is_understood = (
        job.budget * REPORT_BUDGET_FACTOR,
        _OTHER_LINES,
        True,
    )
    _rank_the_rest(draft, objects)
    # Whoever asks for them gets each manager, with a gap for its tree of fields.
    keeps_managers = job.reading.has_option("--show-managed-fields")
    by_kind: dict[str, list[_Fields]] = {}
    for place, one in enumerate(objects):
        is_compared = place < _COMPARED_OBJECTS
        fields = _read(draft, one, keeps_managers, is_compared)
        if is_compared:
            by_kind.setdefault(one.kind, []).append(fields)
    if objects[_COMPARED_OBJECTS:]:
        draft.ranking.default_label = _UNCOMPARED_LINES
    for kind, group in by_kind.items():
        _compare(draft, kind, group)
    return draft


def _objects(lines: list[str]) -> Iterator[_Object]:
    """Each runs from its `apiVersion` to the next object, or to what is not YAML."""
    stop = 0
    for start in [at for at, line in enumerate(lines) if line.startswith(_OPENINGS)]:
        if start < stop:
            continue
        margin, taken, stop = lines[start].index("apiVersion"), stop, start + 1
        while stop < len(lines) and _continues(lines[stop], margin):
            stop += 1
        while not margin and start > taken and _may_precede(lines[start - 1]):
            start -= 1
        key = " " * margin + "kind: "
        kind = next((line[len(key) :] for line in lines[start:stop] if line.startswith(key)), "")
        if kind:
            yield _Object(kind, range(start, stop), margin)


def _may_precede(line: str) -> bool:
    return not line or line.startswith(("kind: ", "#"))


def _continues(line: str, margin: int) -> bool:
    if not line or line[0] == " ":
        return True
    if margin or line.startswith(("---", "apiVersion: ", "# Source: ", "items:")):
        return False
    key, colon, _ = line.partition(":")
    return line.startswith(("- ", "#")) or bool(colon and key.isalnum() and key[0].islower())


def _rank_the_rest(draft: Draft, objects: list[_Object]) -> None:
    """Around the objects stand a release's status and notes, warnings and errors."""
    starts = [*(one.lines.start for one in objects), len(draft.lines)]
    stops = [0, *(one.lines.stop for one in objects)]
    rest = [at for stop, start in zip(stops, starts, strict=True) for at in range(stop, start)]
    for index in rest:
        draft.ranking.set(index, Rank.SPARE if draft.lines[index] in ("", "---") else Rank.ANSWER)
    for place in failures.scan([draft.lines[index] for index in rest]):
        draft.ranking.set(rest[place], Rank.FAILURE)


def _paths(lines: list[str], one: _Object) -> Iterator[tuple[int, str, int | None]]:
    """Each line with the path of its key and the line that it stands under.

    An item of a list is known by its first line, so that two variables are not taken for one.
    """
    above: list[tuple[int, str, int]] = []
    for index in one.lines:
        line = lines[index][one.margin :]
        text = line.lstrip(" ")
        if not text or text[0] == "#":
            yield index, _COMMENT, above[-1][2] if above else None
            continue
        # A dash may stand as far in as the key that its list belongs to.
        is_item = text.startswith("- ")
        depth = len(line) - len(text) + is_item
        while above and above[-1][0] >= depth:
            above.pop()
        start, parent = above[-1][1:] if above else ("", None)
        key = text.partition(":")[0]
        above.append((depth, f"{start}/{text if is_item else key}", index))
        yield index, f"{start}/{key}", parent


def _read(draft: Draft, one: _Object, keeps_managers: bool, is_compared: bool) -> _Fields:
    """Name the object and hide its bookkeeping. Returns its other lines."""
    lines = draft.lines
    draft.ranking.set_all(one.lines, Rank.SPARE)
    fields, names, tops, own_name = {}, [], list[int](), ""
    for index, path, parent in _paths(lines, one):
        # Under another key, as a Template's objects are, such a line names something else.
        opens = parent is None and lines[index].startswith(("# Source: ", "- apiVersion: "))
        if opens or (path in _IDENTITY and parent not in tops[-1:]):
            names.append(index)
            if path == "/metadata/name":
                own_name = lines[index].partition(": ")[2].strip("\"'")
        elif path.startswith(_APPLIED):
            draft.hide([index], _APPLIED_LINES)
        elif path.startswith(_MANAGED):
            if keeps_managers and "/fieldsV1/" not in path:
                draft.ranking.set(index, Rank.ORDINARY)
            else:
                draft.hide([index], _MANAGED_LINES)
        elif is_compared:
            fields[index] = path
        elif path == "/spec" and len(names) > 1:
            break
        if parent is not None:
            draft.ranking.attach(index, parent)
        elif index in fields and path != "/metadata":
            tops.append(index)
    _tie_to_names(draft, names, tops)
    plain = {at: (_without(own_name, fields[at]), _without(own_name, lines[at])) for at in fields}
    return _Fields(own_name, plain)


def _without(name: str, text: str) -> str:
    """Only where it is a whole value: `app: cart`, or that as a step of a path."""
    return f"{text}/".replace(f": {name}/", ": \0/")[:-1]


def _tie_to_names(draft: Draft, names: list[int], tops: list[int]) -> None:
    """No part of an object is shown without all that names it, or it would pass for another's."""
    previous = None
    for index in names:
        draft.ranking.set(index, Rank.TOTALS)
        draft.ranking.label(index, _NAMES)
        # `metadata:` comes between the kind and the name.
        top = draft.ranking.parents.get(index, index)
        if previous is not None and top not in draft.ranking.parents:
            draft.ranking.attach(top, previous)
        elif previous is not None:
            draft.ranking.attach(index, previous)
        previous = index
    draft.ranking.attach_all(tops, names[-1])


def _compare(draft: Draft, kind: str, objects: list[_Fields]) -> None:
    held = [set(one.by_line.values()) for one in objects]
    values = Counter(field for own in held for field in own)
    common = {field for field, count in values.items() if count * 2 > len(objects)}
    steady = {path for path, _ in common}
    paths = [{path for path, _ in own} - {_COMMENT} for own in held]
    holders = Counter(path for own in paths for path in own)
    model = min(range(len(objects)), key=lambda place: len(held[place] ^ common))
    name = f"{kind} {objects[model].name}".replace(",", "").replace("`", "")
    alike = Label(f"lines like {name}", HideReason.CUT, f"line like {name}")
    for place, one in enumerate(objects):
        # An object that lacks something would be taken to have it.
        may_be_alike = place != model and paths[model] <= paths[place]
        for index, field in one.by_line.items():
            path, text = field
            key, label = path.rpartition("/")[2], draft.ranking.default_label
            is_health = path.startswith("/status/") and key in _HEALTH
            is_rare = field not in common and (path in steady or holders[path] * 2 < len(objects))
            if place == model:
                rank = Rank.ANSWER if is_health else Rank.CONTEXT
            elif key in _SERIALS or not text.strip() or field in held[model]:
                rank, label = (Rank.SPARE, alike) if may_be_alike else (Rank.FILLER, label)
            elif is_health:
                rank = Rank.ANSWER
            else:
                rank = Rank.NOTABLE if is_rare and path != _COMMENT else Rank.ORDINARY
            draft.ranking.set(index, rank, values[field] if rank > Rank.CONTEXT else index)
            draft.ranking.label(index, label)
