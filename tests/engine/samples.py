"""Seeded output of every kind, and ways to damage it."""

import difflib
import json

NAMES = ["invoice", "ledger", "customer", "refund", "보고서", "naïve🙂", "tax_rate", "export"]


def _name(rng):
    return f"{rng.choice(NAMES)}_{rng.randrange(500)}"


def pytest_run(rng, size):
    """A test run, and what promise 3 says must survive of it."""
    failing = {rng.randrange(size) for _ in range(rng.randrange(1, 5))}
    lines = [
        f"tests/test_a.py::test_{n} {'FAILED' if n in failing else 'PASSED'}" for n in range(size)
    ]
    lines.append(" FAILURES ".center(70, "="))
    facts = [f"{len(failing)} failed, {size - len(failing)} passed in 1.20s"]
    for n in sorted(failing):
        facts += [f"test_{n}", f"assert {n} == '{_name(rng)}'", f"tests/test_a.py:{n + 7}"]
        lines += [f" test_{n} ".center(70, "_"), "", f">       check({n})", f"E       {facts[-2]}"]
        lines += ["", f"{facts[-1]}: AssertionError"]
    return "\n".join([*lines, f"===== {facts[0]} =====", ""]), facts


def service_log(rng, size):
    clock = "2026-03-04T10:{:02}:{:02}Z"
    lines = [f"{clock.format(n // 60 % 60, n % 60)} INFO served {_name(rng)}" for n in range(size)]
    lines[size // 2] = f"{clock.format(30, 0)} ERROR disk quota exceeded"
    return "\n".join(lines), ["disk quota exceeded"]


def _search(rng, size):
    places = sorted((f"src/app/m{rng.randrange(12)}.py", n + 1) for n in range(size))
    return "".join(f"{path}:{n}:    use({_name(rng)})\n" for path, n in places)


def _diff(rng, size):
    old = [f"    {_name(rng)} = compute({_name(rng)}, options)" for _ in range(min(size, 400))]
    new = [f"{line} # new" if rng.random() < 0.08 else line for line in old]
    hunks = "\n".join(difflib.unified_diff(old, [*new, "end"], "a/@", "b/@", lineterm=""))
    names = (f"m{n}.py" for n in range(size // 400 + 1))
    return "".join(f"diff --git a/{n} b/{n}\n{hunks.replace('/@', f'/{n}')}\n" for n in names)


def _json(rng, size):
    rows = [{"id": n, "name": _name(rng), "state": "open", "ms": rng.random()} for n in range(size)]
    return json.dumps({"total": size, "rows": rows}, indent=rng.choice([None, 2]))


def _html(rng, size):
    rows = "\n".join(
        f'<div class="row"><p>About <b>{_name(rng)}</b></p></div>' for _ in range(size)
    )
    return f"<!doctype html>\n<title>Report</title><script>track()</script>\n{rows}"


def _listing(rng, size):
    paths = (
        f"./pkg/{rng.choice(NAMES)}/part{rng.randrange(9)}/{_name(rng)}.py" for _ in range(size)
    )
    return "\n".join(sorted(paths))


def _mixed(rng, size):
    return "---\n".join(f"{make(rng, size // 3)}\n" for make in (_diff, _json, _search))


# Each kind's command, and a function of (rng, size) that makes its output.
KINDS = {
    "pytest": ("pytest -v", lambda rng, size: pytest_run(rng, size)[0]),
    "log": ("./serve", lambda rng, size: service_log(rng, size)[0]),
    "search": ("rg -n use", _search),
    "diff": ("git diff", _diff),
    "json": ("./export", _json),
    "html": ("./render", _html),
    "listing": ("find . -type f", _listing),
    "mixed": ("git diff; echo ---; ./export; echo ---; rg -n use", _mixed),
}
_STRAY = ["", "\x1b[31mred\x1b[m", "half \ud83d", "\udcff", "50%\r100%", "@@ -1 +1 @@", "x" * 3000]


def damaged(rng, text):
    """`text` as it is, or cut, shuffled, with stray lines or with CRLF."""
    lines = text.split("\n")
    at = rng.randrange(len(lines))
    return rng.choice(
        [
            text,
            text[: rng.randrange(len(text))],
            text[rng.randrange(len(text)) :],
            text.replace("\n", "\r\n"),
            "\n".join([*lines[:at], rng.choice(_STRAY), *lines[at:]]),
            "\n".join([*lines[:at], *lines[at + 9 :]]),
            "\n".join(rng.sample(lines, len(lines))),
        ]
    )
