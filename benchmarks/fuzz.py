"""Look for input that the product fails on, starting from the pinned views' outputs.

    python benchmarks/fuzz.py changed 120      seconds of CPU, and perhaps a first seed
    python benchmarks/fuzz.py long-runs 60
    python benchmarks/fuzz.py diff -max_total_time=60

The first two send changed outputs through the whole pipeline. Any other target needs atheris, and
takes libFuzzer's arguments. Add an input that fails to tests/engine/test_fuzzed.py.
"""

import contextlib
import os
import sys
import tempfile
import time
import traceback
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT))

_CHANGES = {"changed": "mutated", "long-runs": "with_long_run"}
# A session is slow if it takes a second more than this pace allows.
_LINES_PER_SECOND = 20_000
_SEED_BYTES = 3000


def by_seed(change: str, seconds: float, first: int = 0) -> int:
    from tests.engine import fuzzing, mutations
    from tinyjuice.base import deadline

    seed, faults = first, 0
    while (started := time.process_time()) < seconds:
        try:
            calls, budget = fuzzing.mutated_session(seed, getattr(mutations, change))
            with deadline.enforced():
                fuzzing.check_session(calls, budget)
            lines = sum(call.output.count("\n") for call in calls)
            assert time.process_time() - started < 1 + lines / _LINES_PER_SECOND, "slow"
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            print(f"seed {seed}: {place.filename}:{place.lineno}: {error!a:.200}", flush=True)
            faults += 1
        seed += 1
    print(f"{faults} faults in {seed - first} sessions")
    return faults


def by_coverage(target: str, corpus: Path, arguments: list[str]) -> None:
    atheris = import_module("atheris")
    # Parsers import their parts late, so the import hook stays on while they run.
    with atheris.instrument_imports(include=["tinyjuice"]):
        from tests.engine import fuzzing

        if target not in fuzzing.TARGETS:
            sys.exit(f"The targets are: {', '.join((*_CHANGES, *fuzzing.TARGETS))}")
        corpus.mkdir()
        for number, seed in enumerate(fuzzing.seeds(target, _SEED_BYTES)):
            (corpus / str(number)).write_bytes(seed)
        limits = [f"-max_len={2 * _SEED_BYTES}", "-timeout=30"]
        atheris.Setup(
            [sys.argv[0], str(corpus), *limits, *arguments],
            lambda data: fuzzing.check(target, data),
        )
        atheris.Fuzz()


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    target, *arguments = sys.argv[1:]
    with tempfile.TemporaryDirectory() as home:
        os.environ.clear()
        os.environ["HOME"] = home
        if target not in _CHANGES:
            by_coverage(target, Path(home, "corpus"), arguments)
        with contextlib.chdir(home):
            sys.exit(bool(by_seed(_CHANGES[target], *map(int, arguments))))


if __name__ == "__main__":
    main()
