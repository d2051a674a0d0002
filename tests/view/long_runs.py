"""Seeded long runs in many runners' layouts, each with one distinct error planted in a failure."""

import random
from dataclasses import dataclass, field

WORDS = (
    "cart",
    "order",
    "price",
    "ledger",
    "invoice",
    "parcel",
    "coupon",
    "refund",
    "tariff",
    "wallet",
    "basket",
    "stock",
)
VERBS = ("creates", "merges", "rounds", "sorts", "lists", "removes", "updates", "validates")
COMMON = (
    "AssertionError: expected {n} to equal {m}",
    "TypeError: cannot read property '{word}' of undefined",
    "TimeoutError: gave up waiting for {word} after {n} ms",
)
# Half of these use no word of failure that tinyjuice knows.
DISTINCT = (
    "OSError: [Errno 28] No space left on device: '/var/spool/{id}'",
    "ERROR: certificate for {id}.internal expired yesterday",
    "could not connect to replica {id}: password was rotated",
    "fatal: bad object {id}",
    "licence server rejected seat {id}",
    "Sperre {id} wird von einem anderen Prozess gehalten",
    "квота тома {id} исчерпана",
    "設定 {id} が見つかりません",
)
CHATTER = (
    "10:{n:02}:{m:02} INFO fetched {word} {n} in {m} ms",
    "10:{n:02}:{m:02} DEBUG cache lookup for {word}/{m} missed",
    "10:{n:02}:{m:02} WARN slow query on table {word} took {m} ms",
    "10:{n:02}:{m:02} ERROR retrying request {n}: connection refused",
    "SELECT id, total FROM {word} WHERE id = {n}",
)


@dataclass
class Test:
    file: str
    name: str
    # Empty if it passed.
    message: list[str] = field(default_factory=list)
    printed: list[str] = field(default_factory=list)


def indented(prefix, lines):
    return [prefix + line for line in lines]


def pytest_run(tests, failed):
    def row(test):
        return f"tests/{test.file}.py::{test.name}"

    lines = ["=== test session starts ===", f"collected {len(tests)} items", ""]
    lines += [f"{row(t)} {'FAILED' if t.message else 'PASSED'} [ 50%]" for t in tests]
    lines.append("=== FAILURES ===")
    for at, test in enumerate(failed):
        lines += [f"____ {test.name} ____", "", f"    def {test.name}():"]
        lines += [f">       check({test.file!r})", *indented("E       ", test.message), ""]
        lines.append(f"tests/{test.file}.py:{at + 9}: AssertionError")
        lines += ["---- Captured stdout call ----", *test.printed] if test.printed else []
    lines.append("=== short test summary info ===")
    lines += [f"FAILED {row(test)} - {test.message[0][:14]}..." for test in failed]
    return [*lines, f"=== {len(failed)} failed, {len(tests) - len(failed)} passed in 9.12s ==="]


def unittest_run(tests, failed):
    lines = []
    for test in tests:
        lines.append(f"{test.name} ({test.file}.Case) ... {'FAIL' if test.message else 'ok'}")
    for at, test in enumerate(failed):
        lines += ["", "=" * 70, f"FAIL: {test.name} ({test.file}.Case)", "-" * 70]
        lines += ["Traceback (most recent call last):"]
        lines += [f'  File "/app/{test.file}.py", line {at + 9}, in {test.name}', "    check()"]
        lines += [*test.message, *(["", "Stdout:", *test.printed] if test.printed else [])]
    end = ["", "-" * 70, f"Ran {len(tests)} tests in 9.120s", ""]
    return [*lines, *end, f"FAILED (failures={len(failed)})"]


def jest_run(tests, failed):
    lines = []
    for at, test in enumerate(tests):
        lines.append(f"{'FAIL' if test.message else 'PASS'} src/{test.file}{at}.test.js")
        if test.printed:
            lines += ["  ● Console", "", "    console.log", *indented("      ", test.printed), ""]
        if test.message:
            lines += [f"  ● {test.file} › {test.name}", "", *indented("    ", test.message), ""]
            lines += [f"      at Object.<anonymous> (src/{test.file}{at}.test.js:9:5)", ""]
    counts = f"{len(failed)} failed, {len(tests) - len(failed)} passed, {len(tests)} total"
    return [*lines, f"Test Suites: {counts}", f"Tests:       {counts}"]


