"""Memory and speed of the process that stays warm, after long use. Linux only.

`speed.py` runs this in its temporary home.
"""

import json
import os
import random
import statistics
import subprocess
from collections.abc import Callable
from pathlib import Path

from benchmarks import bulk
from tests.engine import samples
from tinyjuice.adapters.command import hook_argv

CALLS, LARGE_BYTES = 2000, 10_000_000


class Child:
    """Like the plugins' client, this starts a new process when one has given its last reply."""

    def __init__(self) -> None:
        self.starts = 0
        self._start()

    def _start(self) -> None:
        argv = hook_argv("opencode", "--lines")
        self.process = subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.starts += 1

    def ask(self, command: str, output: str) -> bool:
        """Whether the output got a view."""
        assert self.process.stdin and self.process.stdout
        call = {"tool": "bash", "args": {"command": command}}
        payload = {"cwd": os.getcwd(), "input": call, "output": {"output": output}}
        self.process.stdin.write(json.dumps(payload).encode() + b"\n")
        self.process.stdin.flush()
        answer = json.loads(self.process.stdout.readline())
        if answer.get("last"):
            self.process.communicate()
            self._start()
        return answer["reply"] is not None

    def cpu_seconds(self) -> float:
        return int(Path(f"/proc/{self.process.pid}/schedstat").read_text().split()[0]) / 1e9

    def megabytes(self) -> float:
        pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20

    def cost(self, seed: int) -> float:
        """The CPU time of a view of 20 KB of pytest."""
        before = self.cpu_seconds()
        assert self.ask("pytest -v", samples.pytest_run(random.Random(seed), 600)[0])
        return self.cpu_seconds() - before


def long_use(report: Callable[[str, float, str, float | None], None]) -> None:
    print(f"The warm process over {CALLS:,} calls of every kind, then a 10 MB log")
    used, chance, most = Child(), random.Random(0), 0.0
    for _ in range(CALLS):
        command, make = chance.choice(list(samples.KINDS.values()))
        used.ask(command or "./run", make(chance, chance.randrange(20, 400)))
        most = max(most, used.megabytes())
    report("processes needed", used.starts, "", None)
    # In pairs with a young process, as the machine's speed drifts.
    young = Child()
    ratios = [used.cost(n) / young.cost(-n - 1) for n in range(41)][1:]
    report("a view, against a young process", statistics.median(ratios), "times", 1.1)
    log = bulk.KINDS["application log"]
    assert used.ask(log.command, log.output(LARGE_BYTES))
    used.cost(0)
    report("most memory between calls", max(most, used.megabytes()), "MB", 80)
    for child in (used, young):
        child.process.communicate()
