"""CPU time of `tinyjuice.age` on conversations of up to a million tokens.

    python benchmarks/ageing_speed.py

The conversations are made of this project's source and its recorded outputs, and are aged in a
temporary home. The exit status is 1 if a target is missed.
"""

import itertools
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tinyjuice
from tinyjuice.view import tokens

REPOSITORY = Path(__file__).resolve().parents[1]
SIZES = (250_000, 1_000_000)
MOST_SECONDS = 2.0
# Of the time for each token, from the smaller conversation to the larger.
MOST_GROWTH = 1.3


def steps() -> Iterator[tuple[str, dict[str, str], str]]:
    """Reads, edits and runs in about the shares that real conversations have. No two are equal."""
    files = itertools.cycle(sorted(REPOSITORY.glob("tinyjuice/**/*.py")))
    outputs = itertools.cycle(sorted(REPOSITORY.glob("tests/pinned_views/*/*.in")))
    for number in itertools.count():
        path = f"/work{number}/{(file := next(files)).name}"
        text = f"# {number}\n{file.read_text('utf-8')}"
        lines = enumerate(text.split("\n"), 1)
        yield "Read", {"file_path": path}, "\n".join(f"{at}\t{line}" for at, line in lines)
        change = {"old_string": text[:400], "new_string": text[-600:]}
        yield "Edit", {"file_path": path, **change}, "The file has been updated."
        output = next(outputs).read_text("utf-8", "replace")[-2000:]
        yield "Bash", {"command": f"make check{number} 2>&1 | tail -40"}, f"{number}\n{output}"


def conversation(size: int) -> list[dict[str, Any]]:
    messages: list[dict[str, Any]] = [{"role": "user", "content": "Tidy everything."}]
    for tool, arguments, result in steps():
        id = f"toolu_{len(messages)}"
        use = {"type": "tool_use", "id": id, "name": tool, "input": arguments}
        answer = {"type": "tool_result", "tool_use_id": id, "content": result}
        messages += [{"role": "assistant", "content": [use]}, {"role": "user", "content": [answer]}]
        if (size := size - sum(map(tokens.estimate, (result, *arguments.values())))) <= 0:
            break
    return messages


def seconds_for(size: int) -> float:
    messages, times = conversation(size), []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as home:
            os.environ.clear()
            os.environ["HOME"] = home
            started = time.process_time()
            aged = tinyjuice.age(messages, cwd=home)
            times.append(time.process_time() - started)
    if (freed := 1 - len(str(aged)) / len(str(messages))) < 0.5:
        sys.exit(f"only {freed:.0%} of the conversation was freed")
    print(f"{size:>9,} tokens, {len(messages) // 2:,} calls: {min(times):.2f} s, {freed:.0%} freed")
    return min(times)


def main() -> int:
    small, large = map(seconds_for, SIZES)
    growth = (large / SIZES[1]) / (small / SIZES[0])
    print(f"time for each token grew {growth:.2f} times (at most {MOST_GROWTH})")
    return int(large > MOST_SECONDS or growth > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
