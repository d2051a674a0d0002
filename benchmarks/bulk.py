"""Seeded output of every kind and any size, with lines buried in it that a view must show."""

import json
import random
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

WORDS = ["invoice", "ledger", "customer", "refund", "report", "tax", "export", "basket", "stock"]
PROSE = [*WORDS, "the", "of", "a", "is", "when", "each", "then", "was", "sent", "to", "for", "and"]
Random = random.Random


class Kind(NamedTuple):
    # A shell command, or the name of an MCP tool.
    command: str
    # The nth piece of the output.
    piece: Callable[[Random, int], str]
    # Each takes a piece's place far from the ends, under the words of it that the view must show.
    buried: dict[str, str]
    head: str = ""
    # `{count}` stands for the number of pieces.
    tail: str = ""
    between: str = "\n"

    def output(self, size: int) -> str:
        """At least `size` bytes."""
        rng, pieces = Random(0), list[str]()
        while size > 0:
            pieces.append(self.piece(rng, len(pieces)))
            size -= len(pieces[-1].encode()) + len(self.between)
        for place, piece in enumerate(self.buried.values()):
            pieces.insert(len(pieces) * (37 + 24 * place) // 100, piece)
        tail = self.tail.replace("{count}", str(len(pieces)))
        return f"{self.head}{self.between.join(pieces)}{tail}\n"


def _name(rng: Random) -> str:
    return f"{rng.choice(WORDS)}_{rng.randrange(500)}"


def _sentence(rng: Random) -> str:
    return " ".join(rng.choices(PROSE, k=rng.randrange(5, 16)))


def _time(n: int) -> str:
    return f"2026-03-04T{n // 360_000:02}:{n // 6000 % 60:02}:{n // 100 % 60:02}.{n % 100:02}0Z"


def _path(n: int) -> str:
    return f"src/{WORDS[n // 400 % 9]}{n // 3600}/part{n // 20 % 20}/{WORDS[n % 9]}_{n}.py"


def _request(rng: Random, n: int, status: int = 200) -> str:
    path = f"/api/{rng.choice(WORDS)}/{rng.randrange(9000)}"
    return f"{_time(n)} INFO http GET {path} status={status} took={rng.randrange(5, 60)}ms"


def _log(rng: Random, n: int) -> str:
    if n % 5 == 3:
        return f"{_time(n)} DEBUG cache hit for key {rng.getrandbits(48):012x}"
    if n % 20 == 9:
        return f"{_time(n)} INFO worker {rng.randrange(8)} finished job {n}"
    return _request(rng, n)


def _ci(rng: Random, n: int) -> str:
    if n % 500 == 0:
        return f"{_time(n)} ##[group]Run ./build {n}\n{_time(n)} ##[endgroup]"
    return f"{_time(n)} bundled {_path(n)} in {rng.randrange(5, 60)} ms"


def _passed(rng: Random, n: int) -> str:
    return f"tests/test_{n // 50}.py::test_{_name(rng)}_{n} PASSED [ 50%]"


def _failed(rng: Random, n: int, error: str = "") -> str:
    return (
        f"{f' test_{n} '.center(70, '_')}\n\n    def test_{n}():\n>       check({_name(rng)})\n"
        f"E       {error or f'assert {n} == {n + 1}'}\n\ntests/test_{n // 50}.py:{n % 50}: Error"
    )


def _rustc(rng: Random, n: int, title: str = "") -> str:
    name = _name(rng)
    return (
        f"{title or f'warning: unused variable: `{name}`'}\n"
        f"  --> src/m{n // 40}.rs:{n % 40 + 10}:9\n"
        f"   |\n{n % 40 + 10} |     let {name} = compute(options);\n"
        f"   |         {'^' * len(name)} help: prefix it with an underscore: `_{name}`\n"
    )


def _gcc(rng: Random, n: int) -> str:
    name = _name(rng)
    return (
        f"src/m{n // 40}.c:{n % 40 + 10}:9: warning: unused variable '{name}' [-Wunused-variable]\n"
        f"   {n % 40 + 10} |     int {name} = compute(options);\n      |         ^~~~~~"
    )


def _row(rng: Random, n: int, state: str = "paid") -> str:
    return f"{n},{_time(n)},{_name(rng)},{state},{rng.randrange(100, 9000) / 100},EUR"


def _process(rng: Random, n: int, state: str = "S") -> str:
    numbers = f"{n:>7} {rng.random():4.1f} {rng.randrange(1000, 9000):>6}"
    return f"dev      {numbers} ?     {state:<4} 09:00 /usr/bin/{rng.choice(WORDS)} --shard {n}"


def _object(rng: Random, n: int, state: str = "open") -> str:
    fields = {"id": n, "at": _time(n), "name": _name(rng), "state": state}
    return json.dumps(fields | {"ms": rng.randrange(5, 60)})


def _paragraph(rng: Random, n: int, extra: str = "") -> str:
    link = f'<a href="/items/{n}">{_name(rng)}</a>'
    text = ". ".join(_sentence(rng) for _ in range(3))
    return f'<div class="row"><p>{text}{extra} {link}</p></div>'


def _patch(rng: Random, n: int) -> str:
    lines = [f"{sign}    {_name(rng)} = compute({_name(rng)}, options)" for sign in "   -+   "]
    path = _path(n)
    header = f"diff --git a/{path} b/{path}\nindex 1a2b3c4..5d6e7f8 100644\n--- a/{path}"
    return "\n".join([header, f"+++ b/{path}", "@@ -10,7 +10,7 @@ def run():", *lines])


def _commit(rng: Random, n: int) -> str:
    return (
        f"commit {rng.getrandbits(160):040x}\nAuthor: Dev {n % 7} <dev{n % 7}@example.com>\n"
        f"Date:   Wed Mar 4 10:{n // 60 % 60:02}:{n % 60:02} 2026 +0000\n\n    {_sentence(rng)}\n"
    )


def _file(rng: Random, n: int, mode: str = "-rw-r--r--") -> str:
    return f"{mode} 1 dev dev {rng.randrange(1000, 9000)} Mar  4 10:00 {_name(rng)}_{n}.py"


def _item(rng: Random, n: int) -> str:
    return (
        f'  - listitem [ref=e{n}0]:\n    - link "{_name(rng)}" [ref=e{n}1] [cursor=pointer]:\n'
        f"      - /url: /items/{n}\n    - paragraph [ref=e{n}2]: {_sentence(rng)}"
    )


def _change(rng: Random, n: int) -> str:
    return (
        f"  # aws_instance.web[{n}] will be updated in-place\n"
        '  ~ resource "aws_instance" "web" {\n'
        f'        id   = "i-{rng.getrandbits(64):016x}"\n      ~ name = "{_name(rng)}" -> "web"\n'
        "        # (12 unchanged attributes hidden)\n    }\n"
    )


def _manifest(rng: Random, n: int, policy: str = "IfNotPresent") -> str:
    return (
        f"---\napiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: {_name(rng)}-{n}\n"
        "  namespace: production-europe\nspec:\n  template:\n    spec:\n      containers:\n"
        f"      - image: registry.example/shop/server:1.16.0\n        imagePullPolicy: {policy}\n"
        "        terminationMessagePath: /dev/termination-log"
    )


_RNG = Random(1)
_QUOTA = {"disk quota exceeded": "ERROR: disk quota exceeded"}
_SESSION = f"{' test session starts '.center(70, '=')}\n"
_PAGE = {"head": "<!doctype html>\n<title>Report</title>\n<body>\n", "tail": "\n</body>"}
_ALERT = {"Payment failed": '<p role="alert">Error: Payment failed</p>'}
_DENIED = {"Permission denied": "find: './src/private': Permission denied"}

KINDS = {
    "application log": Kind(
        "./serve",
        _log,
        {
            "disk quota exceeded": f"{_time(0)} ERROR disk quota exceeded",
            "status=302 took": _request(_RNG, 0, 302),
        },
    ),
    "CI log": Kind(
        "gh api repos/dev/shop/actions/jobs/1/logs",
        _ci,
        {"disk quota exceeded": f"{_time(0)} ##[error]disk quota exceeded"},
    ),
    "passing tests": Kind(
        "pytest -v",
        _passed,
        {"no database": "tests/test_db.py::test_save SKIPPED (no database) [ 50%]"},
        _SESSION,
        "\n===== {count} passed in 81.20s =====",
    ),
    "failing tests": Kind(
        "pytest",
        _failed,
        {"disk quota exceeded": _failed(_RNG, 10**6, "OSError: disk quota exceeded")},
        f"{_SESSION}{' FAILURES '.center(70, '=')}\n",
        "\n===== {count} failed in 81.20s =====",
    ),
    "rustc": Kind(
        "cargo build", _rustc, {"E0308": _rustc(_RNG, 0, "error[E0308]: mismatched types")}
    ),
    "gcc": Kind("make", _gcc, {"undeclared": "src/pay.c:3:1: error: 'total' undeclared"}),
    "CSV": Kind(
        "./export",
        _row,
        {",disputed,": _row(_RNG, 0, "disputed")},
        "id,time,customer,state,amount,currency\n",
    ),
    "aligned table": Kind(
        "ps aux",
        _process,
        {"4242424": _process(_RNG, 4242424, "Z")},
        "USER         PID %CPU    RSS TTY   STAT START COMMAND\n",
    ),
    "JSON": Kind("./export", _object, {"stuck": _object(_RNG, 0, "stuck")}, "[\n", "\n]", ",\n"),
    "JSON Lines": Kind("./export", _object, {"stuck": _object(_RNG, 0, "stuck")}),
    "HTML": Kind("./render", _paragraph, _ALERT, **_PAGE),
    "HTML, not ASCII": Kind(
        "./render", partial(_paragraph, extra=" 보고서 naïve"), _ALERT, **_PAGE
    ),
    # Python then takes four bytes for every character.
    "HTML with emoji": Kind("./render", partial(_paragraph, extra=" 보고서 🙂"), _ALERT, **_PAGE),
    "diff": Kind("git diff", _patch, {}),
    "git log": Kind("git log", _commit, {}),
    "git status": Kind(
        "git status --short", lambda rng, n: f" M {_path(n)}", {"pay.py": "UU src/pay.py"}
    ),
    "search": Kind(
        "rg -n compute",
        lambda rng, n: f"{_path(n // 8)}:{n % 8 * 9 + 1}:    {_name(rng)} = compute(options)",
        {"Permission denied": "rg: src/private: Permission denied (os error 13)"},
    ),
    "find": Kind("find . -type f", lambda rng, n: f"./{_path(n)}", _DENIED),
    "ls -l": Kind("ls -l", _file, {"rwsrwxrwx": _file(_RNG, 0, "-rwsrwxrwx")}, "total 81240\n"),
    "snapshot": Kind(
        "mcp__playwright__browser_snapshot",
        _item,
        {"Payment failed": "  - alert [ref=e1]: Payment failed"},
        "### Snapshot\n```yaml\n- list [ref=e2]:\n",
        "\n```",
    ),
    "plan": Kind(
        "terraform plan",
        _change,
        {"aws_db_instance.main": "  # aws_db_instance.main will be destroyed\n"},
        "Terraform will perform the following actions:\n\n",
        "\nPlan: 0 to add, {count} to change, 1 to destroy.",
    ),
    "manifests": Kind("helm template .", _manifest, {"Never": _manifest(_RNG, 0, "Never")}),
    "unknown text": Kind("./notes", lambda rng, n: _sentence(rng), _QUOTA),
    "one long line": Kind("./run", lambda rng, n: f"{_name(rng)}={n},", _QUOTA, between=" "),
}
