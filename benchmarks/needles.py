"""Plant one odd value among look-alike lines of real output, and see whether the view shows it.

    python benchmarks/needles.py --run 'tinyjuice hook generic --lines' SET.jsonl.gz...

It needs no labels, so it works on any recorded output. docs/benchmarks.md explains the kinds.
"""

import argparse
import random
import re
import statistics
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from score import ANSI, Row, load, views

FIELD = re.compile(r"[A-Za-z0-9]+")
# A field that stands alone or is a key's value, so not a piece of a time, a path or a name.
STARTS, ENDS = re.compile(r"""(?:^|[ \t|=]|":)"?$"""), re.compile(r'"?(?:$|[ \t|,}])')
QUOTED_SOURCE = re.compile(r"\s*\d+ \|")
WORDS = ("degraded", "veraltet", "bloque", "Evicted", "STALE", "quarantined", "omitido")
MIN_ALIKE, MIN_FIELDS = 20, 3
SMALL_CHARS, MAX_CHARS = 12_000, 150_000
# In these a line is a piece of a document or of source code, not a record.
NOT_RECORDS = ("exact", "diff", "search", "html", "json", "inventory")


class Trial(NamedTuple):
    kind: str
    needle: str
    line: str
    row: Row


def look_alikes(lines: list[str]) -> list[list[int]]:
    """Lines with the same punctuation and the same first word."""
    groups = defaultdict(list)
    for index, line in enumerate(lines):
        fields = FIELD.findall(line)
        first_word = next(filter(str.isalpha, fields), None)
        if (
            len(fields) >= MIN_FIELDS
            and first_word
            and "\r" not in line
            and not QUOTED_SOURCE.match(line)
        ):
            groups[FIELD.sub("w", " ".join(line.split())), first_word].append(index)
    return [group for group in groups.values() if len(group) >= MIN_ALIKE]


def with_field(line: str, position: int, value: str) -> str:
    start, end = list(FIELD.finditer(line))[position].span()
    return line[:start] + value + line[end:]


def changes(
    lines: list[str], group: list[int], word: str, dice: random.Random
) -> Iterator[tuple[str, str, dict[int, str]]]:
    """(kind, needle, new lines) for each kind of oddity that this group allows."""
    quarter = len(group) // 4
    at = dice.choice(group[quarter:-quarter])
    line, rows = lines[at], [FIELD.findall(lines[index]) for index in group]
    columns = [
        (n, [row[n] for row in rows])
        for n, field in enumerate(FIELD.finditer(line))
        if STARTS.search(line[: field.start()]) and ENDS.match(line, field.end())
    ]
    words = [n for n, column in columns if len(set(column)) == 1 and column[0].isalpha()]
    numbers = {n: list(map(int, column)) for n, column in columns if all(map(str.isdigit, column))}
    fixed = [n for n, values in numbers.items() if len(set(values)) == 1]
    even = [
        n for n, v in numbers.items() if len(set(v)) > 1 and max(v) <= 20 * statistics.median(v)
    ]
    if not line.endswith("}"):
        yield "remark", word, {at: f"{line} ({word})"}
    if words[1:]:
        yield "word", word, {at: with_field(line, dice.choice(words[1:]), word)}
    if fixed:
        position, value = dice.choice(fixed), str(dice.randrange(300, 1000))
        yield "number", value, {at: with_field(line, position, value)}
        stretch = [index for index in group[:-quarter] if index >= at]
        yield (
            "shift",
            value,
            {index: with_field(lines[index], position, value) for index in stretch},
        )
    if even:
        position = dice.choice(even)
        value = str(max(numbers[position]) * 1000 + dice.randrange(1000))
        yield "spike", value, {at: with_field(line, position, value)}


def holds(text: str, needle: str) -> bool:
    # Not in a gap's range or count, nor in the footer.
    text = re.sub(r"--lines \S+|\[… \+?\d+|retrieve \w+", "", text)
    return re.search(rf"(?<![A-Za-z0-9]){needle}(?![A-Za-z0-9])", text) is not None


def trials(rows: list[Row], seed: int, words: tuple[str, ...]) -> Iterator[Trial]:
    for row in rows:
        if row["group"] in NOT_RECORDS or row.get("exact") or len(row["output"]) > MAX_CHARS:
            continue
        dice = random.Random(f"{seed}/{row['id']}")
        text = ANSI.sub("", row["output"]).replace("\r\n", "\n")
        lines = text.split("\n")
        groups = look_alikes(lines)
        for group in dice.sample(groups, min(len(groups), 3)):
            for kind, needle, new in changes(lines, group, dice.choice(words), dice):
                if not holds(text, needle):
                    output = "\n".join(new.get(n, line) for n, line in enumerate(lines))
                    request = {key: value for key, value in row.items() if key != "session"}
                    yield Trial(kind, needle, new[min(new)], request | {"output": output})


def measure(
    command: str,
    rows: list[Row],
    seed: int = 0,
    words: tuple[str, ...] = WORDS,
    explain: bool = False,
) -> dict[str, tuple[int, int]]:
    """For each kind and size: needles shown, needles planted."""
    planted = list(trials(rows, seed, words))
    shown, total = Counter[str](), Counter[str]()
    for trial, view in zip(planted, views(command, [trial.row for trial in planted]), strict=True):
        size = "small" if len(trial.row["output"]) <= SMALL_CHARS else "large"
        total.update((trial.kind, size, "all"))
        if holds(view, trial.needle):
            shown.update((trial.kind, size, "all"))
        elif explain:
            print(f"{trial.row['id']}: {size} {trial.kind}: {trial.line[:200]}", file=sys.stderr)
    return {name: (shown[name], total[name]) for name in sorted(total)}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--run", required=True, help="the compressor's command line")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--explain", action="store_true", help="list each hidden needle")
    parser.add_argument("--least", type=float, default=0, help="exit 1 below this percentage")
    args = parser.parse_args()
    rows = [row for path in args.sets for row in load(path)]
    counts = measure(args.run, rows, args.seed, explain=args.explain)
    for name, (shown, total) in counts.items():
        print(f"{name:<8}{shown:>5} of {total:<5}{100 * shown / total:6.1f}%")
    shown, total = counts["all"]
    if 100 * shown < args.least * total:
        sys.exit(f"fewer than {args.least:g}% of the needles are shown; --explain lists the others")


if __name__ == "__main__":
    main()
