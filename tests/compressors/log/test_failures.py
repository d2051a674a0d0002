"""Each failure keeps its name, message, place and totals, whatever the exit code."""

import pytest

from tests.support import hook
from tinyjuice.compressors import log
from tinyjuice.view import failures
from tinyjuice.view.job import Job


def view(lines, command, exit_code=1):
    result = hook("\n".join(lines) + "\n", command, exit_code=exit_code)
    assert result.applied, result.reason
    return result.body


def passes(count):
    return [f"tests/test_shop.py::test_case_{n} PASSED" for n in range(count)]


def banner(title, rule="="):
    return f" {title} ".center(80, rule)


def pytest_failure(name, message, line):
    source = ["", f"    def {name}():", ">       check()", f"E       {message}", ""]
    return [banner(name, "_"), *source, f"tests/test_shop.py:{line}: AssertionError"]


def test_errors_among_1400_passes():
    lines = [*passes(1400), banner("ERRORS")]
    for n in range(3):
        lines += pytest_failure(f"ERROR at setup of test_db_{n}", f"OSError: no port {n}", n + 5)
    body = view([*lines, banner("1400 passed, 3 errors in 9.1s")], "pytest -v", 2)
    assert all(f"test_db_{n}" in body and f"no port {n}" in body for n in range(3))
    assert "1400 passed, 3 errors" in body
    assert "[… 1400 passing tests --lines 1:1400]" in body


def test_ten_failures_behind_a_pipe_that_exits_0():
    lines = [*passes(120), banner("FAILURES")]
    for n in range(10):
        lines += pytest_failure(f"test_refund_{n}", f"assert {n * 11} == 'paid'", n + 5)
    body = view([*lines, banner("10 failed, 120 passed in 1s")], "pytest -v | tail -200", 0)
    assert all(f"test_refund_{n}" in body and f"{n * 11} == 'paid'" in body for n in range(10))


def test_fifty_failures_keep_every_name_and_each_message_once():
    messages = ["KeyError: 'currency'", "ValueError: the rate is negative"]
    lines = [banner("FAILURES")]
    for n in range(50):
        lines += pytest_failure(f"test_refund_{n:02}", messages[n % 2], 40 + n % 2)
    body = view([*lines, banner("50 failed in 1s")], "pytest")
    assert all(f"test_refund_{n:02}" in body for n in range(50))
    assert [body.count(message) for message in messages] == [1, 1]


def test_a_jest_file_that_does_not_parse():
    lines = ["PASS src/cart.test.js", *(f"  ✓ adds item {n} (2 ms)" for n in range(80))]
    lines += ["FAIL src/tax.test.js", "  ● Test suite failed to run", ""]
    lines += ["    SyntaxError: src/tax.test.js: Unexpected token (7:14)", ""]
    lines += [f"      at parse (node_modules/@babel/parser/index.js:{n}:3)" for n in range(20)]
    body = view([*lines, "Test Suites: 1 failed, 1 passed, 2 total"], "npx jest --verbose")
    assert "SyntaxError: src/tax.test.js: Unexpected token (7:14)" in body
    assert "1 failed, 1 passed" in body
    assert body.count("@babel") == 3


def test_go_vet_on_an_undefined_name():
    lines = [f"go: downloading example.com/lib{n} v1.{n}.0" for n in range(60)]
    lines += ["# example.com/shop", "vet: ./cart.go:14:9: undefined: taxRate"]
    assert "cart.go:14:9: undefined: taxRate" in view(lines, "go vet ./...")


@pytest.mark.parametrize(
    "line",
    [
        "  ✓ FAIL case (2 ms)",
        "--- PASS: TestFAIL/FAIL_case (0.00s)",
        "tests/test_shop.py::test_case[FAIL case] PASSED",
        "test FAIL case ... ok",
        "ok 7 - FAIL case",
    ],
)
def test_a_passing_test_named_fail_claims_no_failure(line):
    assert not failures.is_failure(line)
    lines = [line.replace("case", f"case{n}") for n in range(90)]
    assert "fail" not in view([*lines, "Tests: 90 passed, 90 total"], "./test", 0).lower()


