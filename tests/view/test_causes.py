"""A distinct error is shown wherever it stands in a failure of a long run, in any language."""

import random
import re
from itertools import cycle

import pytest

from tests.support import hook
from tests.view import long_runs
from tinyjuice.view import failures, tokens
from tinyjuice.view.clues import Seen
from tinyjuice.view.structure import less_indented


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("runner", long_runs.RUNNERS)
def test_a_planted_error_is_shown(runner, seed):
    command, output, exit_code, mark = long_runs.planted_run(runner, seed)
    for cap in (None, 4000):
        view = hook(output, command, exit_code=exit_code, max_chars=cap).text
        assert mark in view
        assert len(view) <= (cap or len(output) - 1)


@pytest.mark.parametrize(
    ("first", "second", "is_same_kind"),
    [
        ("src/a.c:3:1: error: unknown type", "lib/b.c:90:4: error: unknown type", True),
        ("--- FAIL: TestOpen (0.00s)", "--- FAIL: TestClose (1.20s)", True),
        ("gave up waiting for cart after 3 ms", "gave up waiting for ledger after 41 ms", True),
        ("処理 12 が失敗しました", "処理 7 が失敗しました", True),
        ("KeyError: 'id'", "ValueError: 'id'", False),
        ("OSError: no database", "OSError: no licence", False),
        ("処理 12 が失敗しました", "設定 12 が見つかりません", False),
    ],
)
def test_lines_are_of_one_kind_if_only_their_particulars_differ(first, second, is_same_kind):
    seen = Seen()
    assert [seen.add(first), seen.add(second)] == [0, is_same_kind]


def failed_job(lines):
    return hook("\n".join(long_runs.in_ci("./run", lines)), "gh run view 7 --log").text


def test_failures_with_one_cause_have_it_once_and_are_all_named():
    files = [f"specs/{word}/{verb}.sh" for word in long_runs.WORDS[:6] for verb in long_runs.VERBS]
    block = (
        "✗ {0}\nkeine Vorlage gefunden\n{0} failed with status 2\n"
        "Error: cannot open '{0}.json'\ncleaning up after the spec, which takes a moment"
    )
    view = failed_job("\n".join(map(block.format, files)).split("\n"))
    assert all(f"✗ {file}" in view for file in files)
    assert 1 <= view.count("keine Vorlage gefunden") <= 2
    assert view.count("[…") < 8


def test_scattered_rows_share_one_marker_whose_counts_fill_its_range():
    rows = [f"{n},eu,{'refused' if n in (90, 400, 700) else 'paid'},{n % 80}" for n in range(2000)]
    view = hook("\n".join(["id,region,state,total", *rows]), "./export", exit_code=0).text
    (marker,) = (line for line in view.split("\n") if "picked out below" in line)
    assert view.index(marker) < view.index("90,") < view.index("400,") < view.index("700,")


def test_a_view_with_gaps_must_save_a_hundred_tokens():
    prose = [f"Note {n}: {' '.join(long_runs.WORDS[n:] + long_runs.VERBS[:n])}." for n in range(12)]
    savings = []
    for count in range(5, 25):
        steps = [f"   Compiling crate{n} v1.{n}.0" for n in range(count)]
        output = "\n".join([*prose, *steps, *reversed(prose)])
        if (result := hook(output, "cargo build", exit_code=0)).lossy:
            savings.append(tokens.estimate(output) - tokens.estimate(result.text))
    assert 100 <= min(savings) < 120


def test_a_failure_stands_under_the_title_of_its_own_group():
    lines = []
    for title in ("Run setup", "Run make test", "Run pack"):
        lines += [f"##[group]{title}", *(f"{title[4:]} step {n}: ok" for n in range(900))]
        lines += ["error: no rule for x", "##[error]Process completed with exit code 2."] * (
            "test" in title
        )
        lines.append("##[endgroup]")
    view = hook("\n".join(lines), "bash ci.sh", exit_code=2, max_chars=4000).text
    assert "Run make test" in view.partition("error: no rule")[0].rpartition("Run setup")[2]


def test_a_long_go_message_stands_under_its_own_verdict_under_a_cap():
    tests = [long_runs.Test("cart", f"t{n}") for n in range(12)]
    for test in tests:
        test.message = [f"{test.name} is wrong", *(f"row {n} differs" for n in range(25))]
    output = "\n".join(long_runs.go_run(tests, tests))
    view = hook(output, "go test -v", exit_code=1, max_chars=2000).text
    named = re.findall(r"--- FAIL: Test_(\w+) .*\n.*: (\w+) is wrong", view)
    assert len(named) == view.count("is wrong") > 1
    assert all(title == own for title, own in named)


