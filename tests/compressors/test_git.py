import re
from itertools import pairwise

import pytest

from tests.support import hook


def expand(body):
    """The paths that a status view names."""
    groups = re.findall(r"(\S*)\{([^{}]*)\}$", body, re.M)
    return [folder + name for folder, names in groups for name in names.split(",")]


@pytest.mark.parametrize(
    ("command", "head", "lead"),
    [("git status", "On branch main\n", "\tmodified:   "), ("git status -s", "", " M ")],
)
def test_status_names_each_of_120_files(command, head, lead):
    paths = [f"src/part_{n // 40}/file_{n}.py" for n in range(120)]
    body = hook(head + "".join(f"{lead}{path}\n" for path in paths), command).body
    assert expand(body) == paths


def test_status_folds_a_moved_folder():
    moves = "".join(f"\trenamed:    lib/old/f{n}.js -> lib/new/f{n}.js\n" for n in range(30))
    body = hook(f"On branch main\n{moves}\trenamed:    a.js -> b.js\n", "git status").body
    assert "renamed: {lib/old => lib/new}/{f0.js,f1.js," in body
    assert "a.js -> b.js" in body


def test_log_keeps_hash_author_time_and_message():
    commit = (
        "commit {0:010}{1}\nAuthor: Dev {2} <dev@example.com>\n"
        "Date:   Thu Apr 4 15:43:07 2024 +0200\n\n    Subject {0}\n\n    Fixes an error.\n"
    )
    text = "\n".join(commit.format(n, "ab" * 15, n // 5) for n in range(10))
    lines = hook(text, "git log").body.splitlines()
    assert lines[:5] == [
        "[left out: ends of commit hashes, weekdays, seconds]",
        "[10 commits as: commit, Date (2024 +0200), subject, under their Author]",
        "Author: Dev 0 <dev@example.com>",
        "00000000 Apr 4 15:43 Subject 0",
        "    Fixes an error.",
    ]
    assert lines[13] == "Author: Dev 1 <dev@example.com>"


def log(count, authors=1):
    commit = "commit {0:08}{1}\nAuthor: Dev {2} <d@example.com>\nDate:   {3}\n\n    Subject {0}\n"
    dates = [f"Thu Apr 4 15:43:07 2024 +0{n % 2}00" for n in range(count)]
    return "\n".join(commit.format(n, "ab" * 16, n % authors, dates[n]) for n in range(count))


def test_authors_and_zones_that_vary_stand_beside_their_commits():
    lines = hook(log(30, authors=3), "git log").body.splitlines()
    assert lines[3] == "00000001 Apr 4 15:43 +0100 Dev 1 <d@example.com>: Subject 1"


@pytest.mark.parametrize("cap", [1000, 5000, 29500])
@pytest.mark.parametrize("authors", [1, 7])
def test_a_log_of_any_length_fits_the_cap(cap, authors):
    result = hook(log(1500, authors), "git log", max_chars=cap)
    assert result.compressor == "git"
    assert len(result.text) <= cap
    assert all(text in result.body for text in ("1500 commits", "Subject 0\n", "Subject 1499"))


def test_files_stay_under_their_commits_when_a_log_is_cut():
    text = "".join(
        f"{n:07x} Change {n}\n" + "".join(f"src/app/{name}_{n}.py\n" for name in "abc")
        for n in range(900)
    )
    result = hook(text, "git log --oneline --name-only")
    assert result.lossy
    for before, line in pairwise(result.body.splitlines()):
        if found := re.match(r"src/app/\{?a_(\d+)", line):
            assert before.endswith(f"Change {found[1]}")


def test_the_one_conflict_among_thousands_of_paths_stays():
    paths = [f"A  gen/part_{n // 9}/file_{n}.py" for n in range(4000)]
    paths[2100] = "UU src/cart.py"
    body = hook("\n".join(paths), "git status -s").body
    assert "\nUU src/cart.py\n" in body
    shown = len(expand(body)) + len(re.findall(r"(?m)^\w. [^{\n]*$", body))
    assert shown + sum(map(int, re.findall(r"\[… (\d+) paths", body))) == 4000


def test_blame_says_each_commit_once_per_run():
    text = "".join(
        f"{'abc' if n < 20 else 'def'}12345 (Dev 2024-01-09 14:29:00 +0000 {n:3})     x = {n}\n"
        for n in range(1, 40)
    )
    lines = hook(text, "git blame app.py").body.splitlines()
    assert lines[:2] == ["abc12345 (Dev 2024-01-09 14:29:00 +0000)", "1)     x = 1"]
    assert lines[20:22] == ["def12345 (Dev 2024-01-09 14:29:00 +0000)", "20)     x = 20"]