@pytest.mark.parametrize("rare", ["ERROR disk quota exceeded", "INFO switching to the replica"])
def test_one_line_among_3000_with_timestamps(rare):
    lines = [f"2026-03-04T10:{n // 60:02}:{n % 60:02}Z INFO served order {n}" for n in range(3000)]
    lines[1500] = f"2026-03-04T10:25:00Z {rare}"
    result = hook("\n".join(lines), "./serve")
    assert rare in result.body
    assert result.compressor == "records"
    assert len(result.body) < 2000


def test_diagnostics_with_one_message_keep_every_place():
    message = "error TS2304: Cannot find name 'currencyFormatter'."
    body = view([f"src/m{n}.ts({n + 3},7): {message}" for n in range(40)], "npx tsc")
    assert body.count("currencyFormatter") == 1
    assert all(f"m{n}.ts" in body for n in range(40))


def test_library_frames_are_folded_and_the_projects_stay():
    lines = ["Traceback (most recent call last):", '  File "shop/cli.py", line 9, in main']
    for n in range(80):
        lines += [f'  File "/venv/lib/site-packages/orm/q{n}.py", line 3, in run', "    step()"]
    body = view([*lines, "orm.Error: no table named orders"], "python -m shop")
    assert '"shop/cli.py", line 9' in body
    assert "no table named orders" in body
    assert body.count("site-packages") <= 3


def test_a_ci_log_keeps_the_failed_step_without_prefixes():
    said = ["##[group]Run pip install .", "##[endgroup]"]
    said += [f"Downloading lib{n}-1.{n}.0.whl (12 kB)" for n in range(300)]
    said += ["##[group]Run make check", "make check", "##[endgroup]"]
    said += ["shop.c:4:2: error: unknown type", "##[error]Process completed with exit code 2."]
    lines = [f"build\tUNKNOWN STEP\t2026-03-04T10:00:00.1234567Z {line}" for line in said]
    body = view(lines, "gh run view 7 --log-failed", 0)
    assert all(fact in body for fact in ("make check", "shop.c:4:2", "unknown type", "code 2"))
    assert "2026-03-04T" not in body


def test_colour_and_redrawn_progress_are_gone():
    bar = "".join(f"\rcopying {n}%" for n in range(101))
    body = view([bar, "\x1b[31merror: disk is full\x1b[0m"], "./copy")
    assert body.splitlines()[1:] == ["copying 100%", "error: disk is full"]


def test_prose_is_declined():
    prose = [f"Chapter {n} tells how {n * 3} ships left in the year {1500 + n}." for n in range(60)]
    assert log.compress(Job.of("\n".join(prose), command="./story")) is None


def test_a_gap_of_one_line_is_named_in_the_singular():
    compile_line = "gcc -O2 -Wall -Wextra -Iinclude -Ivendor/include -c src/m{}.c -o build/m.o"
    lines = [*map(compile_line.format, range(20)), "generated 3 tables", compile_line.format(20)]
    lines[-1] += " -DFEATURE_1=0" * 40
    assert "[… 1 build step --lines 22:22]" in view([*lines, "done"], "./build", 0)


def test_a_ruby_trace_is_not_search_output():
    lines = ["rake aborted!", "no database", "/srv/shop/Rakefile:4:in `block in <top (required)>'"]
    lines += [f"/usr/lib/ruby/gems/rake/task.rb:{n}:in `invoke'" for n in range(200, 230)]
    body = view(lines, "./seed")
    assert "/srv/shop/Rakefile:4:in" in body
    assert "30 library frames" in body