def test_a_second_error_that_differs_only_in_a_name_comes_before_copies_of_the_first():
    tests = [long_runs.Test("cart", f"does thing {n} in a way of its own") for n in range(90)]
    for at, test in enumerate(tests):
        test.message = [f"TypeError: {'word.upper' if at == 50 else 'help.pad'} is not a function"]
    output = "\n".join(long_runs.jest_run(tests, tests))
    assert "word.upper" in hook(output, "npx jest", exit_code=1, max_chars=3000).text


def test_an_error_that_an_earlier_step_survived_is_shown_in_the_step_that_it_ended():
    error = "error: the lock on /var/cache is held"
    lines = []
    for name, last in (("warm", []), ("build", ["##[error]Process completed with exit code 1."])):
        lines += [f"##[group]Run {name}", "shell: bash", "##[endgroup]"]
        chatter = [f"unpacked {word} {n}" for n in range(99) for word in long_runs.WORDS]
        lines += [*chatter[: 3 if last else None], error, *last]
    view = hook("\n".join(lines), "gh run view 7 --log").text
    assert error in view.partition("Run build")[2] and "[…" in view


def chatter():
    """Lines of which no two are alike, so that none stands out."""
    pick = random.Random(1).choices
    words = long_runs.WORDS + long_runs.VERBS
    return [" ".join(pick(words, k=3 + n % 9)) for n in range(400)]


@pytest.mark.parametrize(
    "complaint",
    [
        "src/cart/Till.java:447:\tUnusedPrivateField:\tAvoid unused private fields",
        "Diff in /srv/shop/src/till.rs:17:",
        "cp: 'tarif.csv' を stat できません: そのようなファイルはありません",
        "would reformat src/till.py",
    ],
)
def test_a_complaint_with_no_word_of_failure_is_shown_far_from_the_end(complaint):
    assert complaint in failed_job([*chatter(), complaint, *chatter(), "make: *** [lint] Error 1"])


def test_the_end_of_a_long_diff_stands_under_its_file():
    changes = [f"+ {line}" for line in chatter()]
    diff = ["diff --git a/api/gen.go b/api/gen.go", "@@ -1,0 +1,400 @@", *changes]
    view = failed_job([*chatter(), *diff, "Run make generate."])
    assert view.index("api/gen.go") < view.index(changes[-1])


def test_a_numbered_title_heads_its_error():
    lines = ["  1) cart.e2e › pays by card", "", "    Error: no button"]
    assert list(less_indented(lines, 2, -1)) == [0]
    assert list(less_indented(["  70 | click()", "     | ^"], 1, -1)) == []


def test_failures_that_no_row_names_keep_their_names_when_their_details_are_cut():
    names = [f"test_{verb}_{word}" for verb in long_runs.VERBS[:2] for word in long_runs.WORDS]
    lines = ["F" * len(names)]
    for n, name in enumerate(names):
        lines += ["=" * 70, f"FAIL: {name} (shop.Tests.{name})", "-" * 70]
        lines += ["Traceback (most recent call last):"]
        lines += [f'  File "/srv/shop/tests.py", line {n}, in {name}', f"    check({name!r})"]
        lines += [f"AssertionError: {list(range(n, n + 40))} != {name}", ""]
    lines += ["-" * 70, f"Ran {len(names)} tests in 0.1s", "", f"FAILED (failures={len(names)})"]
    view = failed_job(lines)
    assert view.count("AssertionError") < len(names)
    assert all(f"FAIL: {name}" in view for name in names)


def test_a_cause_keeps_its_frame_after_many_stacks_of_errors_that_were_survived():
    survived = []
    for n in range(300):
        survived += [
            f"org.db.SqlException: no table t{n} in {long_runs.WORDS[n % 12]}_db",
            f"\tat shop.Db.get(Db.java:{n})",
        ]
    cause = ["java.lang.NullPointerException: till is null", "\tat shop.Db.get(Db.java:347)"]
    assert "\n".join(cause) in failed_job([*survived, *cause, *survived, "BUILD FAILED"])


def test_a_step_that_went_on_after_failed_tests_keeps_its_own_last_words():
    tests = [long_runs.Test("cart", "sums", ["TypeError: no total"])]
    rule = "├" + "─" * 30 + "┤"
    rows = [f"│ {word} │ {verb} │" for word, verb in zip(long_runs.WORDS, cycle(long_runs.VERBS))]
    table = [line for row in rows for line in (row, rule)]
    view = failed_job([*long_runs.jest_run(tests, tests), *chatter(), *table])
    assert all(row in view for row in rows)


@pytest.mark.parametrize(
    ("line", "strength"),
    [
        ("CMake Error at CMakeLists.txt:235 (message):", failures.Strength.REPORT),
        ("DEBUG config: not loaded (error: no file)", failures.Strength.MENTION),
    ],
)
def test_a_report_is_told_from_a_remark(line, strength):
    assert failures.strength(line) is strength
