"""Groups failed tests by what they have in common, and words a group with that said once."""

from collections import Counter
from collections.abc import Iterator, Mapping

from tinyjuice.compressors.log.failure import Failure

# Failures are grouped only if they share this much text, which pays for the group's heading.
_MIN_COMMON_CHARS = 80


def in_units(group: list[Failure], room: float) -> list[list[Failure]]:
    """Parts of a group, each of about `room` characters, so that it can be kept or cut whole."""
    units: list[list[Failure]] = [[]]
    size, said = 0, set[str]()
    for failure in group:
        size += sum(map(len, {failure.title, *failure.texts()} - said))
        if size > room and len(units[-1]) > 1:
            units.append([])
            size, said = failure.size(), set()
        said |= {failure.title, *failure.texts()}
        units[-1].append(failure)
    return units


def groups_of(failures: list[Failure], headings: Mapping[int, str]) -> Iterator[list[Failure]]:
    """By message, then by where they failed, then twins, and last by how their messages open."""
    for by in ("message", "site", "texts", "opening"):
        groups: dict[object, list[Failure]] = {}
        for one in failures:
            keys = {"message": one.message, "site": one.site, "opening": one.opening}
            key = keys[by] if by in keys else one.texts()
            groups.setdefault((headings.get(one.head[0]), key or one), []).append(one)
        failures = []
        for group in groups.values():
            # Failures with identical evidence wait: a later pass may put them in a larger group.
            can_wait = by == "message" and len({one.texts() for one in group}) == 1
            if len(group) > 1 and not can_wait and _pays(_common(group), group):
                group.sort(key=lambda one: one.head[0])
                yield group
            else:
                failures += group
    yield from ([one] for one in failures)


def _common(group: list[Failure]) -> list[str]:
    """A part that stands twice in a failure, as a recursion's frame does, is left in its place."""
    counts = Counter(text for one in group for text, n in Counter(one.texts()).items() if n == 1)
    return [text for text in group[0].texts() if counts[text] == len(group)]


def _pays(common: list[str], group: list[Failure]) -> bool:
    return sum(map(len, common)) * (len(group) - 1) >= _MIN_COMMON_CHARS


def _title(failure: Failure) -> str:
    return failure.alias[1] if failure.alias else failure.title


def text_of(group: list[Failure]) -> str:
    if len(group) == 1:
        return "\n".join([_title(group[0]), *group[0].texts()])
    common, size = _common(group), len(group)
    by_site: dict[str, list[Failure]] = {}
    for failure in group:
        by_site.setdefault(failure.site, []).append(failure)
    loose, nested = [], []
    for alike in by_site.values():
        shared = [text for text in _common(alike) if text not in common]
        is_all_alike = len({one.texts() for one in alike}) == 1
        if _pays(shared, alike) and not is_all_alike:
            nested += [f"[{len(alike)} of them also have:]", *shared, f"[those {len(alike)}:]"]
            nested += _members(alike, common + shared)
        else:
            loose += alike
    loose.sort(key=lambda failure: failure.head[0])
    opening = [f"[{size} failures have this in common:]", *common, f"[the {size} failures:]"]
    return "\n".join([*opening, *_members(loose, common), *nested, f"[end of the {size}]"])


def _members(group: list[Failure], said: list[str]) -> Iterator[str]:
    """Each failure's title, and what it has besides `said`."""
    titles: dict[tuple[str, ...], Counter[str]] = {}
    for failure in group:
        own = tuple(text for text in failure.texts() if text not in said)
        titles.setdefault(own, Counter())[_title(failure)] += 1
    # Titles with nothing of their own come last, or they would seem to share the next one's.
    for own in sorted(titles, key=lambda own: not own):
        yield from (title + f" [{n} times]" * (n > 1) for title, n in titles[own].items())
        yield from own
