"""The one parser of a program's options."""

from collections.abc import Sequence

from tinyjuice.base.record import Record


class Options(Record):
    # (option, value) in the order typed. A switch has the value "", and `-rn` is two switches.
    pairs: tuple[tuple[str, str], ...]
    operands: tuple[str, ...]

    @property
    def names(self) -> set[str]:
        return {name for name, _ in self.pairs}

    def has(self, *names: str) -> bool:
        """Whether any of these options is given."""
        return any(name in names for name, _ in self.pairs)

    def values(self, *names: str) -> list[str]:
        return [value for name, value in self.pairs if name in names]


def parse(
    words: Sequence[str],
    with_values: str = "",
    *,
    clusters: bool = True,
    leading: bool = False,
    stop: tuple[str, ...] = (),
) -> Options:
    """Read `words`, of which the options in `with_values` ("-n --lines") take a value.

    Unlike `getopt`, this takes any other option for a switch. Without `clusters`, `-name` is one
    option. With `leading`, the options end at the first operand or at a word in `stop`, as a
    wrapper's do.
    """
    pairs: list[tuple[str, str]] = []
    operands: list[str] = []
    valued, remaining = with_values.split(), iter(words)
    for word in remaining:
        if word == "--":
            operands += remaining
        elif not word.startswith("-") or word in stop or (word == "-" and not leading):
            operands += [word, *remaining] if leading else [word]
        elif word.startswith("--") or not clusters or word[1:].isdecimal():
            name, equals, value = word.partition("=")
            pairs.append((name, next(remaining, "") if name in valued and not equals else value))
        else:
            for end, letter in enumerate(word[1:], 2):
                if f"-{letter}" in valued:
                    pairs.append((f"-{letter}", word[end:] or next(remaining, "")))
                    break
                pairs.append((f"-{letter}", ""))
    return Options(tuple(pairs), tuple(operands))
