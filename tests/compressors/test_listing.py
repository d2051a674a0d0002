import random
import re
import shlex
import subprocess
import sys

import pytest

from tests.compressors.support import draft, lines_of, view
from tests.support import hook
from tinyjuice.view import tokens

PATHS = [
    f"/srv/app/{folder}{name}"
    for folder in ("", "src/", "src/api/", "tests/")
    for name in ("a.py", "b.py", "my notes.txt")
]


def rebuilt(body):
    """The paths in a view, read as docs/views.md says to."""
    paths, root = set(), ""
    rows = body.split("\n")
    if rows[1:] and rows[1].startswith(" "):
        root = rows.pop(0)
    for row in (row for row in rows if row and not row.startswith(("[…", "find: "))):
        first, *names = shlex.split(row)
        if first.endswith("/:"):
            paths |= {root + first[:-1].removeprefix("./") + name for name in names}
        else:
            paths |= {root + name for name in (first, *names)}
    return paths


def test_a_row_for_each_folder_under_the_shared_root():
    result = view("listing", "\n".join(PATHS), command="find /srv/app -type f")
    assert result.body.split("\n")[:3] == [
        "/srv/app/",
        ' ./: a.py b.py "my notes.txt"',
        ' src/: a.py b.py "my notes.txt"',
    ]
    assert not result.lossy


@pytest.mark.parametrize("seed", range(30))
def test_every_path_can_be_rebuilt_whatever_the_order(seed):
    dice = random.Random(seed)
    root = dice.choice(["", "/home/dev/", "pkg/"])
    parts = ["src/", "lib/", "a b/", "한글/", "[id]/"]
    paths = {
        root + "src/" * dice.randrange(2) + "".join(dice.choices(parts[:2], k=1))
        + "".join(dice.choices(parts, k=dice.randrange(3))) + f"f{dice.randrange(40)}.py"
        for _ in range(60)
    }  # fmt: skip
    listed = sorted(paths)
    dice.shuffle(listed)
    assert rebuilt(view("listing", "\n".join(listed), command="rg --files").body) == paths


def test_bom_crlf_and_colour_change_nothing():
    saved = "\ufeff" + "".join(f"\x1b[34m{path}\x1b[0m\r\n" for path in PATHS)
    assert view("listing", saved).body == view("listing", "\n".join(PATHS)).body


@pytest.mark.parametrize(
    "stray",
    ["find: './secret': Permission denied", "(Results are truncated. Use a narrower path.)"],
)
def test_other_lines_stay(stray):
    text = "\n".join([*PATHS[:5], stray, *PATHS[5:]])
    assert stray in view("listing", text, command="find .").body.split("\n")


@pytest.mark.parametrize(
    "command", ["ls -t */*", "find . | sort -r", "rg --files --sort modified", None]
)
def test_an_order_that_may_be_the_answer_stays(command):
    paths = [f"src/{'ab'[n // 2 % 2]}/f{n}.py" for n in range(40)]
    body = view("listing", "\n".join(paths), command=command).body
    assert re.findall(r"f(\d+)", body) == [str(n) for n in range(40)]


def test_a_long_sorted_listing_keeps_both_ends_in_order():
    text = "\n".join(f"src/{'ab'[n % 2]}/f{n}.py" for n in range(4000))
    result = view("listing", text, command="ls -t src/*/*")
    numbers = [int(n) for n in re.findall(r"f(\d+)", result.body)]
    assert result.lossy
    assert numbers == sorted(numbers)
    assert (numbers[0], numbers[-1]) == (0, 3999)


def test_no_name_moves_past_a_heading():
    text = "\n".join(["KEEP", *PATHS[::2], "DELETE", *PATHS[1::2]])
    before, _, after = view("listing", text).body.partition("\nDELETE\n")
    assert (before.count(".py"), after.count(".py")) == (4, 4)


def test_two_listings_do_not_mingle():
    text = "\n".join([*(f"a{n}.py" for n in range(5)), "---", *(f"b{n}.py" for n in range(5))])
    body = view("listing", text, command="ls a; echo ---; ls b").body
    assert body == "a0.py a1.py a2.py a3.py a4.py\n---\nb0.py b1.py b2.py b3.py b4.py"


def test_recursive_ls_keeps_empty_folders():
    text = "lib:\napi.js\ncli.js\nempty\nrules\n\nlib/empty:\n\nlib/rules:\na.js\nb.js\n"
    body = view("listing", text, command="ls -R lib").body
    assert body == "lib/\n ./: api.js cli.js\n empty/\n rules/: a.js b.js"


def test_names_stay_in_their_folders_when_a_filter_took_the_blank_lines():
    text = "lib:\napi.js\ncli.js\nlib/rules:\na.js\nls: b: gone\nc.js\nlib/web:\nd.js\n"
    body = view("listing", text, command="ls -R lib | grep .").body
    assert " ./: api.js cli.js\n rules/: a.js c.js\n" in body


