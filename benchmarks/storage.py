"""Speed of `stats` on a full ledger and of the store's sweep, against baselines in the same run.

    python benchmarks/storage.py [stats] [sweep]

Everything runs in a temporary home. The exit status is 1 if a target is missed. Unix only.
"""

import json
import os
import random
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tinyjuice.storage import ledger, store

DAY = 24 * 3600
FILES = 50_000
PUT = """
import sys, time
from tinyjuice.storage import store
started = time.process_time()
store.put(sys.argv[1])
print(time.process_time() - started)
"""


def run(*arguments: str) -> tuple[float, str]:
    """CPU seconds and output."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.check_output([sys.executable, *arguments], text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, output


def fill_ledger() -> int:
    """Half a year of calls: two in five became a view, and one view in twenty was retrieved."""
    rng, lines, size = random.Random(0), [], 0
    start = int(time.time()) - 180 * DAY
    while size < ledger.MAX_BYTES:
        before = rng.randrange(150, 9000)
        entry = {
            "time": start + 180 * DAY * size // ledger.MAX_BYTES,
            "host": rng.choice(("claude-code", "codex")),
            "reason": "not-smaller",
            "family": f"tool{int(rng.paretovariate(0.7)) % 60}",
            "rule": "generic/fallback",
            "compressor": "log",
            "kind": "log",
            "original_bytes": before * 4,
            "before": before,
            "after": before,
            "microseconds": rng.randrange(90_000),
        }
        entries = [entry]
        if rng.random() < 0.4:
            gaps = [[n * 20, n * 20 + 12] for n in range(1, rng.randrange(2, 12))]
            token = f"{rng.randrange(10**15):015}"
            entry |= {"reason": "compressed", "after": before // 3, "lossy": True}
            entry |= {"originals": [token], "gaps": gaps}
            if rng.random() < 0.05:
                asked = {"reason": "retrieval", "family": "tinyjuice", "originals": [token]}
                entries.append({"time": entry["time"], "host": "codex", "after": 900} | asked)
        for one in entries:
            lines.append("\n" + json.dumps(one, separators=(",", ":")))
            size += len(lines[-1])
    os.makedirs(ledger.folder())
    step = len(lines) // 16 + 1
    for at in range(0, len(lines), step):
        name = f"{at:020}-1.jsonl" if at + step < len(lines) else "current.jsonl"
        Path(ledger.folder(), name).write_text("".join(lines[at : at + step]))
    return len(lines)


def stats() -> bool:
    print(f"`stats` on {fill_ledger():,} entries, CPU time, median of 5")
    command = ("-m", "tinyjuice", "stats", "--format", "json")
    first, later = [], []
    for _ in range(5):
        shutil.rmtree(Path(ledger.folder()).with_name("sums"), ignore_errors=True)
        (cold, figures), (warm, again) = run(*command), run(*command)
        assert figures == again, "the kept sums give other figures"
        first.append(cold)
        later.append(warm)
    cold, warm = statistics.median(first), statistics.median(later)
    print(f"  the first time: {cold:.2f} s")
    print(f"  with full segments summed: {warm:.2f} s, {warm / cold:.2f} times (at most 0.6)")
    return warm / cold <= 0.6


def fill_store(name: str) -> None:
    os.environ["TINYJUICE_CCR_DIR"] = os.path.abspath(name)
    os.makedirs(store.folder())
    for number in range(FILES):
        path = Path(store.folder(), f"{number:015}")
        path.write_bytes(b"x")
        os.utime(path, (time.time() - 40 * DAY,) * 2)


def sweep() -> bool:
    print(f"Storing one original beside {FILES:,} expired ones, CPU time")
    fill_store("baseline")
    started = time.process_time()
    shutil.rmtree(store.folder())
    baseline = time.process_time() - started
    fill_store("swept")
    times = []
    while len(os.listdir(store.folder())) > 10:
        times.append(float(run("-c", PUT, "text")[1]))
    print(f"  {len(times)} calls cleared them; the median took {statistics.median(times):.2f} s")
    ratio = max(times) / baseline
    print(f"  the slowest {max(times):.2f} s against {baseline:.2f} s to delete them all at once:")
    print(f"  {ratio:.2f} times (at most 0.2)")
    return ratio <= 0.2


def main() -> None:
    parts = {"stats": stats, "sweep": sweep}
    with tempfile.TemporaryDirectory() as home:
        os.environ.clear()
        os.environ.update(HOME=home, PATH=os.defpath, LANG="C.UTF-8")
        os.chdir(home)
        missed = [name for name in sys.argv[1:] or parts if not parts[name]()]
    sys.exit(f"Missed: {', '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