def test_colour_goes_from_any_output_unless_it_was_asked_for():
    words = "\n".join(f"Chapter {n}: \x1b[31mold\x1b[m\x1b[32mnew\x1b[m ships" for n in range(60))
    assert "\x1b" not in hook(words, "./story").text
    assert not hook(words, "./story --color-words").applied


def test_a_short_go_run_names_each_test_once():
    names = [f"TestRefund/rounds_down_in_currency_{n}" for n in range(12)]
    lines = [f"=== RUN   {name}" for name in [*names, "TestHangs"]]
    lines += [f"    --- PASS: {name} (0.00s)" for name in names]
    body = view([*lines, "FAIL\texample.com/shop\t600.0s"], "go test -v ./shop")
    assert [body.count(f"{name} ") for name in names] == [1] * 12
    assert body.count("=== RUN") == 1
    assert "TestHangs" in body


def test_many_go_packages_become_one_gap():
    lines = [f"ok  \texample.com/shop/internal/part{n}\t0.{n}s" for n in range(12)]
    lines.insert(3, "?   \texample.com/shop/cmd\t[no test files]")
    body = view([*lines, "FAIL\texample.com/shop/tax\t0.1s"], "make test")
    assert body.splitlines() == [
        "[… 12 passing packages, 1 package without tests --lines 1:13]",
        "FAIL\texample.com/shop/tax\t0.1s",
    ]


@pytest.mark.parametrize("style", ["long", "short"])
def test_equal_messages_keep_their_different_statements(style):
    lines = [*passes(40), banner("FAILURES")]
    for n in range(6):
        long = [f">       assert stock_{n}", "E       assert False", f"a.py:{n}: AssertionError"]
        short = [f"a.py:{n}: in test_{n}", f"    assert stock_{n}", "E   assert False"]
        lines += [banner(f"test_{n}", "_"), *(long if style == "long" else short)]
    body = view([*lines, banner("6 failed in 1s")], "pytest")
    assert all(f"assert stock_{n}" in body for n in range(6))


def test_a_closing_space_that_is_the_difference_stays():
    lines = [*passes(40), banner("FAILURES"), banner("test_name", "_"), ">   assert a == b"]
    lines += [
        "E   AssertionError",
        "E     - c ",
        "E     ?  -",
        "E     + c",
        "a.py:3: AssertionError",
    ]
    assert "E     - c \nE     ?  -\n" in view([*lines, banner("1 failed in 1s")], "pytest")


def test_passes_that_were_picked_out_stay():
    output = "\n".join(passes(30))
    assert "test_case_17 " in hook(output, "pytest -v | grep case_").text
    assert "test_case_17 " not in hook(output, "pytest -v | grep -v slow").text


NODE_FRAMES = "      at {}\n      at Context.<anonymous> (test/tax.js:4:9)"
JVM_FRAMES = "\tat {}\n\tat org.apache.shop.TaxTest.adds(TaxTest.java:4)"


@pytest.mark.parametrize(
    ("trace", "frame"),
    [
        (NODE_FRAMES, "convert (app/vendor/rates.js:5:14)"),
        (NODE_FRAMES, "convert (app/src/runtime/rates.js:5:14)"),
        (NODE_FRAMES, "parse (/app/node_modules/money/parse.js:5:14)"),
        (JVM_FRAMES, "org.apache.shop.Rates.convert(Rates.java:5)"),
    ],
)
def test_the_frame_that_raised_is_shown_whoever_it_belongs_to(trace, frame):
    runtime = [f"\tat java.base/java.lang.Thread.run{n}(Thread.java:{n})" for n in range(40)]
    stack = trace.format(frame).split("\n")
    lines = [*(f"    ✔ adds {n}" for n in range(40)), "  40 passing (2s)", "  1 failing", ""]
    lines += ["  1) tax", "       adds:", "     TypeError: no rate", *stack]
    body = view([*lines, *runtime * (trace is JVM_FRAMES)], "./check")
    assert all(line.strip() in body for line in stack)