def go_run(tests, failed):
    lines = []
    for at, test in enumerate(tests):
        lines += [f"=== RUN   Test_{test.name}", *test.printed]
        if test.message:
            lines.append(f"    {test.file}_test.go:{at + 9}: {test.message[0]}")
            lines += indented("        ", test.message[1:])
        lines.append(f"--- {'FAIL' if test.message else 'PASS'}: Test_{test.name} (0.01s)")
    return [*lines, "FAIL", "FAIL\texample.com/shop\t9.120s", "FAIL"]


def cargo_run(tests, failed):
    lines = [f"running {len(tests)} tests"]
    lines += [f"test {t.file}::{t.name} ... {'FAILED' if t.message else 'ok'}" for t in tests]
    lines += ["", "failures:", ""]
    for at, test in enumerate(failed):
        name = f"{test.file}::{test.name}"
        lines += [f"---- {name} stdout ----", *test.printed]
        lines += [f"thread '{name}' panicked at src/{test.file}.rs:{at + 9}:5:", *test.message, ""]
    lines += ["failures:", *(f"    {test.file}::{test.name}" for test in failed), ""]
    counts = f"{len(tests) - len(failed)} passed; {len(failed)} failed; 0 ignored; 0 measured"
    return [*lines, f"test result: FAILED. {counts}; 0 filtered out; finished in 9.12s"]


def tap_run(tests, failed):
    lines = ["TAP version 13"]
    for at, test in enumerate(tests, 1):
        lines += [*indented("# ", test.printed), f"# Subtest: {test.name}"]
        lines += [f"{'not ok' if test.message else 'ok'} {at} - {test.name}", "  ---"]
        lines += ["  error: |-", *indented("    ", test.message)] if test.message else []
        lines += ["  duration_ms: 1.2", "  ..."]
    return [*lines, f"1..{len(tests)}", f"# tests {len(tests)}", f"# fail {len(failed)}"]


def script_run(tests, failed):
    """A runner that no format knows."""
    lines = []
    for test in tests:
        lines += [f"Running specs/{test.file}/{test.name}.sh", *test.printed]
        if test.message:
            lines += [f"❌ specs/{test.file}/{test.name}.sh", *indented("   ", test.message)]
        lines.append(f"Finished with status {int(bool(test.message))}")
    return [*lines, f"{len(failed)} of {len(tests)} specs did not succeed"]


RUNNERS = {
    "pytest -v": pytest_run,
    "python -m unittest -v -b": unittest_run,
    "npx jest": jest_run,
    "go test -v ./...": go_run,
    "cargo test": cargo_run,
    "node --test": tap_run,
    "./run-specs": script_run,
}


def in_ci(command, lines):
    steps = ["##[group]Run ./setup", "./setup", "shell: /usr/bin/bash -e {0}", "##[endgroup]"]
    steps += [f"unpacked layer {n}" for n in range(300)]
    steps += [f"##[group]Run {command}", command, "shell: /usr/bin/bash -e {0}", "##[endgroup]"]
    steps += [*lines, "##[error]Process completed with exit code 1.", "Post job cleanup."]
    return indented("2030-03-01T10:00:00.1234567Z ", steps)


def planted_run(command, seed):
    """The command as it is run, its output and exit code, and a word that only the error has."""
    rng = random.Random(f"{command} {seed}")

    def say(forms):
        numbers = {"n": rng.randrange(60), "m": rng.randrange(60)}
        return rng.choice(forms).format(word=rng.choice(WORDS), id=mark, **numbers)

    mark = f"zq{rng.randrange(10**5)}"
    tests = [
        Test(rng.choice(WORDS), f"test_{rng.choice(VERBS)}_{rng.choice(WORDS)}_{n}")
        for n in range(rng.choice((200, 700)))
    ]
    for test in rng.sample(tests, 20):
        test.printed = [say(CHATTER) for _ in range(8)]
    causes, count = COMMON[: rng.randint(1, 3)], rng.choice((1, 4, 30, 150))
    most_printed = rng.choice((0, 6, 3000 // count // 4))
    for test in rng.sample(tests, count):
        rows = [f"row {n} differs in {rng.choice(WORDS)}" for n in range(rng.choice((0, 2, 20)))]
        test.message = [say(causes), *rows]
        test.printed = [say(CHATTER) for _ in range(rng.randint(0, most_printed))]
    failed = [test for test in tests if test.message]
    victim = rng.choice(failed)
    lines = rng.choice((victim.message, victim.printed))
    lines.insert(rng.randint(0, len(lines)), say(DISTINCT))
    output = RUNNERS[command](tests, failed)
    if rng.random() < 0.5:
        return "gh run view 7 --log", "\n".join(in_ci(command, output)) + "\n", 0, mark
    return command, "\n".join(output) + "\n", 1, mark
