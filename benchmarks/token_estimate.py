"""Compare the token estimate with o200k_base, in total over each recorded set.

    python benchmarks/token_estimate.py SET.jsonl.gz...

Each line of a set is a JSON object with an `output`. Exits 1 if a set is more than 10% off.
"""

import argparse
import gzip
import json
import sys
from pathlib import Path

from score import tokens as exact

from tinyjuice.view.tokens import estimate

TOLERANCE = 0.10


def totals(path: Path) -> tuple[int, int]:
    estimated = counted = 0
    with gzip.open(path, "rt", encoding="utf-8-sig") as lines:
        for line in filter(str.strip, lines):
            output = json.loads(line)["output"]
            estimated += estimate(output)
            counted += exact(output)
    if not counted:
        raise ValueError("it holds no output")
    return estimated, counted


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("sets", nargs="+", type=Path, metavar="SET.jsonl.gz")
    paths, errors = parser.parse_args().sets, []
    print(f"{'set':<24}{'estimate':>12}{'o200k_base':>12}{'error':>8}")
    for path in paths:
        try:
            estimated, counted = totals(path)
        except (OSError, EOFError, ValueError, KeyError) as error:
            parser.error(f"cannot use {path}: {type(error).__name__}: {error}")
        errors.append(estimated / counted - 1)
        print(f"{path.name:<24}{estimated:>12,}{counted:>12,}{errors[-1]:>+8.1%}", flush=True)
    return int(max(map(abs, errors)) > TOLERANCE)


if __name__ == "__main__":
    sys.exit(main())
