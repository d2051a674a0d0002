import re

import pytest

from tests.compressors.support import draft
from tests.support import hook


def hits(path, count, text="value = compute({n})"):
    return "".join(f"{path}:{n}:    {text.format(n=n)}\n" for n in range(1, count + 1))


def test_matches_are_grouped_under_a_shared_folder():
    folder = "services/billing/internal/invoices"
    result = hook("".join(hits(f"{folder}/{name}.py", 8) for name in "bac"), "rg -n compute")
    assert result.body.splitlines()[:3] == [
        f"[the next 3 files are in {folder}/]",
        "b.py",
        "1:value = compute(1)",
    ]
    assert [line for line in result.body.splitlines() if ".py" in line][1:] == ["a.py", "c.py"]
    assert not result.lossy


def test_sorted_matches_keep_their_order():
    text = "".join(f"src/deep/module_{n // 5 % 2}.py:{n}:call(same, text)\n" for n in range(1, 61))
    body = hook(text, "rg -n call | sort -t: -k2n").body
    assert re.findall(r"(?m)^[\d,]+(?=:)", body) == [str(n) for n in range(1, 61)]


def test_a_note_on_a_shared_folder_ends_where_its_files_do():
    text = "".join(hits(f"services/billing/internal/{name}.py", 8) for name in "abcde")
    body = hook(text + hits("README.md", 2), "rg -n compute").body
    assert "\n[whole paths from here]\nREADME.md\n" in body


@pytest.mark.parametrize(
    "command", ["docker logs api", "./report | grep compute", "grep x out.txt", "rg -n TODO; make"]
)
def test_what_no_searcher_named_is_not_regrouped(command):
    assert hook(hits("src/deep/app.py", 80), command).compressor != "search"


@pytest.mark.parametrize(
    "command", ["git ls-files | xargs grep -n compute", "ssh box 'grep -rn compute src'"]
)
def test_a_search_that_another_program_runs(command):
    assert draft("search", hits("src/app.py", 80), command=command).headings


@pytest.mark.parametrize("call", [{"command": "grep Mon plan.txt"}, {"tool": "grep"}])
def test_times_of_day_are_not_line_numbers(call):
    text = "".join(f"{n // 2}:{n % 2 * 3}0 Mon standup with the team\n" for n in range(2, 48))
    assert all(f"{hour}:30" in hook(text, **call).text for hour in range(1, 24))


def test_columns_are_not_merged_as_lines():
    text = "".join(f"src/app.py:{n // 2}:{n % 2 + 5}:    use(use, again)\n" for n in range(2, 80))
    lines = hook(text, "rg --vimgrep use").body.splitlines()
    assert lines[:3] == ["[line:column:text]", "src/app.py", "1:5,1:6:    use(use, again)"]


@pytest.mark.parametrize(
    ("pattern", "ending"), [(" +$", "  "), ("\\r$", "\r"), ("\\x1b", "\x1b[0m")]
)
def test_a_search_for_the_invisible_keeps_it(pattern, ending):
    body = hook(hits("src/app.py", 40, f"value = 3{ending}"), f"rg -n '{pattern}'").body
    assert f"\n7:    value = 3{ending}\n" in body


def test_names_that_end_in_a_zero_byte():
    text = "".join(f"src/deep/app.py\0{n}:use({n})\n" for n in range(1, 60))
    assert hook(text, "grep -rnZ use src").body.startswith("src/deep/app.py\n1:use(1)\n")


def test_equal_lines_share_their_text():
    body = hook(hits("src/app.py", 40, "log.debug(state)"), "grep -rn debug src").body
    assert body == f"src/app.py\n{','.join(map(str, range(1, 41)))}:log.debug(state)"


def test_context_keeps_its_indentation_even_when_it_looks_like_a_match():
    block = "src/my-2-app.py-{0}-    see(a.py:3:x)\nsrc/my-2-app.py:{1}:    hit()\n"
    text = "--\n".join(block.format(n, n + 1) for n in range(1, 200, 10))
    lines = hook(text, "grep -rn -B1 hit src").body.splitlines()
    assert lines[:4] == [
        "src/my-2-app.py",
        "1-    see(a.py:3:x)",
        "2:    hit()",
        "11-    see(a.py:3:x)",
    ]


