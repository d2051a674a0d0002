import os
import re

import pytest

from tests.reports.books import enter, run
from tests.support import hook
from tinyjuice.storage import ledger, store

COLOUR = {"FORCE_COLOR": "1", "TERM": "xterm"}


def test_the_marked_lines_are_the_gaps_of_the_latest_view():
    hook("".join(f"older line {n}\n" for n in range(3000)), "build")
    lines = [f"tests/test_a.py::test_case_{n} PASSED" for n in range(900)] + ["900 passed in 1s"]
    view = hook("\n".join(lines), "pytest -v")
    rows = re.findall(r"(?m)^ *(\d+) ([-|]) (.*)$", run("show").stdout)
    assert [text for _, _, text in rows] == lines
    marked = [int(number) for number, mark, _ in rows if mark == "-"]
    assert marked == [n for first, last in view.gaps for n in range(first, last + 1)] != []


def test_unseen_lines_are_dimmed_only_where_colour_is_wanted():
    token = store.put("a\r\nb\r\nc\r\n")
    enter("make", 9, 3, token, lossy=True, gaps=[[2, 2]])
    assert run("show", token, **COLOUR).stdout.endswith("1 | a\n\x1b[2m2 - b\x1b[0m\n3 | c\n")
    for env in ({}, COLOUR | {"NO_COLOR": "1"}):
        assert run("show", token, **env).stdout.endswith("\n1 | a\n2 - b\n3 | c\n")


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"compressor": "json", "lossy": True}, "rewrote this JSON"),
        ({"compressor": "html", "lossy": True}, "without its markup"),
        ({"compressor": "search"}, "Nothing was left out"),
        ({"lossy": True, "gaps": [[1, 999]] * ledger.MAX_GAPS}, "later ones are not marked"),
        (None, "what the model saw of it is unknown"),
    ],
)
def test_it_says_what_the_marks_cannot_tell(fields, words):
    token = store.put("text\n")
    if fields:
        enter("curl", 9, 3, token, **fields)
    assert words in run("show", token).stdout


def test_an_original_cannot_steer_the_terminal():
    token = store.put("\x1b[8m[bold]x[/]\x1b]0;title\x07\na\rb\x08\x1bc\x9b2J\u202e\udcff 한글\n")
    enter("make\x1b[2J", 9, 3, token, lossy=True)
    output = run("show", **COLOUR).stdout
    assert output.endswith("1 | [bold]x[/]\n2 | a\\rb\\x08\\x1bc\\x9b2J\\u202e\\udcff 한글\n")
    assert "\x1b" not in output


def test_each_refusal_names_its_cause():
    assert "nothing to show" in run("show").stderr
    token = store.put("text")
    with open(os.path.join(store.folder(), token), "w") as file:
        file.write("changed")
    for word, code, cause in [
        ("../../etc/hosts", 2, "not a token"),
        ("1" * 15, 1, "has expired"),
        (token, 1, "is damaged"),
    ]:
        result = run("show", word)
        assert (result.exit_code, result.stdout) == (code, "")
        assert cause in result.stderr