TREE = """\
app
├── a.py
├── link -> ../other
├── src
│\xa0\xa0 ├── api
│\xa0\xa0 │\xa0\xa0 ├── b.py
│\xa0\xa0 │\xa0\xa0 └── c.py
│\xa0\xa0 └── d.py
└── tests
    └── e.py

4 directories, 6 files
"""
ASCII_TREE = TREE.replace("├──", "|--").replace("└──", "`--").replace("│\xa0\xa0", "|  ")


@pytest.mark.parametrize("text", [TREE, ASCII_TREE])
def test_tree(text):
    assert view("listing", text, command="tree app").body == (
        'app/: a.py "link -> ../other"\n src/: d.py\n  api/: b.py c.py\n tests/: e.py\n'
        "\n4 directories, 6 files"
    )


@pytest.mark.parametrize(
    ("text", "command"),
    [
        (TREE, "cargo tree"),
        (TREE, "tree -t"),
        ("\n".join(PATHS), "./build.sh"),
        ("\n".join(PATHS), "echo $PATH | tr : '\\n'"),
        (TREE.split("\n", 4)[4], "tree | tail -8"),
        (TREE.replace("── ", "── [4.0K]  "), "tree -h"),
        ("".join(f"tests/test_a.py::test_{n} PASSED\n" for n in range(20)), "pytest -v"),
        ("".join(f"src/a.py:{n}:x=1\n" for n in range(20)), "grep -rn x src"),
        ("".join(f"{n}.5\n" for n in range(20)), "python measure.py"),
    ],
)
def test_declines_what_it_would_misread(text, command):
    assert draft("listing", text, command=command) is None


def test_declining_imports_nothing_more():
    script = (
        "import sys; from tinyjuice.view.job import Job; from tinyjuice.compressors import listing;"
        "assert not listing.compress(Job('', ['tests/a.py::test_x PASSED [ 1%]'] * 99));"
        "print([name for name in sys.modules if '.listing.' in name])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


LONG = """\
total 48
drwxr-xr-x@  5 dev  staff   160 Jun 19 17:02 docs
drwxr-xr-x@  5 dev  staff   160 Jun 19 17:02 src
-rw-r--r--@  1 dev  staff  6678 Jun 19 17:02 a.go
-rw-r--r--@  1 dev  staff    12 Jun 19 17:02 2024 plan.md
-rw-r--r--@  1 dev  staff  1.2K Jun 19 18:30 b.go
-rwxr-xr-x@  1 root wheel    99 May  5  2024 run
lrwxr-xr-x   1 dev  staff     4 Jun 19 17:02 new -> a.go
ls: gone: No such file or directory
"""


def test_long_form_says_usual_columns_once():
    assert view("listing", LONG).body.split("\n") == [
        "total 48",
        "[name, size; unless shown: 1 link; files Jun 19 17:02 -rw-r--r--@ dev staff;"
        " folders/ Jun 19 17:02 drwxr-xr-x@ dev staff]",
        "docs/ 160 [5 links]",
        "src/ 160 [5 links]",
        "a.go 6678",
        '"2024 plan.md" 12',
        "b.go 1.2K Jun 19 18:30",
        "run 99 May 5 2024 -rwxr-xr-x@ root wheel",
        "new -> a.go 4 Jun 19 17:02 lrwxr-xr-x dev staff",
        "ls: gone: No such file or directory",
    ]


def big_tree():
    paths = [f"./docs/{name}.md" for name in ("intro", "usage")]
    paths += [f"./locale/l{n}/_lib/{name}.js" for n in range(400) for name in ("match", "format")]
    paths += [f"./src/module_{n}.{kind}" for n in range(900) for kind in ("js", "ts")]
    return [*paths, "./zz/deep/last.txt"]


@pytest.mark.parametrize("shuffled", [False, True])
def test_past_the_budget_folders_become_counts(shuffled):
    paths = big_tree()
    if shuffled:
        random.Random(1).shuffle(paths)
    text = "\n".join([*paths, "find: './x': Permission denied"])
    result = view("listing", text, command="find .")
    assert tokens.estimate(result.body) < 3300
    for expected in (
        "intro.md",
        "locale/",
        "src/",
        "zz/deep/last.txt",
        "[… further names: ",
        "denied",
    ):
        assert expected in result.body
    assert ("among --lines" in result.body) == shuffled
    in_gaps = {line for gap in result.gaps for line in lines_of(text, gap)}
    assert {path[2:] for path in paths if path not in in_gaps} <= rebuilt(result.body)
    whole = view("listing", "\n".join(paths), lossless=True, command="find .").body
    assert {path for path in rebuilt(whole) if path[-1] != "/"} == {path[2:] for path in paths}


def test_a_gap_names_exactly_the_lines_left_out():
    text = "\n".join(f"src/module_{n}.js" for n in range(3000))
    result = view("listing", text, command="find src")
    (gap,) = result.gaps
    assert set(lines_of(text, gap)) == set(text.split()) - rebuilt(result.body)


def test_top_level_folders_stay_under_a_small_cap():
    result = hook("\n".join(big_tree()), "find . -type f", max_chars=1500)
    assert result.compressor == "listing"
    assert all(folder in result.text for folder in ("docs/", "locale/", "src/", "zz/"))