def test_context_with_an_absolute_path_joins_its_relative_match():
    block = "/home/dev/app/src/main.go-{0}-before\nsrc/main.go:{1}:hit\n"
    body = hook("".join(block.format(n, n + 1) for n in range(1, 60, 2)), tool="grep").body
    assert body.splitlines()[:3] == ["/home/dev/app/src/main.go", "1-before", "2:hit"]


def test_matches_without_line_numbers():
    text = "".join(f"docs/guide/setup.md:step {n} of many\n" for n in range(40))
    assert hook(text, "grep -r step docs").body.startswith("docs/guide/setup.md\n:step 0 of many\n")


@pytest.mark.parametrize("heading", [False, True])
def test_past_the_budget_every_file_is_named_and_definitions_stay(heading):
    files = {
        f"pkg/file_{n}.py": hits(f"pkg/file_{n}.py", 60, f"use{n}(Widget, {{n}})")
        for n in range(40)
    }
    files["pkg/file_20.py"] += "pkg/file_20.py:900:class Widget:\n"
    if heading:
        files = {path: f"{path}\n{text.replace(f'{path}:', '')}\n" for path, text in files.items()}
    body = hook("".join(files.values()), "rg -n Widget").body
    assert all(f"{path}\n" in body for path in files)
    assert "900:class Widget:" in body
    assert body.count(" matches") >= 40


def test_rare_query_term_outranks_a_common_one():
    text = (
        hits("a.py", 900, "common({n})") + "a.py:901:rare()\n" + hits("a.py", 900, "common(-{n})")
    )
    result = hook(text, tool="grep", query="common|rare")
    assert result.lossy
    assert "901:rare()" in result.body


def test_minified_line_shows_the_match():
    text = f"app.min.js:1:{'a=b;' * 3000}needle(){'c=d;' * 3000}\n"
    body = hook(text + hits("src/app.js", 3), "grep -rn needle .").body
    assert "a=b;needle()c=d;" in body
    assert " characters --lines 1:1]" in body


MINIFIED = "".join(f"var a{n}=f({n});" for n in range(2000))


@pytest.mark.parametrize(
    ("start", "call"),
    [
        ("", {"command": "grep -i 'NEED.e(' app.js"}),
        ("<html><body>", {"command": "curl -s localhost | grep 'needle()'"}),
        ("dist/app.js:1:", {"command": "npm run build; rg -n 'needle\\(' dist"}),
        ("1:", {"tool": "grep", "query": "needle\\(\\)"}),
    ],
)
def test_a_window_around_the_match_whatever_the_line_looks_like(start, call):
    body = hook(f"{start}{MINIFIED}needle();{MINIFIED}\n", **call).body
    assert "f(1999);needle();var a0" in body
    assert len(body) < 600


def test_a_line_says_when_its_windows_miss_matches():
    few, many = (
        hook(f"a.js:1:{f'{MINIFIED}needle();' * n}\n", "rg -n needle").body for n in (3, 9)
    )
    assert (few.count("needle"), "further matches" in few) == (3, False)
    assert "further matches" in many


def test_what_follows_a_search_in_a_sequence_stays():
    text = "".join(hits(f"src/m{n}.py", 80) for n in range(30)) + "---\ntail-value\n"
    result = hook(text, "grep -rn x src; echo ---; echo tail-value")
    assert result.lossy
    assert result.body.endswith("\n\n---\ntail-value")


@pytest.mark.parametrize("stamp", ["2026-03-04T10:{0:02}:{1:02}Z", "10:{0:02}:{1:02}"])
def test_timestamped_log_is_not_search_output(stamp):
    lines = [f"{stamp.format(n // 60, n % 60)} INFO served request {n}" for n in range(3000)]
    lines[1500] = f"{stamp.format(25, 0)} ERROR disk quota exceeded"
    result = hook("\n".join(lines), "grep -h request app.log")
    assert result.compressor != "search"
    assert "ERROR disk quota exceeded" in result.body


def test_shown_and_counted_matches_add_up_when_lines_are_equal():
    hits = [
        f"src/m{file}.py:{n + 1}:    raise ValueError(reason_{file}_{n // 3})"
        for file in range(40)
        for n in range(60)
    ]
    body = hook("\n".join(hits), "rg -n ValueError").body
    shown = sum(numbers.count(",") + 1 for numbers in re.findall(r"(?m)^([\d,]+):", body))
    counted = sum(map(int, re.findall(r"\[… (\d+) match", body)))
    assert counted
    assert shown + counted == len(hits)
