"""Speed and memory of the installed Claude Code hook, as ratios to baselines of the same run.

    make speed ARGS='[host] [hook] [warm] [scaling] [large] [extremes] [--traffic SET.jsonl.gz]'

Everything runs in a temporary home. The exit status is 1 if a target is missed. Unix only.
`host` needs Linux, and the Claude Code that `make test-hosts` installs.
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
from collections.abc import Iterable
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))

from benchmarks import bulk, real_host, warm
from tests.engine import samples
from tinyjuice import CompressInput, ContentHint, route

PYTEST = "cd api && python -m pytest -v 2>&1 | tail -500"
BARE = [sys.executable, "-I", "-c", "pass"]
MEMORY_CAP, TIME_CAP = 2**30, 20
SIZES = (3000, 30_000)
SCALED_BYTES, LARGE_BYTES = (200_000, 2_000_000), 10_000_000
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
    if command.startswith("mcp__"):
        blocks = [{"type": "text", "text": output}]
        call = {"tool_name": command, "tool_input": {}, "tool_response": blocks}
    event = {"session_id": session, "cwd": os.getcwd(), "hook_event_name": "PostToolUse"}
    ids = {"prompt_id": "p", "tool_use_id": f"toolu_{os.urandom(12).hex()}"}
    return json.dumps(event | call | ids, ensure_ascii=False).encode()


def cpu_seconds(command: list[str], stdin: bytes = b"") -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, input=stdin, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def hook_cost(hook: list[str]) -> None:
    print("CPU time against `python -I -c pass`, median of 60 pairs")
    run = samples.pytest_run(random.Random(0), 600)[0]
    for name, output, most in (("400 bytes", run[:400], 1.1), ("20 KB of pytest", run, 5)):
        costs = (cpu_seconds(hook, payload(output, PYTEST, f"s{n}")) for n in range(60))
        report(name, statistics.median(cost / cpu_seconds(BARE) for cost in costs), "times", most)


def host_cost(claude: Path) -> None:
    print(f"CPU time added to a real Claude Code call, over {real_host.CALLS}, median of 5 pairs")
    for name, size, most in (("400 bytes", 400, 0.3), ("20 KB of pytest", None, 2.5)):
        ratios = []
        for _ in range(5):
            added = real_host.added_seconds(claude, size)
            ratios.append(added / statistics.mean(cpu_seconds(BARE) for _ in range(20)))
        spread = f"{min(ratios):.1f} to {max(ratios):.1f}"
        report(f"{name} ({spread})", statistics.median(ratios), "starts of Python", most)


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
    print("Time for ten times the input, median of 5 pairs")

    def source(rng: random.Random, size: int) -> str:
        return "".join(f"def f{n}(a):\n" + "    a = step(a, 1)\n" * 9 for n in range(size // 10))

    def compare(name: str, outputs: Iterable[str], hint: ContentHint, command: str | None) -> None:
        small, large = (CompressInput(output, hint, command) for output in outputs)
        route_seconds(small)  # pays for the imports
        # In pairs, as the machine's speed drifts.
        ratios = [route_seconds(large) / route_seconds(small) for _ in range(5)]
        report(name, statistics.median(ratios), "times", 12)

    for name, kind in bulk.KINDS.items():
        command = None if kind.command.startswith("mcp__") else kind.command
        compare(name, map(kind.output, SCALED_BYTES), ContentHint(), command)
    command, make = samples.KINDS["mixed"]
    compare("several commands", (make(random.Random(0), n) for n in SIZES), ContentHint(), command)
    compare("code", (source(random.Random(0), n) for n in SIZES), ContentHint(extension="py"), None)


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


# Reads the hook's payload, and counts the words of each line of its output.
_COUNT_WORDS = """
import collections, json, sys
counts = collections.Counter()
for line in json.load(sys.stdin)["tool_response"]["stdout"].splitlines():
    counts.update(line.split())
"""


def measure(program: list[str], stdin: bytes) -> tuple[float, float, str]:
    """CPU seconds, peak megabytes and the reply."""
    command = [sys.executable, "-c", _MEASURE, *program]
    done = subprocess.run(command, input=stdin, capture_output=True, check=True)
    seconds, megabytes = map(float, done.stderr.split())
    return seconds, megabytes, done.stdout.decode()


def large(hook: list[str]) -> None:
    print("10 MB of each kind: its peak, and its CPU time against a pass that counts a log's words")
    log = bulk.KINDS["application log"]
    bare = [sys.executable, "-I", "-c", _COUNT_WORDS], payload(log.output(LARGE_BYTES), "", "")
    for name, kind in bulk.KINDS.items():
        output, runs = kind.output(LARGE_BYTES), []
        for _ in range(5 if kind is log else 1):
            session = os.urandom(8).hex()
            seconds, megabytes, reply = measure(hook, payload(output, kind.command, session))
            runs.append((seconds / cpu_seconds(*bare), seconds))
        ratio, seconds = statistics.median_low(runs)
        report(f"{name}, {seconds:.1f} s", ratio, "times", 4 if kind is log else None)
        report(f"{name}, peak", megabytes, "MB", 150)
        # A hook that ran out of time, or met a limit, is quick and small too.
        for words in ("tinyjuice retrieve", *kind.buried):
            if words not in reply:
                misses.append(f"{name} (its view lacks `{words}`)")


def extremes(hook: list[str]) -> None:
    print(f"Extreme input, under caps of {MEMORY_CAP >> 20} MB and {TIME_CAP} s")

    def seconds(output: str) -> float:
        return measure(hook, payload(output, "./run", "s"))[0]

    baseline = seconds(bulk.KINDS["application log"].output(LARGE_BYTES))
    for name, output in {
        "one 5 MB line": "word=value, " * 437_000,
        "100,000 nested brackets": "[" * 100_000 + "]" * 100_000,
        "60,000 nested divs": "<html>" + "<div>" * 60_000 + "text" + "</div>" * 60_000,
    }.items():
        report(name, seconds(output) / baseline, "times the log", 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", default=["host", "hook", "warm", "scaling", "large", "extremes"]
    )
    parser.add_argument("--traffic", type=lambda name: Path(name).resolve())
    given = parser.parse_args()
    claude = Path(os.environ.get("TINYJUICE_TEST_HOSTS", ".hosts"), "bin/claude").absolute()
    if "host" in given.parts and not claude.exists():
        parser.error(f"{claude} is missing: run `make test-hosts` first, or name the other parts")
    with tempfile.TemporaryDirectory() as home:
        os.environ.clear()
        os.environ.update(HOME=home, PATH=os.defpath, LANG="C.UTF-8")
        os.chdir(home)
        hook = installed_hook()
        parts = {
            "host": lambda: host_cost(claude),
            "hook": lambda: hook_cost(hook),
            "scaling": scaling,
        }
        parts |= {"large": lambda: large(hook), "extremes": lambda: extremes(hook)}
        parts |= {"warm": lambda: warm.long_use(report)}
        for name in given.parts:
            parts[name]()
        if given.traffic:
            traffic_cost(hook, given.traffic)
    sys.exit(f"Missed: {', '.join(misses)}" if misses else 0)


if __name__ == "__main__":
    main()
