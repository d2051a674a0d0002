"""What compressors and policies ask of a command."""

import pytest

from tinyjuice import shell
from tinyjuice.shell import options


def stage(command):
    return shell.read(command).commands[0]


def test_options_are_clusters_values_and_operands():
    given = options.parse(
        ["-rnA3", "-e", "-v", "--max=2", "--glob", "x", "-20", "a", "--", "-b"], "-A -e --glob"
    )
    assert given.names == {"-r", "-n", "-A", "-e", "--max", "--glob", "-20"}
    assert given.values("-A", "-e", "--max", "--glob") == ["3", "-v", "2", "x"]
    assert given.operands == ("a", "-b")


@pytest.mark.parametrize(
    ("command", "patterns", "files", "is_inverted"),
    [
        ("grep -E 'api-v2' a.py", ["api-v2"], ("a.py",), False),
        ("grep -e -v -e b a.py", ["-v", "b"], ("a.py",), False),
        ("fgrep -nv x a b", ["x"], ("a", "b"), True),
        ("rg -t py --max-columns 80 -C2 todo src", ["todo"], ("src",), False),
        ("git -C api grep -C 3 --invert-match x -- a", ["x"], ("a",), True),
        ("/opt/bin/ggrep -rT --include '*.c' x", ["x"], (), False),
    ],
)
def test_a_search(command, patterns, files, is_inverted):
    search = stage(command)
    assert search.is_search
    assert (search.scripts, search.files, search.is_inverted) == (patterns, files, is_inverted)


@pytest.mark.parametrize(
    ("question", "yes", "no"),
    [
        (lambda r: r.runs("git status"), "cd a && git -C b status -s", "./digital-status"),
        (lambda r: r.runs("git blame"), "git --no-pager blame a", "git log -- blame"),
        (lambda r: r.runs("pytest"), "uv run python3.12 -m pytest", "echo pytest"),
        (lambda r: r.has_option("-l"), "pytest -xl", "pytest -k -l | wc -l"),
        (lambda r: r.has_option("-cover"), "go test -cover ./...", "go test ./api-cover"),
        (lambda r: r.picks_lines, "make | grep -E 'api-v2'", "make | grep -iv warn"),
        (lambda r: r.picks_lines, "make | tail | rg x", "grep x a | head"),
        (lambda r: r.searches, "ag x", "rg --files"),
        (lambda r: r.lists, "rg --files", "ls > names"),
        (lambda r: r.asks_for_order, "ls -lat", "ls -la my-tests"),
        (lambda r: r.asks_for_order, "du | sort -n", "find . -type f"),
        (lambda r: r.patterns == ["a"], "grep a f | grep -v b", "grep -v a f"),
    ],
)
def test_a_whole_call(question, yes, no):
    assert question(shell.read(yes))
    assert not question(shell.read(no))
