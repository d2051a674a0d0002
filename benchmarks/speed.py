"""Speed and memory of the installed Claude Code hook, as ratios to baselines of the same run.

    make speed ARGS='[hook] [scaling] [extremes] [--traffic SET.jsonl.gz]'

Everything runs in a temporary home. The exit status is 1 if a target is missed. Unix only.
"""

import argparse
import gzip
import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))

from tests.core import samples
from tinyjuice import CompressInput, ContentHint, route

PYTEST = "cd api && python -m pytest -v 2>&1 | tail -500"
BARE = [sys.executable, "-I", "-c", "pass"]
MEMORY_CAP, TIME_CAP = 2**30, 20
SIZES = (3000, 30_000)
misses: list[str] = []


def report(name: str, value: float, unit: str, most: float | None = None) -> None:
    print(f"  {name:<34}{value:>8.2f} {unit}" + (f"  (at most {most:.3g})" if most else ""))
    if most and value > most:
        misses.append(name)


def installed_hook() -> list[str]:
    install = [sys.executable, "-m", "tinyjuice", "install", "claude-code"]
    subprocess.run(install, check=True, capture_output=True)
    settings = json.loads(Path("~/.claude/settings.json").expanduser().read_text())
    handler = settings["hooks"]["PostToolUse"][0]["hooks"][0]
    return [handler["command"], *handler["args"]]


def payload(output: str, command: str, session: str) -> bytes:
    response = {"stdout": output, "stderr": "", "interrupted": False, "isImage": False}
    call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_response": response}
    event = {"session_id": session, "cwd": os.getcwd(), "hook_event_name": "PostToolUse"}
    ids = {"prompt_id": "p", "tool_use_id": f"toolu_{os.urandom(12).hex()}"}
    return json.dumps(event | call | ids).encode()


def cpu_seconds(command: list[str], stdin: bytes = b"") -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, input=stdin, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def hook_cost(hook: list[str]) -> None:
    print("CPU time against `python -I -c pass`, median of 60 pairs")
    run = samples.pytest_run(random.Random(0), 600)[0]
    for name, output, most in (("400 bytes", run[:400], 1.3), ("20 KB of pytest", run, 6)):
        costs = (cpu_seconds(hook, payload(output, PYTEST, f"s{n}")) for n in range(60))
        report(name, statistics.median(cost / cpu_seconds(BARE) for cost in costs), "times", most)


def traffic_cost(hook: list[str], path: Path) -> None:
    print("CPU time against `python -I -c pass`, mean of 1,000 shell results in real traffic")
    with gzip.open(path, "rt") as lines:
        rows = [row for row in map(json.loads, lines) if row["tool"] == "shell"]
    ours = bare = 0.0
    for row in random.Random(0).sample(rows, 1000):
        ours += cpu_seconds(hook, payload(row["output"], row["command"], row["session"]))
        bare += cpu_seconds(BARE)
    report("real mix of sizes", ours / bare, "times")


def scaling() -> None:
    print("Time for ten times the input, median of 9 pairs")

    def source(rng: random.Random, size: int) -> str:
        return "".join(f"def f{n}(a):\n" + "    a = step(a, 1)\n" * 9 for n in range(size // 10))

    def notes(rng: random.Random, size: int) -> str:
        return "\n".join(" ".join(rng.sample(samples.NAMES, 6)) for _ in range(size))

    for kind, (command, make) in (
        samples.KINDS | {"code": (None, source), "generic": ("./notes", notes)}
    ).items():
        hint = ContentHint(extension="py" if kind == "code" else None)
        small, large = (CompressInput(make(random.Random(0), n), hint, command) for n in SIZES)
        # In pairs, as the machine's speed drifts.
        ratios = [route_seconds(large) / route_seconds(small) for _ in range(9)]
        report(kind, statistics.median(ratios), "times", 12)


def route_seconds(request: CompressInput) -> float:
    started = time.process_time()
    assert route(request).applied
    return time.process_time() - started


# Peak memory is inherited across fork, so a small parent of its own measures each hook.
_MEASURE = f"""
import resource, subprocess, sys
resource.setrlimit(resource.RLIMIT_AS, ({MEMORY_CAP}, {MEMORY_CAP}))
subprocess.run(sys.argv[1:], check=True, timeout={TIME_CAP})
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024, file=sys.stderr)
"""


def extremes(hook: list[str]) -> None:
    print(f"Extreme input, under caps of {MEMORY_CAP >> 20} MB and {TIME_CAP} s")

    def measure(output: str) -> tuple[float, float, bytes]:
        command, stdin = [sys.executable, "-c", _MEASURE, *hook], payload(output, "./run", "s")
        done = subprocess.run(command, input=stdin, capture_output=True, check=True)
        seconds, megabytes = map(float, done.stderr.split())
        return seconds, megabytes, done.stdout

    log, (error,) = samples.service_log(random.Random(0), 228_000)
    baseline, megabytes, reply = measure(log)
    assert len(log) > 10**7 and error.encode() in reply, "the buried error is not in the view"
    report("10 MB log", baseline, "s")
    report("10 MB log, peak", megabytes, "MB", 250)
    for name, output in {
        "one 5 MB line": "word=value, " * 437_000,
        "100,000 nested brackets": "[" * 100_000 + "]" * 100_000,
        "60,000 nested divs": "<html>" + "<div>" * 60_000 + "text" + "</div>" * 60_000,
    }.items():
        report(name, measure(output)[0] / baseline, "times the log", 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["hook", "scaling", "extremes"])
    parser.add_argument("--traffic", type=lambda name: Path(name).resolve())
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.clear()
        os.environ.update(HOME=home, PATH=os.defpath, LANG="C.UTF-8")
        os.chdir(home)
        hook = installed_hook()
        parts = {"hook": lambda: hook_cost(hook), "scaling": scaling}
        parts["extremes"] = lambda: extremes(hook)
        for name in given.parts:
            parts[name]()
        if given.traffic:
            traffic_cost(hook, given.traffic)
    sys.exit(f"Missed: {', '.join(misses)}" if misses else 0)


if __name__ == "__main__":
    main()
